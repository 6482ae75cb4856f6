"""A real SMTP server on loopback, which keeps what it is sent."""

import contextlib
import email
import email.policy
from types import SimpleNamespace

from aiosmtpd.controller import Controller

from tests.end_to_end.running import free_port


@contextlib.contextmanager
def mail_server(refuse=lambda command, address: None, **options):
    """Gives its port and its inbox. `refuse` may give an error reply to MAIL, RCPT or DATA."""
    inbox = []

    async def take_sender(server, session, envelope, address, options):
        envelope.mail_from = address
        return refuse("MAIL", address) or "250 OK"

    async def take_recipient(server, session, envelope, address, options):
        envelope.rcpt_tos.append(address)
        return refuse("RCPT", address) or "250 OK"

    async def keep(server, session, envelope):
        if reply := refuse("DATA", envelope.rcpt_tos[0]):
            return reply
        inbox.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"

    handler = SimpleNamespace(handle_MAIL=take_sender, handle_RCPT=take_recipient, handle_DATA=keep)
    server = Controller(handler, "127.0.0.1", free_port(), ready_timeout=60, **options)
    server.start()
    try:
        yield server.port, inbox
    finally:
        server.stop()
