"""E-mail addresses, and the disguises that lists put on them."""

import re
from functools import lru_cache

from bugarchive.bugmail.notification import Person

SPELLED_OUT = {"at": "@", "dot": "."}

ADDRESS = re.compile(
    r"""
    (?<![\w.+%-]) [\w.+%-]{1,64}+ @                 # ada.quill@
    (?P<domain> (?:[^\W_][\w-]{0,62}+\.){1,8}       # dev.example.
                (?P<top> [a-z]{2,24}|xn--[a-z0-9-]{1,59}) )   # org
    (?![\w@])
    """,
    re.VERBOSE | re.IGNORECASE,
)
# `getty@tty1.service` and `frob@8.isra` have the shape of an address.
NOT_TOP_DOMAINS = frozenset(
    {"cpp", "cxx", "hpp", "ii", "adb", "mod", "smod", "exe", "dll", "obj", "out", "log", "txt"}
    | {"png", "jpg", "svg", "service", "socket", "part", "isra", "constprop", "cold", "got", "plt"}
)
URL_REACH = 200
URL_PATH = re.compile(r"[^\s?<>()\"',;]*+")
# Bugzilla writes `Ada Quill <ada@example.org>`; kernel.org's has round brackets.
IDENTITY = re.compile(r"(?P<name>.*)(?:<(?P<angled>[^<>]*+)>|\((?P<round>[^()]*+)\))")
LOGIN = re.compile(r"[^\s@]++(?: dot [^\s@]++)*+(?:@| at )[^\s@]++(?: dot [^\s@]++)*+")
MAX_IDENTITY_LENGTH = 400


def undisguise(text: str) -> str:
    """`Ada at dev dot example.org`, in any era's spelling, as `ada@dev.example.org`."""
    words = text.lower().split()
    parts = words[:1]
    joined = False
    for position, word in enumerate(words[1:], start=2):
        if word in SPELLED_OUT and not joined and position < len(words):
            parts.append(SPELLED_OUT[word])
            joined = True
        else:
            parts.append(word if joined else " " + word)
            joined = False
    return "".join(parts)


def disguise(address: str) -> str:
    """An address in the list's form, in which only the first dot of the domain is spelled out."""
    user, at, domain = address.rpartition("@")
    return f"{user} at {domain.replace('.', ' dot ', 1)}" if at else address


def hide_addresses(text: str) -> str:
    """Disguise every address in free text, but no symbol such as `memcpy@GLIBC_2.14`."""
    return ADDRESS.sub(_hide, text) if "@" in text else text


def is_address(text: str) -> bool:
    """Whether `text` is one address, disguised or not."""
    return LOGIN.fullmatch(text) is not None


def read_identity(text: str) -> Person:
    """A person from `Name <login>`, `Name (login)`, a bare login or a bare name."""
    return _identity(text[:MAX_IDENTITY_LENGTH])


@lru_cache(maxsize=4096)
def _identity(text: str) -> Person:
    text = " ".join(text.split())
    if text.endswith((">", ")")) and (match := IDENTITY.fullmatch(text)):
        login = match["angled"] or match["round"] or ""
        if match["angled"] or is_address(login):
            return Person(undisguise(login), match["name"].strip(' "'))
    return Person(undisguise(text)) if is_address(text) else Person("", text)


def _hide(match: re.Match[str]) -> str:
    # No host has an underscore, but `GLIBC_2.x` does.
    is_symbol = match["top"] in NOT_TOP_DOMAINS or "_" in match["domain"]
    return match[0] if is_symbol or _is_in_location(match) else disguise(match[0])


def _is_in_location(match: re.Match[str]) -> bool:
    """A Message-ID in an archive's URL, or `user@host:/path`, which hiding would break."""
    text, start = match.string, match.start()
    if text.startswith((":/", ":~"), match.end()) or text.startswith("git@", start):
        return True
    scheme = text.rfind("://", max(0, start - URL_REACH), start)
    return scheme >= 0 and URL_PATH.fullmatch(text, scheme, start) is not None
