"""Turn text into what is indexed: its parts, in order, and the compounds that count whole.

`-fno-tree-vrp` has the parts `fno tree vrp` and is a whole as well. The two are kept in separate
fields, because a whole among the parts would break every phrase that runs across it.
This is on the ingest path, so each step is one pass in C over the text.
"""

import re
import string
import unicodedata
from functools import lru_cache

BREAK = "|"
"""Stands between texts that no phrase may run across. No text has it as a part."""

_NON_ASCII = re.compile(r"[^\x00-\x7f]")
_TYPOGRAPHIC_DASHES = "‐‑–−"
# The hyphen comes before the look-behind so that the scan can skip from hyphen to hyphen.
_FLAG = re.compile(r"-(?<![\w-]-)-?[a-z][\w+]*(?:-[\w+]+)*")
_OPERATOR = re.compile(
    r"operator\s?(\(\)|\[\]|<=>|->\*?|<<=?|>>=?|\+\+|--|&&|\|\||[-+*/%^&|~!=<>]=?)"
)
# These keep their pluses: c++, libstdc++, g++, gnu++17. In `iter++` they are an operator.
_NAMES_WITH_PLUSES = (b"c++", b"g++", b"gnu++")
_KEPT_PLUS = b"\xff"  # Never a byte of UTF-8.


def _blanking_table(spared: str = "") -> bytes:
    kept = (string.ascii_lowercase + string.digits + spared).encode()
    table = bytes(byte if byte in kept or byte > 0x7F else 0x20 for byte in range(256))
    return table.replace(_KEPT_PLUS, b"+")


_ALL_BUT_PARTS = _blanking_table()
_ALL_BUT_IDENTIFIERS = _blanking_table("_")


def fold(text: str) -> str:
    """The text in lower case, without accents. Characters keep their offsets, for excerpts."""
    if not text.isascii():
        text = _NON_ASCII.sub(lambda found: _fold_character(found[0]), text)
    return text.lower()


@lru_cache(maxsize=4096)
def _fold_character(character: str) -> str:
    if character in _TYPOGRAPHIC_DASHES:
        return "-"
    if not character.isalnum():
        return " "
    base = unicodedata.normalize("NFD", character.lower())
    is_accented = all(unicodedata.combining(mark) for mark in base[1:])
    return base[0] if is_accented else character


def spaced_parts(folded: str) -> str:
    """The folded text with all but its parts blanked out, offsets unchanged."""
    data = folded.encode()
    if "++" in folded:
        for name in _NAMES_WITH_PLUSES:
            data = data.replace(name, name[:-2] + _KEPT_PLUS * 2)
    return data.translate(_ALL_BUT_PARTS).decode()


def indexed_parts(folded: str) -> str:
    """The parts with blanks between them. `c++17` is two, so that `c++` finds it."""
    return spaced_parts(folded).replace("++", "++ ")


def parts(text: str) -> tuple[str, ...]:
    """A text's runs of letters and digits, folded, as the index holds them."""
    return tuple(indexed_parts(fold(text)).split())


def exact_wholes(folded: str) -> set[str]:
    """Flags and C++ operators: the punctuation is their meaning, so a query must match them."""
    found = set(_FLAG.findall(folded))
    if "operator" in folded:
        found.update("operator" + symbol for symbol in _OPERATOR.findall(folded))
    return found


def identifiers(folded: str) -> set[str]:
    """Names with an underscore, which rank `tsubst_copy` above `tsubst_copy_and_build`."""
    if "_" not in folded:
        return set()
    lines = "\n".join([line for line in folded.split("\n") if "_" in line])
    words = lines.encode().translate(_ALL_BUT_IDENTIFIERS).decode().split()
    return {word for word in words if "_" in word}


def wholes(folded: str) -> set[str]:
    """The compounds that are indexed whole: flags, operators and names with an underscore."""
    return exact_wholes(folded) | identifiers(folded)
