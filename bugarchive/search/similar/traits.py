"""What a report is compared by: its summary, its description and a few fields."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from django.utils.functional import cached_property
from msgspec import Struct, msgpack

from bugarchive.archive.models import Bug
from bugarchive.archive.storage.precomputed import precomputed_parts
from bugarchive.archive.storage.threads import packed_threads, unpack_comments
from bugarchive.gcc.crashes import architectures_in
from bugarchive.gcc.failures import BuildFailure, failures_in_comment, plain_mistake
from bugarchive.gcc.markers import find_marker
from bugarchive.gcc.years import year_filed
from bugarchive.search.excerpts import MAX_PACKED_THREAD
from bugarchive.search.tokens import fold, indexed_parts, wholes

# A report makes its point early. What follows is mostly dumps and preprocessed source.
CHARACTERS_READ = 6000
SHORTEST_CODE_LINE = 16
# Each line of `gcc -v` tells of the reporter's installation, and each address of the reporter.
INSTALLATION = re.compile(
    r"""
      \n(?:configured[ ]with:.*(?:\n(?:--|\S*[ ]--).*)*     # Bugzilla wraps this one
        | [ ]*\S*/collect2 \s (?:.|\n(?!\n)){0,4000}? crtn\.o  # and the linker's command
        | collect_\w+=.* | using[ ]built-in[ ]specs.* | reading[ ]specs[ ]from.*
        | thread[ ]model:.* | supported[ ]lto.* | offload_target_.* | ggc[ ]heuristics:.*
        | ignoring[ ](?:nonexistent|duplicate)[ ]directory.* | please[ ](?:submit|include)[ ].* )
    """,
    re.VERBOSE,
)
# https://godbolt.org/z/4hxW    the folders of /home/kit/src/t.c    kit@example.org
WHEREABOUTS = re.compile(r"://\S+|/(?:[\w.+-]{1,80}/)+|@[\w.-]+")
# 42    0x7f3a    r13    g88b504b7a8c5affb    a single letter
NO_WORD = re.compile(r"\d+|0x\w+|r\d+|g?(?=[a-f]*\d)[0-9a-f]{7,}|.|\w{60,}")
# In a large archive their frequency tells as much, but a small one cannot know.
FILLERS = frozenset(
    """
    about after all also an and any are as at be because been before but by can could did do does
    doesn following for from gcc get gets had has have here how however if in into is it its just
    like me more my no not of on one only or other same see seems should since so some such than
    that the their then there these they this to use used using very was we were what when where
    which while why will with would you bug pr http https
    """.split()  # noqa: SIM905
)


@dataclass(frozen=True)
class Traits:
    """A filed bug or a draft, as far as resemblance goes. Each part is read when first asked for.

    `year` is when it was filed, or for a draft the present.
    """

    summary: str
    description: str
    component: str | None = None
    keywords: tuple[str, ...] = ()
    target: str | None = None
    year: float | None = None

    @cached_property
    def summary_terms(self) -> frozenset[str]:
        """Two regressions are not alike for being regressions, so the marker is left out."""
        text, marker = self.summary, find_marker(self.summary)
        return _terms(fold(f"{text[: marker.start]} {text[marker.end :]}" if marker else text))

    @cached_property
    def terms(self) -> frozenset[str]:
        """The words, names and flags of the summary and the description, as the index has them."""
        text = INSTALLATION.sub("\n", fold(f"\n{self.description[:CHARACTERS_READ]}"))
        return self.summary_terms | _terms(WHEREABOUTS.sub(" ", text))

    @cached_property
    def code_lines(self) -> frozenset[str]:
        """The statements and declarations that it shows, without their blanks."""
        lines = (line.rstrip() for line in self.description[:CHARACTERS_READ].split("\n"))
        packed = ("".join(line.split()) for line in lines if line.endswith((";", "{", "}", ")")))
        return frozenset(line for line in packed if len(line) >= SHORTEST_CODE_LINE)

    @cached_property
    def diagnostics(self) -> dict[str, str]:
        """Its warnings and errors, named by their wording, less those that any slip gives."""
        return {
            each.wording: _named(each)
            for each in failures_in_comment(self.description[:CHARACTERS_READ])
            if not plain_mistake(each)
        }

    @cached_property
    def architectures(self) -> frozenset[str]:
        return architectures_in(f"{self.target or ''} {self.summary}")

    def spelling(self, term: str) -> str:
        """One of its terms with the capitals that it was written with: -Wrestrict, NRVO."""
        text, lower = self._text_in_both_cases
        at = lower.find(term)
        while at > 0 and lower[at - 1].isalpha():
            at = lower.find(term, at + 1)
        spelled = text[at : at + len(term)]
        return spelled if spelled.lower() == term else term

    def precomputed(self) -> "PrecomputedTraits":
        spellings = {t: spelled for t in self.terms if (spelled := self.spelling(t)) != t}
        *same_names, _ = PrecomputedTraits.__struct_fields__
        return PrecomputedTraits(
            **{name: getattr(self, name) for name in same_names}, spellings=spellings
        )

    @cached_property
    def _text_in_both_cases(self) -> tuple[str, str]:
        text = f"{self.summary}\n{self.description[:CHARACTERS_READ]}"
        return text, text.lower()


class PrecomputedTraits(Struct, frozen=True, array_like=True):
    """Traits with every part read already, and without their text."""

    component: str | None
    keywords: tuple[str, ...]
    year: float | None
    summary_terms: frozenset[str]
    terms: frozenset[str]
    code_lines: frozenset[str]
    diagnostics: dict[str, str]
    architectures: frozenset[str]
    spellings: dict[str, str]

    def spelling(self, term: str) -> str:
        return self.spellings.get(term, term)


AnyTraits = Traits | PrecomputedTraits

_PRECOMPUTED = msgpack.Decoder(PrecomputedTraits)


def traits_of(bugs: Sequence[Bug]) -> dict[int, AnyTraits]:
    """By the bugs' keys."""
    precomputed = precomputed_parts("traits", [bug.key for bug in bugs], _PRECOMPUTED)
    return {**precomputed, **read_traits([bug for bug in bugs if bug.key not in precomputed])}


