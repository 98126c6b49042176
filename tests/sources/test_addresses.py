import pytest

from bugarchive.errors import UserError
from bugarchive.sources.addresses import ImapAddress, parse_address


@pytest.mark.parametrize(
    "typed", ["https://lists.example.org/bugs", " HTTPS://Lists.example.org/bugs//#top\n"]
)
def test_an_inbox_has_one_spelling(typed):
    assert parse_address(typed).url == "https://lists.example.org/bugs/"


@pytest.mark.parametrize(
    "within", ["0", "12/", "0.git", "git/0", "git/100.git/", "_/text/mirror/", "new.atom"]
)
def test_a_clone_address_or_a_page_stands_for_its_inbox(within):
    assert parse_address(f"https://example.org/bugs/{within}").url == "https://example.org/bugs/"


@pytest.mark.parametrize("url", ["https://example.org/0/", "https://example.org/lists/2024/"])
def test_an_inbox_may_be_named_by_a_number(url):
    assert parse_address(url).url == url


def test_an_imap_address():
    url = "imaps://ada%40example.org@mail.example.org/Lists/gcc%20bugs"
    expected = ImapAddress(url, "ada@example.org", "mail.example.org", 993, "Lists/gcc bugs")
    assert parse_address("imaps://ada@example.org@mail.example.org/Lists/gcc bugs") == expected
    assert parse_address(url) == expected
    assert parse_address("imaps://ada@[::1]:1993").url == "imaps://ada@[::1]:1993/INBOX"


@pytest.mark.parametrize(
    "typed",
    [
        "--upload-pack=x",
        "ext::x",
        "file:///srv/list",
        "ssh://example.org/list",
        "/srv/list",
        "https://-x/",
        "https://",
        "https://example.org:port/",
        "https://example.org/list/?q=x",
        "imap://ada@example.org/INBOX",
        "imaps://example.org/INBOX",
        "imaps://ada@example.org/a%0d%0ab",
    ],
)
def test_other_addresses_are_refused(typed):
    with pytest.raises(UserError):
        parse_address(typed)


@pytest.mark.parametrize("scheme", ["imaps", "imap", "https", "imapz"])
@pytest.mark.parametrize("password", ["sesame", "1/sesame", "sesame#1", "se@sesame", "[sesame"])
def test_a_password_in_the_address_is_refused_and_not_repeated(scheme, password):
    with pytest.raises(UserError) as refusal:
        parse_address(f"{scheme}://ada:{password}@example.org/INBOX")
    assert "sesame" not in str(refusal.value)
