"""Clients that stop halfway through a request to a site of the caller's own, on loopback."""

import contextlib
import select
import socket
import time
from urllib.parse import urlsplit


class StalledClients:
    """A third each: half of the headers, a write's headers without its body, and the start of an upload."""

    def __init__(self, site, token, bot, count=200):
        common = f"HTTP/1.1\r\nHost: localhost\r\nAuthorization: {token['Authorization']}\r\n"
        starts = [
            f"GET / {common}X-Slow: ",
            f"PATCH /api/v1/bots/{bot}/ {common}Content-Type: application/json\r\n"
            "Content-Length: 999\r\n\r\n",
            f"POST /api/v1/bots/ {common}Content-Type: multipart/form-data; boundary=b\r\n"
            "Content-Length: 99999\r\n\r\n--b\r\n",
        ]
        self.began, self.open = time.monotonic(), []
        for number in range(count):
            self.open.append(socket.create_connection(("127.0.0.1", urlsplit(site.url).port), 30))
            self.open[-1].sendall(starts[number % 3].encode())

    def still_open(self):
        """Counts those that the site has not dropped. Every other one sends a byte, to seem alive."""
        closed = select.poll()
        for client in self.open:
            closed.register(client, select.POLLIN)
        dropped = {number for number, _ in closed.poll(0)}
        for client in [each for each in self.open if each.fileno() in dropped]:
            self.open.remove(client)
            client.close()
        for client in self.open[::2]:
            with contextlib.suppress(OSError):
                client.send(b" ")
        return len(self.open)

    def close(self):
        for client in self.open:
            client.close()
