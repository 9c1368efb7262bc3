import functools
import http.server
import os
import threading
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from asset_studio.core.folders import HOME_VARIABLE

SHARED = Path(__file__).resolve().parents[2] / "shared"

settings.register_profile(
    "quick",
    max_examples=60,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")


def _shared(name):
    if not (SHARED / name).is_dir():
        pytest.skip(f"there is no shared/{name} beside the checkout")
    return SHARED / name


@pytest.fixture(scope="session")
def corpus():
    """Real assets, read-only: `game/` and `loose/`."""
    return _shared("corpus")


@pytest.fixture(scope="session")
def reference():
    return _shared("reference")


@pytest.fixture(scope="session", autouse=True)
def _private_home_for_wider_fixtures(tmp_path_factory):
    os.environ[HOME_VARIABLE] = str(tmp_path_factory.mktemp("home"))
    os.environ.pop("ROCCO_ASSETS", None)


@pytest.fixture(autouse=True)
def user_home(tmp_path_factory, monkeypatch):
    """Each test has its own settings, cache and data."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv(HOME_VARIABLE, str(home))
    return home


class _QuietFiles(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture
def serve():
    """Serves a folder, or answers through a function of the request, on the loopback. Gives the URL."""
    servers = []

    def start(what):
        scripted = callable(what) and type("Scripted", (_QuietFiles,), {"do_GET": what})
        handler = scripted or functools.partial(_QuietFiles, directory=what)
        servers.append(http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler))
        threading.Thread(target=servers[-1].serve_forever, args=(0.01,), daemon=True).start()
        return f"http://127.0.0.1:{servers[-1].server_port}/"

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()
