"""An asset root on a web server."""

import http.client
import re
import ssl
import time
import urllib.error
import urllib.request
import zlib
from collections.abc import Iterator
from typing import IO
from urllib.parse import quote, unquote, urlsplit

from asset_studio import __version__
from asset_studio.core.errors import AssetError, naming
from asset_studio.core.limits import MAX_FILE_BYTES, require_file_size
from asset_studio.core.sources import FolderEntry, Stamp

# As a browser does: `%`, `#` and `?` keep their meaning in a URL.
_UNQUOTED = "%/:=&?~#+!$,;'@()*[]"
_REMEDY = "Check that the server is up and serves this file."
_PAGE = re.compile(rb"(\xef\xbb\xbf)?\s*<(?!svg|\?xml)", re.IGNORECASE)


class HttpSource:
    """Reads files from under a URL.

    `timeout` is the longest silence, and `deadline` the longest whole transfer, in seconds.
    """

    def __init__(
        self, url: str, *, timeout: float = 15.0, deadline: float = 300.0, max_bytes: int = MAX_FILE_BYTES
    ) -> None:
        self.root = url if url.endswith("/") else url + "/"
        self._timeout = timeout
        self._deadline = deadline
        self._max_bytes = max_bytes

    def read(self, path: str) -> bytes:
        with naming(path):
            try:
                return self._fetch(quote(self.root + path, _UNQUOTED))
            except urllib.error.HTTPError as error:
                error.close()
                code = "missing" if error.code in (404, 410) else "unreadable"
                raise AssetError(code, f"the server answered {error.code} {error.reason}", _REMEDY) from error
            except (OSError, http.client.HTTPException, ValueError) as error:
                reason = getattr(error, "reason", error)
                cause = (
                    "the server timed out"
                    if isinstance(reason, TimeoutError)
                    else f"the request failed: {reason}"
                )
                raise AssetError("unreadable", cause, _REMEDY) from error

    def entries(self, folder: str) -> list[FolderEntry]:
        raise self._unlistable()

    def walk(self) -> Iterator[str]:
        raise self._unlistable()

    def stamp(self, path: str) -> Stamp | None:
        return None

    def _unlistable(self) -> AssetError:
        return AssetError("unlistable", "a URL cannot be listed", "Name its files in packs.", self.root)

    def _fetch(self, url: str) -> bytes:
        headers = {"User-Agent": f"asset-studio/{__version__}", "Accept-Encoding": "gzip"}
        request = urllib.request.Request(url, headers=headers)
        opener = urllib.request.build_opener(_RedirectsUnder(self.root), *_trusting_the_system(url))
        give_up = time.monotonic() + self._deadline
        with opener.open(request, timeout=self._timeout) as response:
            declared = response.length
            require_file_size(declared or 0, self._max_bytes)
            body = bytearray()
            while block := response.read1(2**20):
                body += block
                require_file_size(len(body), self._max_bytes)
                if time.monotonic() > give_up:
                    raise TimeoutError
        if declared is not None and len(body) < declared:
            raise AssetError("unreadable", f"the server sent {len(body):,} of {declared:,} bytes", _REMEDY)
        data = bytes(body)
        for encoding in reversed(response.headers.get("Content-Encoding", "").lower().split(",")):
            data = _decoded(data, encoding.strip(), self._max_bytes)
        is_page = response.headers.get_content_type() == "text/html" or "Content-Type" not in response.headers
        if is_page and _PAGE.match(data) and not _names_a_page(url):
            raise AssetError("missing", "the server answered with a web page in its place", _REMEDY)
        return data


def _trusting_the_system(url: str) -> list[urllib.request.BaseHandler]:
    """Python on macOS has no root certificates of its own, and a frozen build has none anywhere."""
    if urlsplit(url).scheme != "https":
        return []
    import truststore

    return [urllib.request.HTTPSHandler(context=truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT))]


def _names_a_page(url: str) -> bool:
    return urlsplit(url).path.lower().endswith((".html", ".htm", "/"))


def _decoded(body: bytes, encoding: str, limit: int) -> bytes:
    if encoding in ("", "identity") or not body:
        return body
    if encoding not in ("gzip", "x-gzip", "deflate"):
        cause = f'the server sent it as "{encoding[:40]}", though only gzip was asked for'
        raise AssetError("unreadable", cause, "Check the folder that it serves instead.")
    unpacker = zlib.decompressobj(zlib.MAX_WBITS | 32)  # either header
    try:
        data = unpacker.decompress(body, limit + 1)
    except zlib.error as error:
        raise AssetError("unreadable", f"the server's {encoding} data is damaged", _REMEDY) from error
    require_file_size(len(data), limit)
    if not unpacker.eof:
        raise AssetError("unreadable", f"the server's {encoding} data is cut off", _REMEDY)
    return data


class _RedirectsUnder(urllib.request.HTTPRedirectHandler):
    """Follows a redirect only while it stays under the root."""

    def __init__(self, root: str) -> None:
        self._root = urlsplit(root)

    def redirect_request(
        self,
        req: urllib.request.Request,
        fp: IO[bytes],
        code: int,
        msg: str,
        headers: http.client.HTTPMessage,
        newurl: str,
    ) -> urllib.request.Request | None:
        there = urlsplit(newurl)
        path = unquote(there.path).replace("\\", "/")
        same_server = (there.scheme, there.netloc.lower()) == (self._root.scheme, self._root.netloc.lower())
        if not same_server or not path.startswith(unquote(self._root.path)) or ".." in path.split("/"):
            fp.close()
            if same_server and _names_a_page(newurl):
                raise AssetError("missing", f'the server redirects it to the page "{newurl}"', _REMEDY)
            cause = f'the server redirects it to "{newurl}", outside the asset root'
            raise AssetError("unreadable", cause, "Use the address that the server redirects to as the root.")
        return super().redirect_request(req, fp, code, msg, headers, newurl)
