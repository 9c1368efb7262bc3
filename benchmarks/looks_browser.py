"""One headless Chromium that draws models with three.js, fed by a server on this machine alone."""

import json
import math
import mimetypes
import os
import queue
import shutil
import subprocess
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import quote, unquote

import numpy as np

PAGE = Path(__file__).resolve().parent / "looks_page"
COLUMNS = 4
PATIENCE_S = 240
# Each view's heading and height in degrees. None lies along an axis, where flat faces are seen edge on.
VIEWS = [(heading + turn, height) for height, turn in ((25, 30), (-20, 75)) for heading in (0, 90, 180, 270)]
VIEWS += [(10, 65), (190, 55), (100, -65), (280, -55)]
FLAGS = [
    "--headless",
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-dev-shm-usage",
]
# A model may name any address; the page may fetch from its own server only.
POLICY = "default-src 'self' blob: data: 'unsafe-inline' 'unsafe-eval'"


class NotDrawnError(Exception):
    """three.js could not read a file."""


class DrawingServer(ThreadingHTTPServer):
    """Serves the page and the present job's files, and passes jobs and drawings along."""

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), PageRequest)
        self.jobs: queue.Queue[bytes] = queue.Queue()
        self.answers: queue.Queue[tuple[str, bytes]] = queue.Queue()
        self.folders: list[Path] = []

    def draw(self, source: Path, result: Path, target: str, tile: int) -> np.ndarray:
        """Three RGBA grids of views: the source as authored, and both files as the engine draws them.

        For `web` there are only those two, lit and in motion.
        """
        files = {"source": source.resolve(), "result": result.resolve()}
        self.folders = [file.parent.parent for file in files.values()]
        job = {key: f"/files/{quote(file.as_posix())}" for key, file in files.items()}
        directions = [_direction(*map(math.radians, view)) for view in VIEWS]
        view = {"target": target, "tile": tile, "columns": COLUMNS, "directions": directions}
        self.jobs.put(json.dumps(job | view).encode())
        try:
            route, body = self.answers.get(timeout=PATIENCE_S)
        except queue.Empty:
            raise SystemExit(f"Chromium gave no picture of {source} in {PATIENCE_S} s.") from None
        if route != "/drawn":
            raise NotDrawnError(body.decode())
        return np.frombuffer(body, np.uint8).reshape(-1, len(VIEWS) // COLUMNS * tile, COLUMNS * tile, 4)[
            :, ::-1
        ]


class PageRequest(BaseHTTPRequestHandler):
    """One request from the page."""

    server: DrawingServer

    def do_GET(self) -> None:
        route = unquote(self.path)
        if route == "/job":
            return self._send(self.server.jobs.get(), "application/json")
        if route.startswith("/files/"):
            file, folders = Path(os.path.normpath(route.removeprefix("/files/"))), self.server.folders
        else:
            file, folders = Path(os.path.normpath(PAGE / route.lstrip("/"))), [PAGE]
        if not (file.is_file() and any(file.is_relative_to(folder) for folder in folders)):
            return self.send_error(404)
        return self._send(file.read_bytes(), mimetypes.guess_type(file)[0] or "application/octet-stream")

    def do_POST(self) -> None:
        self.server.answers.put((self.path, self.rfile.read(int(self.headers["Content-Length"]))))
        self._send(b"", "text/plain")

    def _send(self, body: bytes, kind: str) -> None:
        with suppress(ConnectionError):
            self.send_response(200)
            self.send_header("Content-Type", kind)
            self.send_header("Content-Security-Policy", POLICY)
            self.send_header("Cache-Control", "no-store")
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *_: object) -> None:
        pass


def _direction(heading: float, height: float) -> list[float]:
    return [math.sin(heading) * math.cos(height), math.sin(height), math.cos(heading) * math.cos(height)]


@contextmanager
def browser() -> Iterator[DrawingServer]:
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if chromium is None:
        raise SystemExit("Chromium is not on PATH. Install it, for example with `apt install chromium`.")
    if not (PAGE / "node_modules" / "three").is_dir():
        subprocess.run([shutil.which("npm") or "npm", "install", "--no-package-lock"], cwd=PAGE, check=True)
    as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    with DrawingServer() as server, tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}/index.html"
        command = [chromium, *FLAGS, *as_root, f"--user-data-dir={profile}", address]
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        try:
            yield server
        finally:
            process.terminate()
            process.wait()
            server.shutdown()
