"""A local stand-in for Zenodo's list of ROR's releases."""

import hashlib
import io
import json
import threading
import zipfile
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        body = self.server.answers.get(self.path.partition("?")[0])
        self.send_response(404 if body is None else 200)
        self.end_headers()
        self.wfile.write(body or b"")

    def log_message(self, *_):
        pass


@contextmanager
def zenodo(monkeypatch, csv):
    """Serves one release, which holds this CSV file, at `ROR_URL`."""
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("ror-data.csv", csv)
    release = packed.getvalue()
    with HTTPServer(("127.0.0.1", 0), _Handler) as server:
        root = f"http://127.0.0.1:{server.server_port}"
        file = {
            "key": "v2.0-ror-data.zip",
            "checksum": f"md5:{hashlib.md5(release).hexdigest()}",
            "links": {"self": f"{root}/ror.zip"},
        }
        listed = json.dumps({"hits": {"hits": [{"files": [file]}]}}).encode()
        server.url, server.asked = f"{root}/records", []
        server.answers = {"/records": listed, "/ror.zip": release}
        monkeypatch.setenv("ROR_URL", server.url)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield server
        finally:
            server.shutdown()
