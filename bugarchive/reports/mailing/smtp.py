"""The mail server that EMAIL_URL names."""

import smtplib
import ssl
from contextlib import suppress
from email.utils import parseaddr
from typing import Any
from urllib.parse import unquote, urlsplit

from django.conf import settings
from django.core.mail import EmailMessage, get_connection

from bugarchive.errors import UserError

SECONDS_TO_ANSWER = 30
SMTP_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
USUAL_PORTS = {"smtp": 25, "smtp+tls": 587, "smtps": 465, "smtp+ssl": 465}


class NotSent(Exception):
    """The server did not take one mail. The message says why."""


class Unreachable(NotSent):
    """The server could not be reached, or would not let us log in."""


class MailServer:
    """The operator's SMTP server. With TLS, its certificate is checked against the system's."""

    def __init__(self) -> None:
        if not settings.EMAIL_URL:
            raise UserError("nothing was sent: set EMAIL_URL, such as smtp://localhost:25")
        options = _connection_options(settings.EMAIL_URL.strip())
        sender = settings.DEFAULT_FROM_EMAIL
        if "@" not in parseaddr(sender)[1] or not sender.isprintable():
            raise UserError("nothing was sent: set BUGARCHIVE_FROM to the sender's address")
        self._place = f"{options['host']}:{options['port']}"
        # One for all mail, since loading the trusted certificates takes longer than a mail does.
        self._connection = get_connection(SMTP_BACKEND, timeout=SECONDS_TO_ANSWER, **options)

    def send(self, message: EmailMessage) -> None:
        """On a connection of its own, so that one refusal cannot spoil the next mail."""
        connection = self._connection
        try:
            try:
                connection.open()
            except (OSError, UnicodeError) as error:
                raise Unreachable(f"the mail server {self._place}: {_reason(error)}") from error
            connection.send_messages([message])
        except (OSError, ValueError) as error:
            raise NotSent(_reason(error)) from error
        finally:
            # A server that takes the mail and then hangs up has still taken it.
            with suppress(OSError):
                connection.close()


def _connection_options(url: str) -> dict[str, Any]:
    try:
        parts = urlsplit(url)
        port = parts.port or USUAL_PORTS[parts.scheme]
    except (ValueError, KeyError):
        parts = urlsplit("")
    if parts.scheme not in USUAL_PORTS or not parts.hostname:
        raise UserError("EMAIL_URL must look like smtp+tls://user:password@host:587")
    # Port 587 always begins in plain text, and smtps:// has been written for it too.
    is_starttls = parts.scheme == "smtp+tls" or (parts.scheme, port) == ("smtps", 587)
    return {
        "host": parts.hostname,
        "port": port,
        "username": unquote(parts.username or ""),
        "password": unquote(parts.password or ""),
        "use_tls": is_starttls,
        "use_ssl": parts.scheme != "smtp" and not is_starttls,
    }


def _reason(error: Exception) -> str:
    match error:
        case ssl.SSLCertVerificationError():
            return f"its certificate is not trusted: {error.verify_message}"
        case ssl.SSLError(reason="WRONG_VERSION_NUMBER"):
            return "it does not speak TLS from the start: for STARTTLS, write smtp+tls://"
        case smtplib.SMTPRecipientsRefused():
            code, text = next(iter(error.recipients.values()))
        case smtplib.SMTPResponseException():
            code, text = error.smtp_code, error.smtp_error  # type: ignore[assignment]
        case _:
            return str(getattr(error, "strerror", None) or error)
    reply = text.decode(errors="replace") if isinstance(text, bytes) else str(text)
    return f"refused with {code} {' '.join(reply.replace(chr(0), '').split())}"
