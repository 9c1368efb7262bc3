import pytest

from asset_studio.formats.table import BY_SUFFIX
from tests.fuzz import draco
from tests.fuzz.subjects import SUBJECTS, damaged, read_or_refuse, seeds_of

OTHER_SPELLINGS = {".jpeg", ".oga", ".psb"}


@pytest.fixture(autouse=True)
def no_worker_is_left():
    yield
    draco.POOL.close()


def test_every_format_that_is_read_is_fuzzed():
    read = {suffix for suffix, row in BY_SUFFIX.items() if row.read}
    assert read - {f".{name}" for name in SUBJECTS} == OTHER_SPELLINGS


@pytest.mark.parametrize("name", SUBJECTS)
def test_the_good_inputs_are_read(name):
    assert {read_or_refuse(name, seed) for seed in seeds_of(name)} == {"read"}


@pytest.mark.slow
@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("name", SUBJECTS)
def test_a_damaged_input_gives_a_value_or_a_clear_error(name):
    inputs = {damaged(name, run) for run in range(200)}
    assert len(inputs - set(seeds_of(name))) > 100
    # Any other exception fails the test here. Some must be read, or the damage hides the deeper code.
    assert "read" in [read_or_refuse(name, data) for data in sorted(inputs)]
