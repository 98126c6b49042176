"""How alike two crashes are. What most rivals share counts for little, what is rare for much."""

from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from math import log
from typing import NamedTuple

from bugarchive.fold.crashes import FILE_SITE, TEXT_SITE, function_at
from bugarchive.gcc.crashes import CrashKind, architectures_in, file_stem, unqualified
from bugarchive.gcc.crashes.context import BAD_INSN
from bugarchive.matching.candidates import Candidate, renamed_sites
from bugarchive.matching.crash_query import CrashQuery, Evidence


class Detail(NamedTuple):
    """A part of a crash that two reports may share, and what that is worth."""

    by_chance: float
    """How often two different bugs at one site share it, until the rivals say otherwise."""
    conflict: float
    """The weight of a different value."""
    words: str
    singles_out: bool = True


DETAILS = {
    "wording": Detail(0.3, -1.5, "the same message"),
    "error_wording": Detail(0.1, -3.0, "the same error before it: {row.error}"),
    "insn": Detail(0.04, -1.5, "the same kind of instruction, {row.insn}"),
    "pass_name": Detail(0.4, -1.5, "in the same pass, {row.pass_name}", singles_out=False),
    "source": Detail(0.01, 0.0, "at the same position in the compiled code, {row.source}"),
    "compiling": Detail(0.02, 0.0, "while compiling the same function, {row.compiling}"),
}
# The rivals' own share of a value outweighs `by_chance` once there are more of them than this.
PRIOR_RIVALS = 3
TELLING = 1.0
OTHER_DEATH = -1.5
AFTER_AN_ERROR = -0.7
FRAMES_COMPARED = 10
FRAME_BY_CHANCE = 0.3
FRAME_DECAY = 0.75
FRONT_END_COMPONENTS = frozenset({"c", "c++", "fortran", "ada", "d", "go", "rust", "modula2"})
C_FAMILY = frozenset({"c", "c++"})


