"""Props on the joints of the previewed model."""
