import pytest

from asset_studio.core.near_names import near_name

NAMES = ["Idle", "Armature|Run", "Walk_A", "Running_B", "mixamorig:RightHand", "sound/hit"]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("idel", "Idle"),
        ("Run", "Armature|Run"),
        ("Wlak", "Walk_A"),
        ("Running", "Running_B"),
        ("hand", "mixamorig:RightHand"),
        ("sound/hti", "sound/hit"),
        ("Zebra", None),
        ("Id", None),
    ],
)
def test_the_near_name(typed, meant):
    assert near_name(typed, NAMES) == meant
