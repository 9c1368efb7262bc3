import random
import re

import pytest

from asset_studio.core.resources import resource_path
from asset_studio.project.source.roc.lookups import find_lookups
from asset_studio.project.source.roc.program import Program
from asset_studio.project.source.roc.reader import read_game_source
from tests.project.source.roc.test_reader import SPELLINGS, THEMES, UNKNOWABLE

pytestmark = pytest.mark.slow

GOOD = [resource_path("sample/main.roc").read_text(), THEMES, *SPELLINGS.values(), *UNKNOWABLE.values()]
PIECE = re.compile(r'"[^"\n$]*"|\w+|\s+|.')


def mutated(chance, good=GOOD):
    """Mostly leaves the brackets paired, since nothing past the tokens is reached otherwise."""
    pieces = PIECE.findall("\n".join(chance.sample(good, 2)))
    donors = PIECE.findall(chance.choice(good))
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


LOOKUPS = [
    'loaded = |s, _, m| { ..s, a: Mesh.resolve(m, "a"), b: ["x", "y"].map(|c| m |> Mesh.clip("a", c)) }',
    'view = |s| [Draw({ id: 1, mesh: s.a, ground: { feet: ["f"] } }), Attach({ draw: 1, joint: "j" }, [])]',
    'find = |m, k| match k {\n\tA => Sound.resolve(m, "s")\n\t_ => if k.b Image.resolve(m, "i") else 0\n}',
]


def test_mutated_source_gives_lookups_that_point_into_the_file(tmp_path):
    chance, kinds = random.Random(5), set()
    for _ in range(400):
        text = mutated(chance, LOOKUPS)
        (tmp_path / "main.roc").write_text(text)
        for found in find_lookups(Program(tmp_path), ()):
            assert 1 <= found.line <= text.count("\n") + 1, text
            kinds.add(found.what)
    assert kinds == {"asset", "clip", "joint", "foot"}


def test_an_endless_definition_does_not_hide_the_lookups_after_it(tmp_path):
    doubling = "".join(f"f{n} = |m| [f{n + 1}(m), f{n + 1}(m)]\n" for n in range(40))
    text = f'{doubling}f40 = |m| Mesh.resolve(m, "a")\nloaded = |_, _, m| Mesh.resolve(m, "b")\n'
    (tmp_path / "main.roc").write_text(text)
    assert [each.name for each in find_lookups(Program(tmp_path), ())] == ["a", "b"]
