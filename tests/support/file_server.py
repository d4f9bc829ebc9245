"""A loopback HTTP server of files, which can misbehave as real ones do."""

import io
import tarfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class FileServer:
    """``files`` maps a path to its bytes. Each of ``faults`` spoils one request: a status, "cut" or "page"."""

    def __init__(self, files, faults=(), ranges=True):
        self.files, self.faults, self.ranges = files, list(faults), ranges
        self.requests = []
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.owner = self

    def url(self, path):
        return f"http://127.0.0.1:{self._server.server_port}/{path}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        owner, path = self.server.owner, self.path.lstrip("/")
        owner.requests.append((path, self.headers["Range"]))
        fault = owner.faults.pop(0) if owner.faults else None
        if path.startswith("moved/"):
            self._reply(302, b"", {"Location": owner.url(path.removeprefix("moved/"))})
        elif isinstance(fault, int) or path not in owner.files:
            self._reply(fault or 404, b"")
        elif fault == "page":
            self._reply(200, b"<html>Sign in</html>", {"Content-Type": "text/html"})
        else:
            start = int(self.headers.get("Range", "bytes=0-")[6:-1]) if owner.ranges else 0
            self._reply(206 if start else 200, owner.files[path][start:], cut=fault == "cut")

    def _reply(self, status, body, headers=None, cut=False):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **(headers or {})}.items():
            self.send_header(name, str(value))
        self.end_headers()
        try:
            self.wfile.write(body[: len(body) // 2] if cut else body)
        except ConnectionError:
            self.server.owner.requests.append(("hung up", None))

    def log_message(self, *_):
        pass


def tar_of(members):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as tar:
        for name, content in members.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            tar.addfile(entry, io.BytesIO(content))
    return buffer.getvalue()
