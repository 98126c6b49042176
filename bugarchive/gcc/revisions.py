"""The revisions that a text names, in any of the ways that GCC's people spell them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Generic, TypeVar

# How far to look on either side of a candidate.
REACH = 60
LONGEST_URL = 200
# GCC's Subversion history ends a little past r280000; larger numbers are LLVM's or FreeBSD's.
SUBVERSION_NUMBERS = range(10_000, 300_000)
LAST_REGISTER = 31

# Searching for a literal is many times faster than searching for a class of characters, so
# hexadecimal digits are first turned into zeros.
HEX_TO_ZERO = bytes.maketrans(b"123456789abcdef", b"0" * 15)
RUN_OF_ZEROS = re.compile(rb"00000(?<![x0]00000)0*")
NAME = re.compile(r"r(?<!\wr)(\d\d?)-(\d{1,6})(?:-g?([0-9a-f]{6,40})|-g[0-9a-f]{0,5})?(?!\w)")

URL_START = re.compile(r"https?://|(?<![\w.@])gcc\.gnu\.org/")
GCC_URL = re.compile(
    r"""(?:https?://)?
        (?: gcc\.gnu\.org/
            (?: (?:g:)? | cgi-bin/gcc-gitref\.cgi\?r=
              | c?git (?![^\s]*a=(?:blob|tree|history|blame)) \S*? [?;&](?:h|id)=
              | (?P<viewer> view(?:cvs|vc) \S*? [?;&]rev(?:ision)?= ) )
          | sourceware\.org/git\S*? p=gcc\.git[;&]a=commit(?:diff)?[;&]h=
          | (?:github\.com/gcc-mirror/gcc | forge\.sourceware\.org/gcc/[\w-]+)/commit/ )
        (?: r\d\d?-\d{1,6}(?:-g[0-9a-f]{6,40})? | r\d{5,6} | [0-9a-f]{5,40} ) \b
        (?:[;&]\w+=[\w-]+)*""",
    re.VERBOSE,
)

# "push QWORD PTR [r10-8]", "stxdw [%r10-16],%r1", "*(u64 *)(r10-48)", "ld r10-32744(r2)"
OPERAND_BEFORE = re.compile(r"(?:[%$+*]|\)\(|(?:PTR|ptr|,|:|^\s+[a-z][\w.]*)\s*\[)$", re.MULTILINE)
OPERAND_AFTER = re.compile(r"\((?:%?r\d+|sp)\)|[+*]\w|\}")
# A bare hash could be any checksum and "r8-15" could be registers, so each needs words like these:
# "fixed on trunk by my", "bisection points to", "the culprit is".
CUE_BEFORE = r"""
    \b(?: commits?(?:\s(?:id|hash|range))? | rev(?:ision)?s?\.? | since | after | between
        | revert(?:s|ing|ed)? | back(?:s|ed|ing)?\sout
        | culprit(?:\s(?:is|was))? | due\sto | because\sof | fallout\sfrom
        | (?: start | beg[ia]n | regress | introduc | fix | caus | brok | expos | trigger | bisect
            | resolv | (?:dis)?appear | went\saway ) \w*
          (?: \s(?: it | this | down | on | for | the | trunk | master | gcc | [\d.]+ | points?
                  | leads? | to\s(?:ICE|fail) | failing | ICEing ) ){0,4}
          \s(?:with|at|from|in|by|to)
        | (?: works? | worked | fails? | failed | ICEs | tested | tried | checked | confirmed
            | reproduced )
          \s(?:with|at)
        | %s )
    (?:\s(?:my|\w+'s))? [\s:(`\[]{0,12}$"""
NAME_CUE_BEFORE = re.compile(
    CUE_BEFORE % r"before | until | probably | likely | r\d\d?-\d+\s(?:and|or)",
    re.VERBOSE | re.IGNORECASE,
)
HASH_CUE_BEFORE = re.compile(
    CUE_BEFORE
    % r"""sha-?1? | git(?:\shash)? | patch | change | fixes
          | (?:trunk|master|branch|head)\s(?:at|\((?:currently)?)""",
    re.VERBOSE | re.IGNORECASE,
)
CUE_AFTER = re.compile(
    r"""\s(?: is\s(?:the\s(?:first\sbad|culprit)|OK|good|bad) | \(" | cause[sd] | introduced | broke
            | breaks | regressed | exposed | fixe[sd] )""",
    re.VERBOSE,
)
# One commit is not a plural: "since r8-15 need a prefix".
REGISTERS_AFTER = re.compile(r"\s(?:are|were|have|need|get|being|reg(?:ister)?s)\b")
# A tail of some other word: "clang-r217862", "4.9.6-r11-100". GCC's own builds are "gcc-r150096".
INSIDE_WORD = re.compile(r"(?<!gcc)(?<!trunk)(?<!svn)(?<!master)(?<!\d{4})(?<=\w)-$")
SUBVERSION_PREFIX = re.compile(
    r"""(?: \b(?:rev(?:ision)?s?\.?:?\s{0,2}[#(]? | svn\s(?:id\s|commit\s)?) r?
          | \b(?:trunk|branch)@ | (?<![\w%$])r )$""",
    re.VERBOSE | re.IGNORECASE,
)
# "revisions 139588 (working) and 139622", "r244241:244289"
SUBVERSION_SEQUEL = re.compile(
    r"""(?:\br|\brev(?:isions?)?\.?\s) \d{6}
        (?: [:/-] | \.\. | (?:\s\([^()]*\))? \s(?:and|or|to)\s )$""",
    re.VERBOSE | re.IGNORECASE,
)
# "GLIBC commit: 26b0d2e1a", "Clang Trunk (revision 250063)", "merge from upstream r191666"
OTHER_PROJECT = re.compile(
    r"""\b(?: clang | llvm | g?libc | binutils | newlib | gdb | python | linux | kernel | upstream
            | freebsd | qemu | gentoo[\w\s.]{0,30}p\d*, )
        (?: [\s:(,_-] | [\d.]++ | \(pre\) | trunk | version | project | git | svn | commit
          | rev(?:ision)? | sha | hash ){0,10}$""",
    re.VERBOSE | re.IGNORECASE,
)
HASH_PREFIX = re.compile(r"(?<!\w)g: ?$")
# What follows a known revision: the far end of a range, or its other name.
HASH_SEQUEL = re.compile(r"(?:\.\.\.?|\s(?:and|or|to)\s|,\s|\s\(|\saka\s)")
ANNOUNCED = re.compile(r"(?:commit|change|patch|revision)[^\n:]*:\s*\n\s*$")
HASH_EDGE = re.compile(r"[\w/=@+-]|\.\w")

TYPED_NUMBER = re.compile(r"(?:r|rev(?:ision)?\.? ?r?)([1-9][0-9]{4,5})")
# Without "g:", a word such as "defaced" and a bug's number are not hashes.
TYPED_HASH = re.compile(r"(?:g:|(?:commit )?(?![a-f]+$|[0-9]{1,8}$|.{6}$))([0-9a-f]{6,40})")
# `git describe` counts from the nearest tag, and only the count from a basepoint is a name.
DESCRIBED = re.compile(
    r"""(?:tags/)? (?: basepoints/gcc-(?P<major>\d\d?) (?: -(?P<count>\d{1,6}) )?
                     | releases/gcc-[\d.]{5,8} -\d{1,6} (?=-g) )
        (?: -g(?P<hash>[0-9a-f]{6,40}) )? (?:-dirty)?
        # basepoints/gcc-14-100-gabcdef1, releases/gcc-13.2.0-52-gabcdef1""",
    re.VERBOSE | re.ASCII,
)
# What stands between two spellings of one commit.
OPENING = re.compile(r"\s?\((?:aka |a\.k\.a\. |i\.e\.,? |=+ ?|git |svn |commit ){0,2}")
EQUALS = re.compile(r",?\s(?:aka|a\.k\.a\.|i\.e\.,?|==?)\s(?:commit )?|,\s(?i:svn|git)\s")
# "g:177b800f5, r12-4288" is one commit, but "r12-4288, g:177b800f5" may be a list of two.
COMMA = re.compile(r",\s")
PASTED_LOG = re.compile(r"[:.]?\s*\n\s*commit ")
AUTHOR_LINE = re.compile(r"[^\n]{0,80}\n\s{0,9}Author:")
SHORT_GAP = re.compile(r"[\s:,(]{1,12}(?:commit )?")
LONGEST_GAP = 24
SHORTEST_HASH = 6

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Revision:
    """One commit, by whichever of its three names the text shows."""

    name: str | None = None
    hash: str | None = None
    svn: int | None = None

    @property
    def label(self) -> str:
        """The name to show: rN-M, else the Subversion number, else the hash."""
        return self.name or (f"r{self.svn}" if self.svn else f"g:{self.hash}")

    @property
    def age(self) -> tuple[int, ...]:
        """A sort key for commits on trunk. Empty for a bare hash, whose age is unknown."""
        if self.name:
            return tuple(int(part) for part in self.name[1:].split("-"))
        return (0, self.svn) if self.svn else ()

    @property
    def series(self) -> str | None:
        """The N of rN-M: the first series that has this commit. All before GCC 5 count from r0."""
        major = self.name[1:].partition("-")[0] if self.name else "0"
        return None if major == "0" else major

    def is_same(self, other: "Revision") -> bool:
        """Whether the two share a name. Hashes are abbreviated to any length."""
        if self.name and other.name:
            return self.name == other.name
        if self.hash and other.hash:
            return self.hash.startswith(other.hash) or other.hash.startswith(self.hash)
        return self.svn is not None and self.svn == other.svn

    def joined(self, other: "Revision") -> "Revision":
        """This commit with the names that another spelling of it adds."""
        longer_hash = max(self.hash or "", other.hash or "", key=len)
        return Revision(self.name or other.name, longer_hash or None, self.svn or other.svn)


@dataclass(frozen=True, slots=True)
class Spelling:
    """A revision as one place in a text writes it."""

    revision: Revision
    start: int
    end: int


class RevisionMap(Generic[T]):
    """Values filed under revisions, and found in constant time by any spelling of them."""

    def __init__(self) -> None:
        self._filed: dict[str | int, dict[Revision, list[T]]] = {}

    def add(self, revision: Revision, value: T) -> None:
        lists = [self._filed.setdefault(key, {}) for key in self._keys(revision)]
        if lists:
            values = lists[0].get(revision, [])
            values.append(value)
            for spellings in lists:
                spellings[revision] = values

    def __contains__(self, revision: Revision) -> bool:
        return bool(self._like(revision))

    def spellings(self, revision: Revision) -> list[Revision]:
        return list(self._like(revision))

    def get(self, revision: Revision) -> list[T]:
        return [value for values in self._like(revision).values() for value in values]

    def pop(self, revision: Revision) -> list[T]:
        found = self._like(revision)
        for spelling in found:
            for key in self._keys(spelling):
                del self._filed[key][spelling]
        return [value for values in found.values() for value in values]

    def _like(self, revision: Revision) -> dict[Revision, list[T]]:
        return {
            spelling: values
            for key in self._keys(revision)
            for spelling, values in self._filed.get(key, {}).items()
            if spelling.is_same(revision)
        }

    @staticmethod
    def _keys(revision: Revision) -> list[str | int]:
        keys = (revision.name, (revision.hash or "")[:SHORTEST_HASH], revision.svn)
        return [key for key in keys if key]


def find_revisions(text: str, *, need_hash: bool = False) -> list[Spelling]:
    """The revisions in a text, in order. Two names that stand together for one commit are one.

    `need_hash` is for other projects' trackers, where only `r13-3358-ge0403e9` is surely GCC's.
    """
    spellings: list[Spelling] = []
    for spelling in _single_spellings(text):
        if need_hash and not (spelling.revision.name and spelling.revision.hash):
            continue
        if spellings and (both := _as_one(text, spellings[-1], spelling)):
            spellings[-1] = both
        else:
            spellings.append(spelling)
    return spellings


def parse_revision(text: str) -> Revision | None:
    """The revision that the whole of `text` spells. A bare number is a bug, not a revision."""
    text = text.strip().lower()
    if name := NAME.fullmatch(text):
        return _of_name(name)
    if described := DESCRIBED.fullmatch(text):
        major, count, hash_ = described.groups()
        return Revision(major and f"r{major}-{count or 0}", hash_)
    if number := TYPED_NUMBER.fullmatch(text):
        return Revision(svn=int(number[1]))
    if digits := TYPED_HASH.fullmatch(text):
        return Revision(hash=digits[1])
    spellings = find_revisions(text)
    if len(spellings) == 1 and text[: spellings[0].start] in ("", "commit "):
        return None if text[spellings[0].end :].strip("/.") else spellings[0].revision
    return None


def _as_one(text: str, first: Spelling, second: Spelling) -> Spelling | None:
    if second.start - first.end > LONGEST_GAP:
        return None
    gap = text[first.end : second.start]
    one, other = first.revision, second.revision
    is_bracketed = bool(OPENING.fullmatch(gap)) and text.startswith(")", second.end)
    if one.is_same(other):
        is_one = is_bracketed or bool(SHORT_GAP.fullmatch(gap))
    else:
        is_one = _complement(one, other) and bool(
            is_bracketed
            or EQUALS.fullmatch(gap)
            or (COMMA.fullmatch(gap) and one.hash and other.name)
            or (PASTED_LOG.fullmatch(gap) and AUTHOR_LINE.match(text, second.end))
        )
    return Spelling(one.joined(other), first.start, second.end + is_bracketed) if is_one else None


def _complement(one: Revision, other: Revision) -> bool:
    return not ((one.name and other.name) or (one.hash and other.hash) or (one.svn and other.svn))


def _single_spellings(text: str) -> list[Spelling]:
    """Each spelling by itself, told apart from the operands and numbers that look like one."""
    spellings: list[Spelling] = []
    for start, end, name in sorted(_candidates(text), key=lambda candidate: candidate[0]):
        if spellings and start < spellings[-1].end:
            continue
        if (url := _url_start(text, start)) is not None:
            spelling = _in_url(text, url, start, end, name)
        elif name:
            spelling = _named(text, name)
        else:
            spelling = _numbered(text, start, end) or _hashed(text, start, end, spellings[-1:])
        if spelling and (not spellings or spelling.start >= spellings[-1].end):
            spellings.append(spelling)
    return spellings


def _candidates(text: str) -> Iterator[tuple[int, int, re.Match[str] | None]]:
    for name in NAME.finditer(text):
        yield name.start(), name.end(), name
    zeros = text.encode("ascii", "replace").translate(HEX_TO_ZERO)
    for run in RUN_OF_ZEROS.finditer(zeros):
        start, end = run.span()
        digits, before = text[start:end], text[start - 1 : start]
        if len(digits) > 40 or digits.isalpha() or text[end : end + 1].isalnum():
            continue
        if len(digits) <= 6 or not digits.isdecimal() or before in ":=":
            yield start, end, None


def _url_start(text: str, position: int) -> int | None:
    word = text[max(0, position - LONGEST_URL) : position].rpartition(" ")[2].rpartition("\n")[2]
    url = URL_START.search(word) if "/" in word else None
    return position - len(word) + url.start() if url else None


def _in_url(
    text: str, at: int, start: int, end: int, name: re.Match[str] | None
) -> Spelling | None:
    url = GCC_URL.match(text, at, end + REACH)
    if not url or url.end() < end:
        return None
    if name:
        return Spelling(_of_name(name), at, url.end())
    digits = text[start:end]
    if url["viewer"] or text[start - 1] == "r":
        is_number = digits.isdecimal() and len(digits) <= 6
        return Spelling(Revision(svn=int(digits)), at, url.end()) if is_number else None
    return Spelling(Revision(hash=digits), at, url.end()) if len(digits) >= 7 else None


def _named(text: str, name: re.Match[str]) -> Spelling | None:
    if not name[3] and _is_operand(text, name):
        return None
    start = name.start() - 2 * text.endswith("g:", 0, name.start())
    return Spelling(_of_name(name), start, name.end())


def _of_name(name: re.Match[str]) -> Revision:
    return Revision(f"r{name[1]}-{name[2]}", name[3])


def _is_operand(text: str, name: re.Match[str]) -> bool:
    major, count = int(name[1]), int(name[2])
    before = text[max(0, name.start() - REACH) : name.start()]
    # Everything older than GCC 5 is counted from r0, so r1 to r4 are seldom meant as names.
    is_unlikely = major in range(1, 5) or (major == 0 and count < 1000)
    if is_unlikely or count <= LAST_REGISTER or (count < 1000 and before.endswith("[")):
        has_cue = NAME_CUE_BEFORE.search(before) or CUE_AFTER.match(text, name.end())
        return not has_cue or bool(REGISTERS_AFTER.match(text, name.end()))
    return bool(
        OPERAND_BEFORE.search(before)
        or INSIDE_WORD.search(before)
        or OPERAND_AFTER.match(text, name.end())
    )


def _numbered(text: str, start: int, end: int) -> Spelling | None:
    digits = text[start:end]
    if len(digits) > 6 or not digits.isdecimal() or int(digits) not in SUBVERSION_NUMBERS:
        return None
    if prefix := SUBVERSION_PREFIX.search(text, max(0, start - 16), start):
        start = prefix.start()
    elif not (len(digits) == 6 and SUBVERSION_SEQUEL.search(text, max(0, start - REACH), start)):
        return None
    before = text[max(0, start - REACH) : start]
    if INSIDE_WORD.search(before) or OTHER_PROJECT.search(before):
        return None
    return Spelling(Revision(svn=int(digits)), start, end)


def _hashed(text: str, start: int, end: int, earlier: list[Spelling]) -> Spelling | None:
    digits = text[start:end]
    if len(digits) >= 6 and (prefix := HASH_PREFIX.search(text, max(0, start - 3), start)):
        return Spelling(Revision(hash=digits), prefix.start(), end)
    if len(digits) < 7 or digits.isdecimal() or digits.startswith(("0000", "ffff", "0b0", "0b1")):
        return None
    if HASH_EDGE.match(text, end) or HASH_EDGE.match(text[start - 1 : start]):
        return None
    before = text[max(0, start - REACH) : start]
    has_cue = (
        HASH_CUE_BEFORE.search(before)
        or CUE_AFTER.match(text, end)
        or (len(digits) == 40 and ANNOUNCED.search(before))
        or any(not e.revision.svn and HASH_SEQUEL.fullmatch(text, e.end, start) for e in earlier)
    )
    if not has_cue or OTHER_PROJECT.search(before):
        return None
    return Spelling(Revision(hash=digits), start, end)
