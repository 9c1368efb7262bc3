"""Results kept between runs, and the stamps that tell when they are out of date."""
