"""Mail through a real SMTP server on loopback, with TLS and a login."""

import ssl

import pytest
from aiosmtpd.smtp import AuthResult
from django.core.management import CommandError

from tests.reports.bugs import MONDAY, bookends, regression, run
from tests.sources.servers import make_certificate
from tests.support.postbox import SENDER, smtp_server

SEND = ("digest", "--send", "--week", "2026-W12")
LOGIN = "ada%40example.org:p%3A%2Fss"

# aiosmtpd warns of its own deprecated attribute at each login.
pytestmark = pytest.mark.filterwarnings("ignore:Session.login_data")


def authenticate(server, session, envelope, mechanism, given):
    return AuthResult(success=given == (b"ada@example.org", b"p:/ss"), handled=False)


@pytest.fixture(autouse=True)
def _subscribed(archive, settings):
    settings.DEFAULT_FROM_EMAIL = SENDER
    archive.add(regression(10, filed=MONDAY), bookends())
    run("subscribe", "ada@example.org")


@pytest.fixture
def tls(tmp_path, monkeypatch):
    """A server's context, whose certificate is trusted."""
    certificate, key = make_certificate(tmp_path)
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    return context


def secured(scheme, tls):
    if scheme == "smtp+tls":
        options = {"tls_context": tls, "require_starttls": True, "auth_required": True}
    else:
        options = {"ssl_context": tls, "auth_require_tls": False}
    return smtp_server(authenticator=authenticate, **options)


@pytest.mark.parametrize("scheme", ["smtp+tls", "smtps", "smtp+ssl"])
def test_mail_goes_only_with_a_trusted_certificate_and_the_right_login(
    scheme, tls, settings, monkeypatch
):
    with secured(scheme, tls) as server:
        settings.EMAIL_URL = f"{scheme}://{LOGIN}x@127.0.0.1:{server.port}"
        with pytest.raises(CommandError, match="1 not sent"):
            run(*SEND)
        assert "refused with 535" in (said := run("subscriptions")) and "p:/ss" not in said
        settings.EMAIL_URL = f"{scheme}://{LOGIN}@127.0.0.1:{server.port}"
        with monkeypatch.context() as untrusted, pytest.raises(CommandError, match="1 not sent"):
            untrusted.delenv("SSL_CERT_FILE")
            run(*SEND)
        assert "its certificate is not trusted" in run("subscriptions") and not server.mails
        assert "1 sent" in run(*SEND)
        assert server.recipients == ["ada@example.org"]


@pytest.mark.parametrize(
    ("scheme", "words"), [("smtp+tls", "STARTTLS"), ("smtps", "write smtp+tls")]
)
def test_a_server_without_tls_gets_nothing_in_the_clear(postbox, settings, scheme, words):
    settings.EMAIL_URL = f"{scheme}://{LOGIN}@127.0.0.1:{postbox.port}"
    with pytest.raises(CommandError, match="1 not sent"):
        run(*SEND)
    assert words in run("subscriptions") and not postbox.mails


def test_a_temporary_refusal_is_tried_again(postbox):
    postbox.refused, postbox.refusal = {"ada@example.org"}, "451 Greylisted, come back later"
    with pytest.raises(CommandError, match="tries again"):
        run(*SEND)
    assert "451 Greylisted" in run("subscriptions")
    postbox.refused = set()
    assert "1 sent" in run(*SEND)


@pytest.mark.parametrize("site", ["http://bugs.example.org", ""])
def test_one_click_is_offered_only_with_https(postbox, settings, site):
    settings.PUBLIC_URL = site
    run(*SEND)
    (mail,) = postbox.mails
    assert mail["List-Unsubscribe"].strip().startswith(f"<{site or 'mailto:'}")
    assert mail["List-Unsubscribe-Post"] is None
