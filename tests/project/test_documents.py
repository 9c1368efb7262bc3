"""A second kind of document needs only a format to share the packs' merging, steps and undo."""

from asset_studio.core.encoding import decode_text, encode_like
from asset_studio.project.documents.document import TextDocument
from asset_studio.project.documents.format import Merged, Snapshot, parse_toml
from asset_studio.project.documents.merging import Merger
from asset_studio.project.documents.revision import Revision
from asset_studio.project.documents.toml_text import TomlText
from asset_studio.project.location import locate
from asset_studio.project.packs.document import PackDocument
from asset_studio.project.store.originals import Delete, Store
from tests.support.folders import read_tree
from tests.support.games import write_files


class Notes:
    """A note for each asset, as `name = "note"`."""

    kind = "notes"

    def __init__(self):
        self.empty = {}

    def read(self, data, path, known=()):
        table = parse_toml(data, self.kind)
        return Snapshot(table, data, table)

    def write(self, authored, state, path):
        text = TomlText(decode_text(authored.data or b""))
        text.remove([(name,) for name in authored.state.keys() - state.keys()])
        text.update({(name,): note for name, note in state.items() - authored.state.items()})
        return self.read(encode_like(str(text), authored.data or b""), path)

    def merge(self, base, ours, theirs, side):
        merger = Merger(side)
        return Merged(merger.table("the note of", base, ours, theirs), tuple(merger.conflicts))

    def follow_rename(self, state, old, new, wanted):
        return {new if name == old and old not in wanted else name: note for name, note in state.items()}


def open_game(game):
    packs, notes = PackDocument(game / "packs.toml"), TextDocument(Notes(), game / "notes.toml")
    return Store(locate(game), documents=[packs, notes]), packs, notes


def test_one_step_changes_a_file_and_two_documents_and_a_later_run_undoes_it(tmp_path):
    files = {
        "assets/oak.glb": "oak",
        "packs.toml": '[packs.a]\nassets = ["oak"]\n',
        "notes.toml": 'elm = "short"\n# Redo this one\noak = "tall"\n',
    }
    before = read_tree(write_files(tmp_path, files))
    store, packs, notes = open_game(tmp_path)
    edit = store.edit("delete", "Delete", [Delete("oak.glb")])
    edit = edit.along_with(Revision(packs, lambda state: state.remove_assets({"oak"})))
    edit.along_with(Revision(notes, lambda state: {"elm": state["elm"]})).apply()
    assert not any(b"oak" in data for data in read_tree(tmp_path).values() if data)

    notes.path.write_bytes(b'ash = "new"\n' + notes.path.read_bytes())
    open_game(tmp_path)[0].undo_last().apply()
    assert read_tree(tmp_path) == before | {"notes.toml": b'ash = "new"\n' + before["notes.toml"]}
