import random
import re

from asset_studio.core.resources import resource_path
from asset_studio.project.source.roc.reader import read_game_source
from tests.project.source.roc.test_reader import SPELLINGS, THEMES, UNKNOWABLE

GOOD = [resource_path("sample/main.roc").read_text(), THEMES, *SPELLINGS.values(), *UNKNOWABLE.values()]
PIECE = re.compile(r'"[^"\n$]*"|\w+|\s+|.')


def mutated(chance):
    """Mostly leaves the brackets paired, since nothing past the tokens is reached otherwise."""
    pieces = PIECE.findall("\n".join(chance.sample(GOOD, 2)))
    donors = PIECE.findall(chance.choice(GOOD))
    for _ in range(chance.randint(1, 5)):
        at, new = chance.randrange(len(pieces)), chance.choice([*donors, "", "\n", "\0"])
        if chance.random() < 0.1 or not set(pieces[at] + new) & set("()[]{}"):
            pieces[at] = chance.choice([new, pieces[at] + new, new + pieces[at]])
    return "".join(pieces)


def test_mutated_source_gives_packs_or_remarks_that_point_into_the_file(tmp_path):
    chance, with_packs, with_faults = random.Random(4), 0, 0
    for _ in range(400):
        text = mutated(chance)
        (tmp_path / "main.roc").write_text(text)
        source = read_game_source(tmp_path, ["bat"])
        for found in (*source.packs, *source.unresolved, *source.remarks):
            assert 0 <= found.line <= text.count("\n") + 1, text
        assert all(isinstance(name, str) for pack in source.packs for name in (pack.name, *pack.assets)), text
        with_packs += bool(source.packs)
        with_faults += bool(source.unresolved)
    assert min(with_packs, with_faults) > 100
