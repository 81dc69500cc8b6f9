import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


class Handler(BaseHTTPRequestHandler):
    """Serves `files`, after one of `faults` for each request: a count of bytes to cut at, or a status and headers."""

    def do_GET(self):
        server = self.server
        start = int(self.headers.get("Range", "bytes=0-")[6:-1]) if server.resumes else 0
        server.starts.append(start)
        path = self.requestline.split()[1]  # `self.path` would forgive a double slash.
        fault = server.faults.pop(0) if server.faults else None if path in server.files else (404, {})
        if isinstance(fault, tuple):
            status, headers, body = *fault, b""
        else:
            body = server.files[path][start:]
            status, headers = 416 if not body else 206 if start else 200, {}
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body[:fault] if isinstance(fault, int) else body)

    def log_message(self, *_):
        pass


@pytest.fixture
def serve(monkeypatch):
    """Call it, with an `ssl` context for HTTPS, to start a server on this computer."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    started = []

    def start(context=None):
        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        if context:
            server.socket = context.wrap_socket(server.socket, server_side=True)
        server.files, server.faults, server.starts, server.resumes = {}, [], [], True
        server.url = f"{'https' if context else 'http'}://127.0.0.1:{server.server_port}"
        server.handle_error = lambda *_: None
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        started.append(server)
        return server

    yield start
    for server in started:
        server.shutdown()
        server.server_close()
