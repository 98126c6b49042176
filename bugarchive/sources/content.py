"""A message's bytes: their one spelling, their kind, and what saving puts around them."""

import re

from .items import RawMessage, Unreadable
from .unpacking import UnpackError

MAX_MESSAGE_BYTES = 32 * 1024 * 1024
TOO_LARGE = f"the message is larger than the limit of {MAX_MESSAGE_BYTES >> 20} MB"
EMPTY = "the message is empty"

_CR_LF = re.compile(rb"(?<!\r)\r++\n")
_BLANK_TOP = re.compile(rb"(?:\xef\xbb\xbf|[ \t\r]*+\n)*+")
_HEADER_NAME = re.compile(rb"[!-9;-~]{1,100}:(?!//)")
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
      | Today's\ Topics:                            # a list's digest
      | Bug\ ID:?\s{1,20}\d                         # Bug ID: 4242
      | <?https?://\S{1,300}show(?:_|-5F|%5F)bug\.cgi  # also as a mail gateway rewrites it
    )
    """,
    re.VERBOSE | re.MULTILINE,
)
TOP_BYTES = 64 * 1024
MAX_TITLE_BYTES = 2000
_HEADER_BLOCK = re.compile(
    rb"^(?:From\ .*+\n)?+ (?P<headers> (?: [!-9;-~]{1,100}+:(?!//).*+\n (?:[ \t]++\S.*+\n)*+ )++ )",
    re.VERBOSE | re.MULTILINE,
)
# Headers below one of these were pasted into a comment, forwarded, or are part of a list's digest.
_NO_TITLE = re.compile(
    rb"""
    ^[ \t>]*+ (?: -{3,7}\ (?:Comment|Additional) | Comment\ \#\ ?\d | Bug\ (?:ID|\#): | Summary:
                | What\ ++\| | Today's\ Topics: | Message:\ 1\s
                | (?i: -{2,30}+\ ?(?:Forwarded|Original)\ message | (?:-++\ )?Begin\ forwarded ) )
    """,
    re.VERBOSE | re.MULTILINE,
)
_EMLX_LENGTH = re.compile(rb"(\d{1,10})[ \t]*+\r?\n(?:From .*\n)?(?=[!-9;-~]{1,100}:(?!//))")
_PLIST = re.compile(rb"<\?xml[^>]*+>\s*+(?:<!DOCTYPE plist[^>]*+>\s*+)?<plist")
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
    return RawMessage(content, origin=origin) if content else Unreadable(origin, EMPTY)


def has_headers(content: bytes) -> bool:
    """Whether canonical content opens with a mail's header block."""
    if not _HEADER_NAME.match(content):
        return False
    return bool(_MAIL_HEADER.search(content[:TOP_BYTES].partition(b"\n\n")[0]))


def is_extract(content: bytes) -> bool:
    """Whether header-less text has a line that only a Bugzilla notification would have."""
    return bool(_EXTRACT_LINE.search(content[:TOP_BYTES].replace(_NO_BREAK_SPACE, b" ")))


def title_length(content: bytes) -> int:
    """The length of whatever somebody typed above a mail's headers or an mbox's first line."""
    if has_headers(content[:TOP_BYTES].replace(b"\r", b"")):
        return 0
    for block in _HEADER_BLOCK.finditer(content, 0, TOP_BYTES):
        if block.start() > MAX_TITLE_BYTES or _NO_TITLE.search(content, 0, block.start() + 20):
            break
        names = {name.lower() for name in _MAIL_HEADER.findall(block["headers"])}
        if len(names) >= 3 or names >= {b"from:", b"subject:"}:
            return block.start()
    return 0


def is_emlx(content: bytes) -> bool:
    """Whether this opens as Apple Mail's files do: with the length of the mail that follows."""
    return bool(_EMLX_LENGTH.match(content))


def without_emlx_frame(content: bytes) -> bytes:
    """The mail between an .emlx file's length and its list of properties."""
    opening = _EMLX_LENGTH.match(content)
    if not opening:
        return content
    # The length is wrong once line ends have been converted, so the properties count first.
    plist = _PLIST.match(content, max(content.rfind(b"<?xml"), 0))
    if plist and content.rstrip().endswith(b"</plist>"):
        return content[opening.end() : plist.start()]
    end = content.index(b"\n") + 1 + int(opening[1])
    if end > len(content):
        raise UnpackError("the .emlx file is truncated")
    rest = content[end:].lstrip()
    return content[opening.end() : end if b"<?xml".startswith(rest[:5]) else None]
