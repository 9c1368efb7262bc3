import contextlib
import threading
import time

import pytest

from asset_studio.core import AssetError, Assets
from asset_studio.core.http import HttpSource


def answer(request, status, body=b"", **headers):
    request.send_response(status)
    for name, value in headers.items():
        request.send_header(name.replace("_", "-"), value)
    request.end_headers()
    with contextlib.suppress(OSError):
        request.wfile.write(body)


@pytest.mark.parametrize(("status", "code"), [(404, "missing"), (403, "unreadable"), (500, "unreadable")])
def test_a_status_error_is_named(serve, status, code):
    with pytest.raises(AssetError, match=str(status)) as raised:
        Assets(serve(lambda request: answer(request, status))).load("a")
    assert raised.value.code == code


def test_a_silent_server_times_out(serve):
    released = threading.Event()
    with pytest.raises(AssetError, match="timed out"):
        Assets(HttpSource(serve(lambda _: released.wait(10)), timeout=0.05)).load("a")
    released.set()


def test_a_trickle_meets_the_deadline(serve):
    def trickle(request):
        answer(request, 200)
        with contextlib.suppress(OSError):
            for _ in range(500):
                request.wfile.write(b"x")
                time.sleep(0.01)

    with pytest.raises(AssetError, match="timed out"):
        Assets(HttpSource(serve(trickle), deadline=0.05)).load("a")


@pytest.mark.parametrize("headers", [{"Content_Length": 2000}, {}])
def test_the_size_cap_holds_whether_or_not_the_size_is_declared(serve, headers):
    url = serve(lambda request: answer(request, 200, bytes(2000), **headers))
    assert len(Assets(HttpSource(url, max_bytes=2000)).load("a")) == 2000
    with pytest.raises(AssetError) as raised:
        Assets(HttpSource(url, max_bytes=1999)).load("a")
    assert raised.value.code == "too-large"


def test_a_body_cut_short_fails(serve):
    with pytest.raises(AssetError, match="3 of 10 bytes"):
        Assets(serve(lambda request: answer(request, 200, b"abc", Content_Length=10))).load("a")


def test_a_redirect_is_followed_only_inside_the_root(serve):
    asked = []
    elsewhere = serve(lambda request: (asked.append("elsewhere"), answer(request, 200)))
    moves = {
        "/assets/moved": "/assets/here",
        "/assets/up": "/secret",
        "/assets/beside": "/assets2/x",
        "/assets/dots": "/assets/%2e%2e/secret",
        "/assets/away": elsewhere + "assets/here",
    }

    def redirect(request):
        asked.append(request.path)
        if request.path in moves:
            answer(request, 302, Location=moves[request.path])
        else:
            answer(request, 200, b"here")

    assets = Assets(serve(redirect) + "assets")
    assert assets.load("moved") == b"here"
    for path in ("up", "beside", "dots", "away"):
        with pytest.raises(AssetError, match="outside the asset root"):
            assets.load(path)
    assert set(asked) == {*moves, "/assets/here"}