class Likeness:
    """Compares each of `candidates` with the question's crash, the others being its rivals."""

    def __init__(self, question: CrashQuery, candidates: Sequence[Candidate]) -> None:
        self.question = question
        self.crash = question.crash
        self.function = function_at(self.crash.site)
        self.callers = self._callers(self.crash.frames)
        self.renamed = renamed_sites(self.function)
        self.details = {name: value for name in DETAILS if (value := getattr(self.crash, name))}
        rivals = list({row.key: row for row in candidates if row.site == self.crash.site}.values())
        self.values = {name: Counter(getattr(row, name) for row in rivals) for name in self.details}
        traces = [set(self._callers(row.frames)) for row in rivals if row.frames and self.callers]
        self.trace_count = len(traces)
        self.traces_with = Counter(name for trace in traces for name in trace)

    def evidence(self, row: Candidate) -> Iterator[Evidence]:
        yield self._place(row)
        yield from self._details(row)
        if self.callers and row.frames:
            yield self._frames(row)
        yield from self._setting(row)

    def _place(self, row: Candidate) -> Evidence:
        site = self.function
        if not site:
            return Evidence(0)
        if row.site == self.crash.site:
            files = {file_stem(self.crash.file), file_stem(row.file)} - {None}
            if len(files) == 2:
                return Evidence(-1.5, f"crashes in {site} too, but in {row.file}")
            is_function = not site.startswith((FILE_SITE, TEXT_SITE))
            return Evidence(0, f"crashes in {site} too" if is_function else "")
        if function_at(row.site) != site:
            return self._place_nearby(row)
        if site in (row.site, self.crash.site):
            return Evidence(-1.0, f"crashes in one of the functions named {site}")
        return Evidence(-4.0)

    def _place_nearby(self, row: Candidate) -> Evidence:
        site = self.function
        if row.frames and unqualified(row.frames[0]) == site and row.kind == CrashKind.OTHER:
            # Where a checking build explains the failure, a release build may only assert.
            return Evidence(0, f"crashes in {site} too, saying “{row.message[:80]}”")
        if row.site in self.renamed:
            return Evidence(-2.0, f"crashes in {row.site}, perhaps {site} by another name")
        # Which frame a signal arrives in depends on what that build of GCC inlined.
        elsewhere = -1.0 if row.kind == self.crash.kind == CrashKind.SIGNAL else -2.5
        if row.site in self.callers[:3]:
            # A summary often names the first function of the backtrace that means something.
            weight = -1.0 if self.question.is_checkpoint and not row.frames else elsewhere
            return Evidence(
                weight, f"crashes in {row.site}, which is near the top of the backtrace"
            )
        if (row.site or "").startswith(FILE_SITE):
            return Evidence(-2.0, f"crashes in the same file, {row.file}")
        if site in map(unqualified, row.frames[:4]):
            return Evidence(elsewhere, f"has {site} near the top of its backtrace")
        return Evidence(-4.0)

    def _details(self, row: Candidate) -> Iterator[Evidence]:
        for name, ours in self.details.items():
            theirs, detail = getattr(row, name), DETAILS[name]
            if theirs is None or (name == "error_wording" and row.error is None):
                continue
            if ours != theirs and not (name == "error_wording" and _overlap(ours, theirs)):
                yield Evidence(detail.conflict)
                continue
            counts = self.values[name]
            weight = _rarity(counts[ours], counts.total() - counts[None], detail.by_chance)
            if name == "wording":
                yield self._same_wording(row, weight)
            else:
                reason = detail.words.format(row=row)
                # "unable to coalesce ssa_names" is said before every crash of its site.
                is_news = name != "error_wording" or not BAD_INSN.match(self.crash.error or "")
                yield Evidence(weight, reason, detail.singles_out and is_news and weight >= TELLING)
        # An assertion that fails is another way to die than a segfault or a tree check.
        is_told = row.comment or row.wording or row.line
        if is_told and (row.wording is None) != (self.crash.wording is None):
            yield Evidence(OTHER_DEATH)

    def _same_wording(self, row: Candidate, weight: float) -> Evidence:
        if self.crash.kind in (CrashKind.SIGNAL, CrashKind.VERIFIER):
            is_news = self.crash.kind == CrashKind.SIGNAL
            return Evidence(0, f"also dies of “{self.crash.message}”" if is_news else "")
        if self.crash.kind == CrashKind.CHECK:
            return Evidence(weight, "the same check fails on the same codes", weight >= TELLING)
        if "'" in _plain(row.message) and _plain(row.message) == _plain(self.crash.message):
            return Evidence(1.0, "the same message, even in what it quotes", singles_out=True)
        return Evidence(0, DETAILS["wording"].words)

    def _frames(self, row: Candidate) -> Evidence:
        theirs = self._callers(row.frames)
        blocks = SequenceMatcher(None, self.callers, theirs, autojunk=False).get_matching_blocks()
        shared = {index for start, _, size in blocks for index in range(start, start + size)}
        weight = 0.0
        for index, name in enumerate(self.callers[: max(len(theirs), 1)]):
            rarity = _rarity(self.traces_with[name], self.trace_count, FRAME_BY_CHANCE)
            weight += FRAME_DECAY**index * (rarity if index in shared else -0.7)
        names = [self.callers[index] for index in sorted(shared)]
        if not names or (weight <= 0 and 0 not in shared):
            return Evidence(weight)
        listed = ", ".join(names[:3]) + (f" and {len(names) - 3} more" if len(names) > 3 else "")
        return Evidence(weight, f"the backtraces share {listed}", weight >= TELLING)

    def _setting(self, row: Candidate) -> Iterator[Evidence]:
        ours = self.crash.front_end
        theirs = row.front_end or (row.component if row.component in FRONT_END_COMPONENTS else None)
        if ours and theirs and ours != theirs and "lto" not in (ours, theirs):
            # Only a bug in a front end is tied to its language.
            is_tied = row.component in FRONT_END_COMPONENTS
            yield Evidence(-0.8 if {ours, theirs} == C_FAMILY else -1.5)
            yield Evidence(-1.5 * is_tied, f"but it is a bug in {theirs}" if is_tied else "")
        # A release compiler hides a crash that follows an error.
        is_recovery = row.follows_error or "error-recovery" in row.keywords
        if is_recovery and not self.crash.follows_error:
            yield Evidence(AFTER_AN_ERROR)
        if row.resolution in ("INVALID", "WORKSFORME", "MOVED"):
            yield Evidence(-0.7)
        yield from self._target(row)

    def _target(self, row: Candidate) -> Iterator[Evidence]:
        if not self.question.architectures:
            return
        is_specific = row.component == "target"
        theirs = architectures_in(row.target or (row.title if is_specific else ""))
        if shared := theirs & self.question.architectures:
            yield Evidence(1.2 if is_specific else 0.4, f"on the same target, {min(shared)}")
        elif theirs:
            words = f"but it was seen on {', '.join(sorted(theirs))}"
            yield Evidence(-3.0 if is_specific else -0.7, words)

    def _callers(self, frames: Sequence[str]) -> list[str]:
        names = (unqualified(name) for name in frames)
        others = dict.fromkeys(name for name in names if name != self.function)
        return list(others)[:FRAMES_COMPARED]


def _rarity(sharing: int, known: int, by_chance: float) -> float:
    """Minus the log of the share of rivals that have a value, the bug itself left out."""
    return -log(
        (max(sharing - 1, 0) + PRIOR_RIVALS * by_chance) / (max(known - 1, 0) + PRIOR_RIVALS)
    )


def _overlap(ours: str, theirs: str) -> bool:
    """A summary or a wrapped line may hold only the start of an error."""
    shorter, longer = sorted((ours, theirs), key=len)
    return len(shorter) >= 20 and longer.startswith(shorter)


def _plain(message: str) -> str:
    return message.replace("‘", "'").replace("’", "'")
