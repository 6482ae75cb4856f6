"""A real SMTP server on loopback, which keeps what it is sent."""

import contextlib
import email
import email.policy
from types import SimpleNamespace

from aiosmtpd.controller import Controller

from tests.end_to_end.running import free_port


@contextlib.contextmanager
def mail_server(**options):
    """Gives its port and its inbox."""
    inbox = []

    async def keep(server, session, envelope):
        inbox.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"

    handler = SimpleNamespace(handle_DATA=keep)
    server = Controller(handler, "127.0.0.1", free_port(), ready_timeout=60, **options)
    server.start()
    try:
        yield server.port, inbox
    finally:
        server.stop()
