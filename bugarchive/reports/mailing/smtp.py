"""The mail server that EMAIL_URL names."""

import smtplib
from contextlib import suppress
from email.utils import parseaddr

import environ
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.mail import EmailMessage, get_connection

from bugarchive.errors import UserError

SECONDS_TO_ANSWER = 30
SMTP_BACKEND = "django.core.mail.backends.smtp.EmailBackend"


class NotSent(Exception):
    """The server did not take one mail. The message says why."""


class Unreachable(NotSent):
    """The server could not be reached, or would not let us log in."""


class MailServer:
    def __init__(self) -> None:
        if not settings.EMAIL_URL:
            raise UserError("nothing was sent: set EMAIL_URL, such as smtp://localhost:25")
        try:
            config = environ.Env.email_url_config(settings.EMAIL_URL.strip())
        except (ImproperlyConfigured, ValueError):
            config = {}
        if config.get("EMAIL_BACKEND") != SMTP_BACKEND or not config["EMAIL_HOST"]:
            raise UserError("EMAIL_URL must look like smtp+tls://user:password@host:587")
        sender = settings.DEFAULT_FROM_EMAIL
        if "@" not in parseaddr(sender)[1] or not sender.isprintable():
            raise UserError("nothing was sent: set BUGARCHIVE_FROM to the sender's address")
        use_ssl, use_tls = bool(config.get("EMAIL_USE_SSL")), bool(config.get("EMAIL_USE_TLS"))
        self._options = {
            "host": config["EMAIL_HOST"],
            "port": config["EMAIL_PORT"] or (465 if use_ssl else 587 if use_tls else 25),
            "username": config["EMAIL_HOST_USER"] or "",
            "password": config["EMAIL_HOST_PASSWORD"] or "",
            "use_ssl": use_ssl,
            "use_tls": use_tls and not use_ssl,
            "timeout": SECONDS_TO_ANSWER,
        }

    def send(self, message: EmailMessage) -> None:
        """On a connection of its own, so that one refusal cannot spoil the next mail."""
        connection = get_connection(SMTP_BACKEND, **self._options)
        try:
            try:
                connection.open()
            except (OSError, UnicodeError) as error:
                place = f"{self._options['host']}:{self._options['port']}"
                raise Unreachable(f"the mail server {place}: {_reason(error)}") from error
            connection.send_messages([message])
        except (OSError, ValueError) as error:
            raise NotSent(_reason(error)) from error
        finally:
            # A server that takes the mail and then hangs up has still taken it.
            with suppress(OSError):
                connection.close()


def _reason(error: Exception) -> str:
    match error:
        case smtplib.SMTPRecipientsRefused():
            code, text = next(iter(error.recipients.values()))
        case smtplib.SMTPResponseException():
            code, text = error.smtp_code, error.smtp_error  # type: ignore[assignment]
        case _:
            return str(getattr(error, "strerror", None) or error)
    reply = text.decode(errors="replace") if isinstance(text, bytes) else str(text)
    return f"refused with {code} {' '.join(reply.replace(chr(0), '').split())}"
