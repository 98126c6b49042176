"""Bytes and encoded headers as clean text."""

import codecs
import re
from email.errors import HeaderParseError
from email.header import decode_header

UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
ASCII_CONTROLS = bytes(code for code in range(128) if UNPRINTABLE.match(chr(code)))
# GCC colours its diagnostics, and people paste them: ESC[01;31m ESC[K
COLOUR_CODE = re.compile(r"\x1b\[[0-9;]{0,40}+[mK]")
ENCODED_WORD = r"=\?[^?\s]{1,40}+\?[bBqQ]\?[^?]{0,1000}+\?="
ENCODED_WORDS = re.compile(rf"{ENCODED_WORD}(?:\s*+{ENCODED_WORD}){{0,100}}")
# The first two are what mailers claim by default. The rest are Python's, and are no charsets.
UNTRUSTED_CODECS = frozenset(
    {"ascii", "iso8859-1", "idna", "punycode", "unicode-escape", "raw-unicode-escape"}
)


def to_text(data: bytes, charset: str | None = None) -> str:
    """Text without control characters. Old mail and Pipermail are Latin-1 without saying so."""
    try:
        trusted = charset and codecs.lookup(charset).name not in UNTRUSTED_CODECS
        text = data.decode(charset, "replace") if charset and trusted else data.decode()
    except UnicodeDecodeError:
        text = data.decode("cp1252", "replace")
    except (LookupError, ValueError):
        return to_text(data)
    return printable(text)


def printable(text: str) -> str:
    """Text without control characters and terminal colour codes."""
    if "\x1b" in text:
        text = COLOUR_CODE.sub("", text)
    if text.isascii():  # Several times faster than the pattern.
        return text.encode().translate(None, ASCII_CONTROLS).decode()
    return UNPRINTABLE.sub("", text)


def decode_words(value: str) -> str:
    """A header's value with its RFC 2047 words decoded. Broken words stay as they are."""
    return ENCODED_WORDS.sub(_decode_run, value).strip() if "=?" in value else value


def unflow(text: str, delete_space: bool) -> str:
    """Undo format=flowed (RFC 3676), which adds a space before each indented line."""
    pieces: list[str] = []
    open_quote = None
    for line in text.split("\n"):
        quote = line[: len(line) - len(line.lstrip(">"))]
        if quote == open_quote and line != "-- ":
            pieces[-1] = pieces[-1][:-1] if delete_space else pieces[-1]
            pieces.append(line[len(quote) :].removeprefix(" "))
        else:
            pieces += ["\n", line.removeprefix(" ")]
        is_soft = line.endswith(" ") and line != "-- " and line.strip("> ")
        open_quote = quote if is_soft else None
    return "".join(pieces[1:])


def _decode_run(match: re.Match[str]) -> str:
    try:
        chunks = decode_header(match[0])
    except HeaderParseError:
        return match[0]
    texts = (
        to_text(data, charset) if isinstance(data, bytes) else data for data, charset in chunks
    )
    return "".join(texts).replace("\n", " ")