def read_traits(bugs: Sequence[Bug]) -> dict[int, Traits]:
    """The same from their threads, and so with their text."""
    packed = dict(packed_threads((bug.key for bug in bugs), MAX_PACKED_THREAD)) if bugs else {}
    return {bug.key: traits_from(bug, packed.get(bug.key, b"")) for bug in bugs}


def traits_from(bug: Bug, packed_thread: bytes) -> Traits:
    """Where the archive lacks a description, the first comment stands in."""
    is_read = 0 < len(packed_thread) <= MAX_PACKED_THREAD
    first = next(unpack_comments(packed_thread), None) if is_read else None
    return Traits(
        bug.title,
        first.own_text() if first else "",
        bug.component,
        tuple(bug.keywords),
        bug.target,
        year_filed(bug.opened, bug.number),
    )


def is_flag(term: str) -> bool:
    return term.startswith("-")


def is_whole(term: str) -> bool:
    """Whether the index has it among the wholes: a flag, an operator or a name with a `_`."""
    return not term.rstrip("+").isalnum() or term == "operator+" or term == "operator++"


def _named(failure: BuildFailure) -> str:
    return f"{failure.kind}, “{failure.wording}”" + (f" [{failure.flag}]" if failure.flag else "")


def _terms(folded: str) -> frozenset[str]:
    words = filter(_is_word, set(indexed_parts(folded).split()))
    return frozenset(words).union([n for n in wholes(folded) if len(n.strip("_0123456789")) > 1])


@lru_cache(maxsize=50_000)
def _is_word(part: str) -> bool:
    return part not in FILLERS and not NO_WORD.fullmatch(part)
