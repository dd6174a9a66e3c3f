"""A recording server on loopback that answers in each API's shape, and the guard around it."""

import binascii
import json
import socket
import struct
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from unittest import mock
from urllib.parse import urlsplit

import replies


def check_address(host):
    name = host.decode() if isinstance(host, bytes) else host
    if name not in (None, "localhost", "127.0.0.1", "::1"):
        raise PermissionError(f"the tests reach only loopback, and not {name}")


@contextmanager
def guard():
    """Refuse to look up or connect to any address but loopback."""

    def checking(function, host_in):
        def checked(*args, **kwargs):
            check_address(host_in(*args, **kwargs))
            return function(*args, **kwargs)

        return checked

    def peer(_, address):
        return address[0] if isinstance(address, tuple) else None

    lookup = checking(socket.getaddrinfo, lambda host, *args, **kwargs: host)
    with (
        mock.patch.object(socket, "getaddrinfo", lookup),
        mock.patch.object(socket.socket, "connect", checking(socket.socket.connect, peer)),
        mock.patch.object(socket.socket, "connect_ex", checking(socket.socket.connect_ex, peer)),
    ):
        yield


class Received(NamedTuple):
    path: str
    headers: object
    content: bytes
    port: int  # The client's, which tells one connection from another.

    @property
    def body(self):
        return json.loads(self.content)


def _aws_event(event):
    [(kind, payload)] = event.items()
    fields = {":event-type": kind, ":content-type": "application/json", ":message-type": "event"}
    headers = b"".join(
        bytes([len(k)]) + k.encode() + struct.pack(">BH", 7, len(v)) + v.encode()
        for k, v in fields.items()
    )
    data = json.dumps(payload).encode()
    start = struct.pack(">II", 16 + len(headers) + len(data), len(headers))
    message = start + struct.pack(">I", binascii.crc32(start)) + headers + data
    return message + struct.pack(">I", binascii.crc32(message))


def _server_sent(event):
    name = f"event: {event['type']}\n" if "type" in event else ""
    return f"{name}data: {json.dumps(event)}\n\n".encode()


def _encoded(path, reply):
    """A list is a stream's events, in the framing that the path's API has."""
    if not isinstance(reply, list):
        return "application/json", json.dumps(reply).encode()
    if path.endswith("-stream"):
        return "application/vnd.amazon.eventstream", b"".join(map(_aws_event, reply))
    if path.endswith("/api/chat"):
        return "application/x-ndjson", "".join(json.dumps(e) + "\n" for e in reply).encode()
    return "text/event-stream", b"".join(map(_server_sent, reply))


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    wbufsize = -1  # Headers and body leave together, so no delayed ACK is waited for.

    def do_POST(self):
        content = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = Received(self.path, self.headers, content, self.client_address[1])
        self.server.requests.append(request)
        status, reply = self.server.answer(request) or (200, replies.to(request))
        kind, data = _encoded(urlsplit(self.path).path, reply)
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    do_GET = do_POST

    def log_message(self, *args):
        pass


class Server(ThreadingHTTPServer):
    """Set `answer` to a function that gives a status and a reply, or None for the usual one."""

    def __init__(self, tls=None, port=0):
        super().__init__(("127.0.0.1", port), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.url = f"http{'s' if tls else ''}://127.0.0.1:{self.server_port}"
        self.requests = []
        self.answer = lambda request: None

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.002,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.shutdown()
        self.server_close()

    def handle_error(self, *args):
        pass  # A client may hang up, or refuse our certificate.

    def refuse(self, text, message="No.", status=400):
        """Refuse each request whose body holds this text."""
        error = {"error": {"message": message, "code": status}, "message": message}
        self.answer = lambda request: (status, error) if text.encode() in request.content else None

    @property
    def received(self):
        return [request.content for request in self.requests]

    @property
    def bodies(self):
        return [request.body for request in self.requests]

    @property
    def headers(self):
        return self.requests[-1].headers

    def last(self, without=None):
        return {key: value for key, value in self.requests[-1].body.items() if key != without}
