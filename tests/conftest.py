import functools
import http.server
import os
import sys
import threading
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from asset_studio.core.folders import HOME_VARIABLE
from tests.support.node import NEEDS_NODE

SHARED = Path(__file__).resolve().parents[2] / "shared"
SLOW_FIXTURES = {"shared_folder", "open_window", "open_workspace"}
"""Real files, and what starts worker processes. A test that takes one is slow, unless it is marked quick."""

settings.register_profile(
    "quick",
    max_examples=60,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if SLOW_FIXTURES.intersection(item.fixturenames) and not item.get_closest_marker("quick"):
            item.add_marker("slow")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    """Where `shared` is there, a test that needs it may not skip. Only a lack of Node.js excuses it."""
    report = yield
    needs_it = "shared_folder" in item.fixturenames and SHARED.is_dir()
    if needs_it and report.skipped and NEEDS_NODE not in str(report.longrepr):
        report.outcome, report.longrepr = "failed", f"it skipped, though shared/ is there: {report.longrepr}"
    return report


@pytest.fixture(scope="session")
def shared_folder():
    """Real files, read-only. The only way to them."""
    if not SHARED.is_dir():
        pytest.skip("there is no shared/ beside the checkout")
    return SHARED


@pytest.fixture(scope="session")
def corpus(shared_folder):
    """Real assets: `game/` and `loose/`."""
    return shared_folder / "corpus"


@pytest.fixture(scope="session")
def reference(shared_folder):
    return shared_folder / "reference"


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


@pytest.fixture(scope="session")
def qapp_args():
    from asset_studio.ui.app import request_opengl

    request_opengl()
    return ["asset-studio"]


@pytest.fixture(scope="session", autouse=True)
def _application_for_widgets_first(request):
    """With no EGL, a test that draws would start Qt without widgets, and Qt aborts on the next widget."""
    if sys.platform != "linux":
        request.getfixturevalue("qapp")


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
