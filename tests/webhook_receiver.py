"""A stand-in on loopback for Discord, Slack or a program. It keeps what it is sent."""

import contextlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

STALL = "stall"
"""In place of a status: the answer's header trickles in, and never ends."""

REPLY_BODY = b"the receiver's own words"


class Received(NamedTuple):
    path: str
    headers: dict
    body: bytes
    status: object

    @property
    def json(self):
        return json.loads(self.body)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        receiver, body = self.server, self.rfile.read(int(self.headers["Content-Length"]))
        answer = receiver.answers.pop(0) if receiver.answers else receiver.usual
        status, headers = answer if isinstance(answer, tuple) else (answer, {})
        receiver.requests.append(Received(self.path, dict(self.headers), body, status))
        with contextlib.suppress(OSError):
            self._trickle() if status == STALL else self._answer(status, headers)

    def _trickle(self):
        self.wfile.write(b"HTTP/1.1 200 OK\r\nX-Slow: ")
        for _ in range(1200):
            if self.server.closing.wait(0.05):
                return
            self.wfile.write(b"z")

    def _answer(self, status, headers):
        self.send_response(status)
        for name, value in (headers | {"Content-Length": str(len(REPLY_BODY))}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(REPLY_BODY)

    def log_message(self, *_):
        pass


class Receiver(ThreadingHTTPServer):
    """Gives its `answers` in turn, each a status or a status with headers, and then the `usual` one."""

    def __init__(self, *answers, usual=200, tls=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.answers, self.usual, self.requests, self.closing = list(answers), usual, [], threading.Event()
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.url = f"http{'s' * bool(tls)}://127.0.0.1:{self.server_port}/hook/secret-token"
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    @property
    def accepted(self):
        return [each for each in self.requests if each.status == 200]

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()
