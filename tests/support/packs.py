"""Packs and a game of known verdicts, with no files behind them."""

from asset_studio.project.catalogue import Catalogue
from asset_studio.project.packs.state import Pack, PackSet
from asset_studio.project.packs.steps import parse_step
from asset_studio.project.rehearsal.replay import Replayer
from asset_studio.targets.registry import get_target
from asset_studio.targets.rocco.dialects import NEWEST, path_of_name
from asset_studio.targets.verdict import Asset, Scan, Verdict


def pack_set(capacity=None, **packs):
    """Each pack is a string of names."""
    return PackSet(
        capacity=capacity or {}, packs=tuple(Pack(name, tuple(text.split())) for name, text in packs.items())
    )


def contents(state):
    return {pack.name: " ".join(pack.assets) for pack in state.packs}


def steps(*texts):
    return tuple(map(parse_step, texts))


def replayer_of(names, ignored=(), target="rocco", **verdicts):
    """Every asset loads and takes 1,000 bytes, unless `verdicts` says otherwise."""
    kinds = {name: NEWEST.kind_of_name(name) for name in names}
    assets = tuple(Asset(name, kind, path_of_name(name, kind)) for name, kind in kinds.items())
    catalogue = Catalogue(Scan(assets, tuple(ignored)))
    catalogue.record({name: verdicts.get(name, Verdict(memory=1000)) for name in names})
    return Replayer(catalogue, get_target(target), "assets/")
