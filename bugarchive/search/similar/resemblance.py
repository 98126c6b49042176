"""How much one report resembles another, and in what."""

from collections.abc import Callable, Iterable, Set
from dataclasses import dataclass
from functools import lru_cache
from math import exp, log, sqrt

from bugarchive.search.engines.interface import Reader
from bugarchive.search.similar.traits import AnyTraits, is_flag, is_whole

# What each measure of a `Resemblance` counts for. `python -m benchmarks.similar tune` fits them,
# but gives summaries less than here: bugs that name one another often copy text, and drafts do not.
WEIGHTS = {
    "summary": 0.3,
    "topic": 0.4,
    "text": 1.0,
    "code": 0.2,
    "diagnostic": 0.2,
    "crash": 0.5,
    "culprit": 0.3,
    "component": 0.05,
    "keywords": 0.05,
    "target": 0.05,
    "age": 0.1,
}
# These agree by chance between thousands of bugs. They order similar bugs, and make none similar.
CIRCUMSTANCES = ("component", "keywords", "target", "age")
# An archive counts as this much larger, or in a new one no word would be rare.
BUGS_UNSEEN = 200
YEARS_OF_A_GENERATION = 3
CODE_LINES_OF_A_TEST = 4
# Added to each report's length, or a one-line bug would resemble whatever has its rarest word.
TERMS_OF_ANY_REPORT = 30
TERMS_NAMED = 5
MOST_TERMS_KEPT = 50_000


class _Remembered(dict[str, float]):
    """A function's values by term. Looking one up calls no Python, as it would with `cache`."""

    def __init__(self, work_out: Callable[[str], float]) -> None:
        self._work_out = work_out

    def __missing__(self, term: str) -> float:
        if len(self) > MOST_TERMS_KEPT:
            self.clear()
        value = self[term] = self._work_out(term)
        return value


class Rarity:
    """How many of the archive's bugs have a term, and so how much it tells to share it."""

    def __init__(self, reader: Reader) -> None:
        self.bugs = reader.size() + BUGS_UNSEEN
        counts = _Remembered(lambda term: sum(reader.frequency(f, term) for f in fields_of(term)))
        squares = _Remembered(lambda term: log(1 + self.bugs / (1 + counts[term])) ** 2)
        self.count, self._square = counts.__getitem__, squares.__getitem__

    def mass(self, terms: Iterable[str]) -> float:
        """The squared length of the terms as a vector."""
        return sum(map(self._square, terms))

    def rarest(self, terms: Iterable[str]) -> list[str]:
        return sorted(sorted(terms), key=self.count)


@lru_cache(maxsize=1)
def rarity_in(reader: Reader) -> Rarity:
    """A reader shows one state of the index, and serves many requests."""
    return Rarity(reader)


def fields_of(term: str) -> tuple[str, str]:
    """Where the index has a term of a summary, and of a comment."""
    return ("summary_wholes", "text_wholes") if is_whole(term) else ("summary", "text")


@dataclass(frozen=True, slots=True)
class Resemblance:
    """One report against another: for each name in WEIGHTS a measure, from 0 to 1."""

    measures: dict[str, float]

    @property
    def score(self) -> float:
        return sum(WEIGHTS[name] * measure for name, measure in self.measures.items())

    @property
    def substance(self) -> float:
        """The score without the circumstances."""
        return self.score - sum(WEIGHTS[name] * self.measures[name] for name in CIRCUMSTANCES)


class Yardstick:
    """Holds other reports against one."""

    def __init__(self, own: AnyTraits, rarity: Rarity) -> None:
        self._own, self._rarity = own, rarity
        self._summary_mass = rarity.mass(own.summary_terms) or 1
        self._text_mass = rarity.mass(own.terms) or 1

    def measures(self, other: AnyTraits) -> dict[str, float]:
        """All but `crash` and `culprit`, which the archive knows and the text does not."""
        own = self._own
        return {
            **self._of_words(other),
            "code": min(len(self._code(other)) / CODE_LINES_OF_A_TEST, 1),
            "diagnostic": float(bool(self._diagnostics(other))),
            "component": float(bool(own.component) and own.component == other.component),
            "keywords": _overlap(set(own.keywords), set(other.keywords)),
            "target": float(bool(own.architectures & other.architectures)),
            "age": _nearness(own.year, other.year),
        }

    def reasons(self, other: AnyTraits) -> list[str]:
        """What the two texts share, the most telling first."""
        own, shared = self._own, self._own.terms & other.terms
        wholes = list(filter(is_whole, shared))
        flags = set(filter(is_flag, wholes))
        # A word that is only a part of a shared flag or name is not named again.
        parts = set("_".join(wholes).replace("-", "_").split("_"))
        in_summary = (own.summary_terms & other.summary_terms) - flags
        rare = {term for term in shared - flags - in_summary if self._is_rare(term)}
        reasons = [f"the same {each}" for each in self._diagnostics(other)[:1]]
        for label, terms in (
            ("both summaries have", in_summary),
            ("flags in common:", {flag for flag in flags if self._is_rare(flag)}),
            ("rare words in common:", rare),
        ):
            if named := self._named(terms - parts):
                reasons.append(f"{label} {named}")
        if lines := len(self._code(other)):
            reasons.append(f"{lines} line{'s' * (lines > 1)} of code in common")
        return reasons or [f"words in common: {self._named(shared - parts)}"] * bool(shared)

    def circumstances(self, other: AnyTraits) -> list[str]:
        own = self._own
        reasons = [f"both on {name}" for name in sorted(own.architectures & other.architectures)]
        is_shared = own.component and own.component == other.component
        return [*reasons, f"both in {own.component}"] if is_shared else reasons

    def _of_words(self, other: AnyTraits) -> dict[str, float]:
        own, mass = self._own, self._rarity.mass
        summary_mass = mass(other.summary_terms) or 1
        in_summaries = mass(own.summary_terms & other.summary_terms)
        ours_there = mass(own.summary_terms & other.terms) / self._summary_mass
        theirs_here = mass(other.summary_terms & own.terms) / summary_mass
        # Looking up every word of every candidate would treble the time, so theirs are taken to
        # be as rare as ours.
        sizes = [len(traits.terms) + TERMS_OF_ANY_REPORT for traits in (other, own)]
        text_mass = self._text_mass * sizes[0] / sizes[1]
        return {
            "summary": in_summaries / sqrt(self._summary_mass * summary_mass),
            "topic": (ours_there + theirs_here) / 2,
            "text": min(mass(own.terms & other.terms) / sqrt(self._text_mass * text_mass), 1),
        }

    def _code(self, other: AnyTraits) -> frozenset[str]:
        return self._own.code_lines and self._own.code_lines & other.code_lines

    def _diagnostics(self, other: AnyTraits) -> list[str]:
        return [name for said, name in self._own.diagnostics.items() if said in other.diagnostics]

    def _is_rare(self, term: str) -> bool:
        return self._rarity.count(term) * 50 <= self._rarity.bugs

    def _named(self, terms: Set[str]) -> str:
        named = self._rarity.rarest(terms)
        return ", ".join(map(self._own.spelling, named[:TERMS_NAMED]))


def _overlap(one: set[str], other: set[str]) -> float:
    return len(one & other) / len(one | other) if one else 0


def _nearness(year: float | None, other: float | None) -> float:
    return exp(-abs(year - other) / YEARS_OF_A_GENERATION) if year and other else 0
