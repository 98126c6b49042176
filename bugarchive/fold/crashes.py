"""The crashes that one bug's summary and comments show, with the keys that they are matched by."""

import re
from dataclasses import dataclass, replace
from hashlib import blake2b

from bugarchive.bugmail.notification import Field
from bugarchive.fold.timeline import Timeline
from bugarchive.gcc.crashes import (
    Crash,
    CrashKind,
    add_crash,
    compiler_in,
    crash_in_summary,
    file_stem,
    find_crashes,
    is_checkpoint,
    is_compilers_wording,
    masked,
    owner_of,
    place_of,
    unqualified,
    wording_of,
)

MOST_CRASHES_OF_A_BUG = 20
FINGERPRINT_FRAMES = 4
FILE_SITE = "file:"
TEXT_SITE = "text:"
# "execute@tree-vrp": a name that many functions share, with the file or class that has this one.
OWNER_MARK = "@"
COMPILER_COMPONENTS = frozenset(
    {"analyzer", "c", "c++", "debug", "fortran", "ipa", "lto", "middle-end", "preprocessor"}
    | {"rtl-optimization", "tree-optimization"}
)
# Names that reporters give to a reduced test case say nothing of where the code came from.
SCRATCH_NAME = re.compile(
    r"(?:.{0,3}|(?:test|bug|ice|crash|repro|reduced|small|source|example|main|conftest|foo|"
    r"input|file|prog|mutant|tmp|pr\d|cc\w{6}$|<).*)",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class CrashFact:
    """One row of the Crash table, which explains the fields."""

    comment: str
    message: str
    function: str | None
    file: str | None
    line: int | None
    pass_name: str | None
    frames: tuple[str, ...]
    error: str | None
    kind: str
    site: str | None
    caller: str | None
    wording: str | None
    error_wording: str | None
    insn: str | None
    fingerprint: str | None
    front_end: str | None
    source: str | None
    compiling: str | None
    follows_error: bool
    version: str | None


def fold_crashes(timeline: Timeline) -> tuple[CrashFact, ...]:
    crashes: list[Crash] = []
    origins: list[tuple[str, str | None]] = []
    for comment in timeline.comments:
        text = comment.own_text()
        for crash in find_crashes(text):
            if len(crashes) < MOST_CRASHES_OF_A_BUG:
                add_crash(crashes, crash)
            if len(crashes) > len(origins):
                origins.append((comment.anchor, compiler_in(text).version))
    named = _named_in_summary(timeline)
    if named and not _absorb(crashes, named):
        crashes.append(named)
        origins.append(("", None))
    return tuple(crash_fact(crash, *origin) for crash, origin in zip(crashes, origins, strict=True))


def crash_fact(crash: Crash, comment: str = "", version: str | None = None) -> CrashFact:
    site, is_hidden = _site(crash), crash.kind is CrashKind.HIDDEN
    callers = [name for name in map(unqualified, crash.frames) if name != function_at(site)]
    return CrashFact(
        comment=comment,
        message=crash.message,
        function=crash.function,
        file=crash.file,
        line=crash.line,
        pass_name=crash.pass_name,
        frames=crash.frames,
        error=crash.error,
        kind=crash.kind.value,
        site=site,
        caller=callers[0] if callers and site else None,
        wording=wording_of(crash),
        # A release build hides the crash after a verifier's error as it does after any other.
        error_wording=masked(crash.earlier_error if is_hidden else crash.error),
        insn=crash.insn,
        fingerprint=_fingerprint(crash, site, callers),
        front_end=crash.front_end,
        source=_telling_source(crash.source),
        compiling=_telling_name(crash.compiling),
        follows_error=crash.earlier_error is not None,
        version=version,
    )


def function_at(site: str | None) -> str:
    """The name that a site has in a backtrace."""
    return (site or "").partition(OWNER_MARK)[0]


def _named_in_summary(timeline: Timeline) -> Crash | None:
    keywords = timeline.state.get(Field.KEYWORDS, "")
    is_of_compiler = "ice-" in keywords or (
        timeline.state.get(Field.COMPONENT) in COMPILER_COMPONENTS and "wrong-code" not in keywords
    )
    return crash_in_summary(timeline.state.get(Field.SUMMARY, ""), is_of_compiler=is_of_compiler)


def _absorb(crashes: list[Crash], named: Crash) -> bool:
    """Whether a comment shows the crash that the summary names. It gains what it lacked."""
    place = place_of(named)
    for index, crash in enumerate(crashes):
        same_words = wording_of(named) is not None and wording_of(named) == wording_of(crash)
        if place is None and named.file:
            is_same = file_stem(named.file) == file_stem(crash.file)
        elif place is None:
            is_same = same_words or (named.error is not None and named.error == crash.error)
        else:
            is_same = place in (place_of(crash), *map(unqualified, crash.frames[:3]))
        if place and same_words and place_of(crash) is None:
            crashes[index] = replace(crash, function=named.function, file=named.file)
            return True
        if is_same:
            error, pass_name = crash.error or named.error, crash.pass_name or named.pass_name
            crashes[index] = replace(crash, error=error, pass_name=pass_name)
            return True
    return False


def _site(crash: Crash) -> str | None:
    if crash.kind in (CrashKind.HIDDEN, CrashKind.ENVIRONMENT):
        return None
    if place_of(replace(crash, frames=())):
        return _function_site(crash)
    if crash.file:
        return f"{FILE_SITE}{file_stem(crash.file)}"
    # A stripped compiler prints no frames, so its words must find the reports that have them.
    is_worded = crash.kind is not CrashKind.SIGNAL and is_compilers_wording(crash.message)
    if is_worded and (wording := wording_of(crash)):
        return f"{TEXT_SITE}{wording}"
    return _function_site(crash)


def _function_site(crash: Crash) -> str | None:
    place, owner = place_of(crash), owner_of(crash)
    return f"{place}{OWNER_MARK}{owner}" if owner else place


def _fingerprint(crash: Crash, site: str | None, callers: list[str]) -> str | None:
    """Equal for crashes that agree in more than their site; None where no more is known."""
    if is_checkpoint(crash) and (crash.kind is CrashKind.VERIFIER or crash.insn):
        # The frames are the checker's own, the same whatever went wrong.
        detail = [crash.insn or crash.pass_name] if crash.error else []
    else:
        detail = list(callers[:FINGERPRINT_FRAMES]) if len(callers) >= 2 else []
    if site is None or not any(detail):
        return None
    parts = (site, wording_of(crash), masked(crash.error), *detail)
    return blake2b(repr(parts).encode(), digest_size=8).hexdigest()


def _telling_source(source: str | None) -> str | None:
    """ "stl_algo.h:1234", without the folders that differ from one machine to the next."""
    position = re.split(r"[/\\]", source or "")[-1]
    name = position.rpartition(":")[0].partition(".")[0]
    return None if SCRATCH_NAME.fullmatch(name) else position


def _telling_name(compiling: str | None) -> str | None:
    name = (compiling or "").partition("(")[0].rpartition(" ")[2]
    return None if SCRATCH_NAME.fullmatch(name) else name
