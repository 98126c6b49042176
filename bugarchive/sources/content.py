"""The one spelling of a message's bytes, and what kind of text they are."""

import re

from .items import RawMessage, Unreadable

MAX_MESSAGE_BYTES = 32 * 1024 * 1024
TOO_LARGE = f"the message is larger than the limit of {MAX_MESSAGE_BYTES >> 20} MB"

_CR_LF = re.compile(rb"(?<!\r)\r++\n")
_BLANK_TOP = re.compile(rb"(?:\xef\xbb\xbf|[ \t\r]*+\n)*+")
_HEADER_NAME = re.compile(rb"[!-9;-~]{1,100}:")
_MAIL_HEADER = re.compile(
    rb"^(?:from|to|subject|date|message-id|received|return-path|x-bugzilla-[a-z-]{1,40}):",
    re.IGNORECASE | re.MULTILINE,
)
_EXTRACT_LINE = re.compile(
    rb"""
    ^[ \t]{0,20}(?:
        (?:\w{1,10}:\ |\[[^]\n]{1,40}\]\ ){0,3}
        \[Bug\ [^]\n]{0,80}\d\]                     # [Bug c++/4242] Widget melts
      | Comment\ \#\ ?\d{1,9}\ on\ bug\ \d          # Comment # 3 on bug 4242 from Ada
      | -{3,7}\ (?:Comment\ \#|Additional\ Comments)  # --- Comment #3 from Ada ---
      | Bug\ ID:?\s{1,20}\d                         # Bug ID: 4242
      | <?https?://\S{1,200}/show_bug\.cgi\?id=\d
    )
    """,
    re.VERBOSE | re.MULTILINE,
)
_TOP_BYTES = 64 * 1024
_NO_BREAK_SPACE = "\N{NO-BREAK SPACE}".encode()


def canonical(content: bytes) -> bytes:
    """A message's bytes as they are hashed: LF line ends, no BOM, no blank edge lines."""
    if b"\r" in content:
        if b"\n" not in content:
            content = content.replace(b"\r", b"\n")
        content = _CR_LF.sub(b"\n", content + b"\n")
    if not content[:1].isalpha():
        content = without_blank_top(content + b"\n")
    last = len(content.rstrip(b" \t\r\n"))
    if not last:
        return b""
    end = content.find(b"\n", last)
    return content + b"\n" if end < 0 else content[: end + 1]


def without_blank_top(text: bytes) -> bytes:
    """The text less any byte order marks and blank lines at its top."""
    return _BLANK_TOP.sub(b"", text, count=1)


def as_message(content: bytes, origin: str) -> RawMessage | Unreadable:
    """One message in its canonical bytes, or why it is not taken."""
    content = canonical(content)
    if len(content) > MAX_MESSAGE_BYTES:
        return Unreadable(origin, TOO_LARGE)
    return RawMessage(content) if content else Unreadable(origin, "the message is empty")


def has_headers(content: bytes) -> bool:
    """Whether canonical content opens with a mail's header block."""
    if not _HEADER_NAME.match(content):
        return False
    return bool(_MAIL_HEADER.search(content[:_TOP_BYTES].partition(b"\n\n")[0]))


def is_extract(content: bytes) -> bool:
    """Whether header-less text has a line that only a Bugzilla notification would have."""
    return bool(_EXTRACT_LINE.search(content[:_TOP_BYTES].replace(_NO_BREAK_SPACE, b" ")))
