"""Finds the joints of arms, legs and fingers from their names."""

import re
from collections.abc import Mapping

from asset_studio.repair.retarget.joint_names import JointName
from asset_studio.repair.retarget.skeleton import Skeleton

FINGERS = ("thumb", "index", "middle", "ring", "little")
# The first that fits says what a name means.
_MEANINGS = {
    meaning: re.compile(pattern)
    for meaning, pattern in {
        "palm": r"palm|^(?!.*thumb).*(carpal|in hand)",
        "thumb": r"thumb|finger 0\d?\b(?! \d)",
        "index": r"index|pointer|finger 1\d?\b(?! \d)",
        "middle": r"middle|\bmid\b|finger 2\d?\b(?! \d)",
        "ring": r"\bring|finger 3\d?\b(?! \d)",
        "little": r"pinky|pinkie|little|finger 4\d?\b(?! \d)",
        "other": r"finger|heel|front|hind|rear|back",
        "toes": r"toe|\bball\b",
        "forearm": r"fore? ?arm|low(er)? ?arm|arm ?low|elbow|radius",
        "upper arm": r"up(per)? ?arm|arm ?up|humerus|shldr",
        "shin": r"shin\b|calf|low(er)? ?leg|leg ?low|knee|tibia",
        "thigh": r"thigh|up(per)? ?leg|leg ?up|femur",
        "clavicle": r"clavicle|collar",
        "shoulder": r"shoulder",
        "hand": r"hand\b|fist",
        "wrist": r"wrist",
        "ankle": r"ankle",
        "foot": r"foot",
        "arm": r"arm\b",
        "leg": r"leg\b",
        "hip": r"hip\b",
    }.items()
}


def limbs_by_name(skeleton: Skeleton, names: Mapping[int, JointName], side: str) -> dict[str, int]:
    """By role, without the side. What the names do not tell is left out."""
    found: dict[str, list[int]] = {}
    for joint, name in names.items():
        if name.side == side and not name.is_helper:
            meaning = next((each for each, pattern in _MEANINGS.items() if pattern.search(name.words)), "")
            is_a_toe = meaning in FINGERS and "toe" in name.words
            found.setdefault("other" if is_a_toe else meaning, []).append(joint)

    def take(*meanings: str) -> int | None:
        return next((found[each].pop(0) for each in meanings if found.get(each)), None)

    if "ankle" in found and "foot" in found and skeleton.is_below(found["ankle"][0], found["foot"][0]):
        del found["ankle"]  # in Unreal's rig, an ankle under the foot only shapes the skin
    if len(found.get("palm", ())) > 1:
        del found["palm"]
    # "Arm", "leg" and "shoulder" each mean whichever part has no plainer name.
    roles = {
        "upper arm": take("upper arm", "arm", "shoulder"),
        "forearm": take("forearm", "arm"),
        "hand": take("hand", "wrist", "arm", "palm"),
        "shoulder": take("clavicle", "shoulder"),
        "thigh": take("thigh", "leg", "hip"),
        "shin": take("shin", "leg"),
        "foot": take("ankle", "foot", "leg"),
    }
    beyond = [each for each in found.get("foot", ()) if skeleton.is_below(each, roles["foot"] or -1)]
    roles["toes"] = take("toes") or next(iter(beyond), None) or take("leg")
    for top, middle, end in (("upper arm", "forearm", "hand"), ("thigh", "shin", "foot")):
        first, last = roles[top], roles[end]
        if first and last and not roles[middle]:
            inner = [each for each in skeleton.between(first, last) if each in names]
            roles[middle] = inner[(len(inner) - 1) // 2] if inner else None
    for finger in FINGERS:
        roles |= {f"{finger} {number}": take(finger) for number in (1, 2, 3)}
    return {role: joint for role, joint in roles.items() if joint}
