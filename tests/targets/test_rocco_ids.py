"""Whatever the order of Loads and Unloads, an id names at most one asset, ever."""

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from asset_studio.targets import Asset, Capacity, Host, Kind, Verdict
from asset_studio.targets.verdict import ClipInfo

KINDS = dict.fromkeys(("a", "b", "c", "d", "e", "broken"), Kind.MESH)
KINDS |= dict.fromkeys(("sky/a", "sky/b", "sky/c"), Kind.SKY)
ROOM = {Kind.MESH: 3, Kind.SKY: 2}
PACKS = st.sampled_from("pqrs")


class Packs(RuleBasedStateMachine):
    @initialize(target_name=st.sampled_from(["rocco", "rocco-next"]))
    def start(self, target_name):
        listed = {name: Asset(name, kind, name) for name, kind in KINDS.items()}
        good = Verdict(clips=(ClipInfo("idle", 1.0),), memory=10)
        first = 4 if target_name == "rocco" else 5
        self.host = Host(
            listed,
            lambda name: Verdict("bad") if name == "broken" else good,
            target=target_name,
            capacity=Capacity(first + ROOM[Kind.MESH], 1 + ROOM[Kind.SKY]),
        )
        self.held, self.live, self.given, self.clips = {}, {}, {}, []

    @rule(pack=PACKS, names=st.lists(st.sampled_from([*KINDS, "nope"]), max_size=5))
    def load(self, pack, names):
        manifest = self.host.load(pack, names)
        if pack in self.held:
            assert manifest is None
            return
        assert [entry.name for entry in manifest] == names
        for entry in manifest:
            kind = KINDS.get(entry.name)
            if entry.name in self.live:
                assert entry.id == self.live[entry.name]
            elif entry.name in ("broken", "nope") or sum(KINDS[n] is kind for n in self.live) == ROOM[kind]:
                assert entry.id == 0
            else:
                assert entry.id
                assert (kind, entry.id) not in self.given
                self.given[kind, entry.id] = entry.name
                self.live[entry.name] = entry.id
                self.clips += [clip.id for clip in entry.clips]
        self.held[pack] = {entry.name for entry in manifest if entry.id}

    @rule(pack=PACKS)
    def unload(self, pack):
        self.host.unload(pack)
        self.held.pop(pack, None)
        self.live = {name: id for name, id in self.live.items() if any(name in h for h in self.held.values())}

    @invariant()
    def an_id_names_its_own_asset_or_is_stale(self):
        for (kind, asset_id), name in self.given.items():
            meaning = self.host.explain(kind, asset_id)
            if self.live.get(name) == asset_id:
                assert (meaning.state, meaning.name) == ("live", name)
            else:
                assert (meaning.state, meaning.was) == ("stale", name)
                assert meaning.name in (None, "primitive/fallback")

    @invariant()
    def the_books_balance(self):
        assert list(self.host.manifests) == list(self.held)
        assert self.host.memory == 10 * len(self.live)
        assert self.clips == list(range(1, len(self.clips) + 1))
        for name in KINDS:
            assert self.host.holders_of(name) == [pack for pack, names in self.held.items() if name in names]
        for kind in ROOM:
            table = self.host.tables[kind]
            slots = [table.slot(at) for at in range(table.reserved, len(table))]
            expected = {name: id for name, id in self.live.items() if KINDS[name] is kind}
            assert {slot.name: slot.generation * 65536 + slot.slot for slot in slots if slot.name} == expected
            assert table.used == table.reserved + len(expected) <= table.capacity

    @invariant()
    def nothing_is_logged_twice(self):
        subjects = [(line.code, line.name or line.pack) for line in self.host.log]
        assert len(set(subjects)) == len(subjects)


TestPacks = Packs.TestCase
TestPacks.settings = settings(stateful_step_count=30)
