import threading

import pytest

from asset_studio.core import AssetError, Assets, Game
from asset_studio.core.sources import MemorySource


@pytest.fixture
def game():
    with Game(Assets(MemorySource({"font": b"F", "map": b"M", "boss": b"B"}))) as game:
        yield game


def test_one_early_subscription_sees_the_game_load_once_and_a_level_on_every_opening(game):
    seen = []
    game.assets.events.on("asset:loaded", lambda event: seen.append(event.path))
    game.initialize(lambda assets: assets.load("font"))
    for _ in range(2):
        world = game.open_level(
            lambda assets: assets.load("map"), lambda loaded: seen.append(loaded) or "actors"
        )
    assert seen == ["font", "map", b"M", "map", b"M"]
    assert (game.held, world.loaded, world.actors) == (b"F", b"M", "actors")
    assert world.assets is game.assets


def test_a_levels_failure_is_fatal_unless_its_load_catches_it(game):
    first, built = game.open_level(lambda assets: assets.load("map")), []
    with pytest.raises(AssetError, match="gone"):
        game.open_level(lambda assets: assets.load("gone"), built.append)
    assert (game.world, built) == (first, [])

    def with_fallback(assets):
        try:
            return assets.load("gone")
        except AssetError:
            return b"fallback"

    assert game.open_level(with_fallback).loaded == b"fallback"


def test_frames_go_on_while_a_tick_load_is_in_flight(game):
    world, gate, installed = game.open_level(lambda _: None), threading.Event(), []
    arrival = world.request(lambda assets: gate.wait(10) and assets.load("boss"), installed.append)
    world.tick()
    assert (world.in_flight, installed) == (1, [])
    gate.set()
    arrival.result()
    assert installed == []
    world.tick()
    assert (world.in_flight, installed) == (0, [b"B"])


def test_a_tick_loads_failure_goes_to_its_handler_or_is_raised(game):
    world, errors = game.open_level(lambda _: None), []
    world.request(lambda assets: assets.load("gone"), pytest.fail, errors.append).exception()
    world.tick()
    assert [error.code for error in errors] == ["missing"]
    world.request(lambda assets: assets.load("gone"), pytest.fail).exception()
    with pytest.raises(AssetError):
        world.tick()


def test_nothing_is_installed_into_a_level_that_has_ended(game):
    old, installed = game.open_level(lambda _: None), []
    old.request(lambda assets: assets.load("boss"), installed.append).result()
    game.open_level(lambda _: None).tick()
    old.tick()
    assert installed == []
