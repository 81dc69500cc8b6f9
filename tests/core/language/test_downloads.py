import hashlib
import random
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from askwell.errors import Cancelled, ModelUnavailable
from askwell.language import downloads
from askwell.progress import silent

CONTENT = random.Random(0).randbytes(4 * downloads.CHUNK)
SHA256 = hashlib.sha256(CONTENT).hexdigest()


@pytest.fixture
def server():
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            start = int(self.headers.get("Range", "bytes=0-")[6:-1]) if served.resumes else 0
            served.starts.append(start)
            self.send_response(416 if start == len(CONTENT) else 206 if start else 200)
            self.send_header("Content-Length", len(CONTENT) - start)
            self.end_headers()
            self.wfile.write(CONTENT[start : served.drops_at])

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as served:
        served.starts, served.resumes, served.drops_at = [], True, None
        served.url = f"http://127.0.0.1:{served.server_port}"
        served.handle_error = lambda *_: None
        threading.Thread(target=served.serve_forever, args=[0.01], daemon=True).start()
        yield served
        served.shutdown()


def test_a_dropped_download_resumes_where_it_stopped(server, tmp_path):
    target, server.drops_at = tmp_path / "weights", 2 * downloads.CHUNK
    with pytest.raises(OSError):
        downloads.download(server.url, SHA256, target, "", silent)
    server.drops_at, seen = None, []
    downloads.download(server.url, SHA256, target, "", lambda _, done, total: seen.append(done / total))
    assert (target.read_bytes(), server.starts, seen) == (CONTENT, [0, 2 * downloads.CHUNK], [0.75, 1])
    downloads.download(server.url, SHA256, target, "", silent)
    assert target.read_bytes() == CONTENT


def test_a_cancelled_download_starts_over_if_the_server_cannot_resume(server, tmp_path):
    def cancel(*_):
        raise Cancelled

    target, server.resumes = tmp_path / "weights", False
    with pytest.raises(Cancelled):
        downloads.download(server.url, SHA256, target, "", cancel)
    downloads.download(server.url, SHA256, target, "", silent)
    assert target.read_bytes() == CONTENT


def test_a_file_with_another_checksum_is_never_used(server, tmp_path, monkeypatch):
    monkeypatch.setenv("ASKWELL_MODELS", str(tmp_path))
    monkeypatch.setenv("HF_ENDPOINT", server.url)
    with pytest.raises(ModelUnavailable, match=r"arrived damaged.*askwell models fetch"):
        downloads.fetch("reader")
    assert not downloads.is_fetched("reader")
    assert not list(tmp_path.rglob("*.json"))
