"""A real SMTP server on loopback, which keeps what it is sent."""

import asyncio
import socket
from bisect import insort
from contextlib import contextmanager
from email import message_from_bytes, policy

from aiosmtpd.controller import Controller

SITE = "https://bugs.example.org"
SENDER = "Digest <digest@example.org>"


class Postbox:
    """The server's handler. `refused` addresses get `refusal`."""

    def __init__(self):
        # `recipients` is kept sorted, since aiosmtpd reads every property at each connection.
        self.mails, self.recipients, self.refused = [], [], set()
        self.refusal = "550 No such user"
        self.hangs_up = False
        self.seconds_a_mail = 0

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address in self.refused:
            return self.refusal
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        await asyncio.sleep(self.seconds_a_mail)
        self.mails.append(message_from_bytes(envelope.content, policy=policy.default))
        assert envelope.rcpt_tos == [self.mails[-1]["To"]]
        insort(self.recipients, envelope.rcpt_tos[0])
        return "250 OK"

    async def handle_QUIT(self, server, session, envelope):
        if self.hangs_up:
            server.transport.abort()
        return "221 Bye"


@contextmanager
def smtp_server(**options):
    """A Postbox, whose `port` is set. `options` are those of aiosmtpd."""
    postbox = Postbox()
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        postbox.port = probe.getsockname()[1]
    controller = Controller(
        postbox, "127.0.0.1", postbox.port, server_hostname="localhost", **options
    )
    controller.start()
    try:
        yield postbox
    finally:
        controller.stop()


def text_of(mail):
    return mail.get_body(("plain",)).get_content()
