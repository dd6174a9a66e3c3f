import json
import os
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from hypothesis import HealthCheck, settings

from llm_effort import Registry
from llm_effort._registry.registry import Default

os.environ["AWS_EC2_METADATA_DISABLED"] = "true"

_COMMON = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
settings.register_profile("quick", max_examples=100, derandomize=True, **_COMMON)
settings.register_profile("thorough", max_examples=3000, **_COMMON)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


@pytest.fixture(autouse=True)
def _builtin_rows_only():
    """Undo `register_model`. The caches stay warm, so that a wrong one fails other tests."""
    yield
    Default.registry = Registry.builtin()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.received.append(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.headers, self.server.path = self.headers, self.path
        reply = json.dumps(self.server.reply).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(reply)))
        self.end_headers()
        self.wfile.write(reply)

    def log_message(self, *args):
        pass


class _Server(HTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.received = []
        message = {"role": "assistant", "content": "51"}
        self.reply = {"message": message, "choices": [{"message": message}]}

    def last(self, without=None):
        return {
            key: value for key, value in json.loads(self.received[-1]).items() if key != without
        }


@pytest.fixture
def server(monkeypatch):
    """A loopback server that records each request's body, and the last one's path and headers."""
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    with _Server() as running:
        threading.Thread(target=running.serve_forever, args=(0.01,), daemon=True).start()
        yield running
        running.shutdown()
