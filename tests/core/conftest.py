import functools
import http.server
import threading

import pytest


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
