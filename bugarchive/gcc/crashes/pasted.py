"""The crashes in a build log, or in whatever a person pastes or types when asking about one."""

from dataclasses import replace

from bugarchive.gcc.crashes.backtrace import read_frames, telling_frames
from bugarchive.gcc.crashes.crash import Crash
from bugarchive.gcc.crashes.excerpt import plain_lines, strip_prefix
from bugarchive.gcc.crashes.finder import find_crashes
from bugarchive.gcc.crashes.forms import OTHER_COMPILER, OTHERS_FOOTER, OTHERS_LEAD
from bugarchive.gcc.crashes.marks import find_marks
from bugarchive.gcc.crashes.outside import deaths_outside
from bugarchive.gcc.crashes.summary import LONGEST_SUMMARY, crash_in_summary

LONGEST_FRAGMENT = 16_000


def crashes_in_paste(text: str) -> list[Crash]:
    """As `find_crashes`, with what died outside GCC. A fragment will do."""
    return with_deaths(find_crashes(text), deaths_outside(text)) or _in_fragment(text)


def with_deaths(crashes: list[Crash], deaths: list[Crash]) -> list[Crash]:
    """GCC's own reports, and then each other death that they do not tell of already."""
    told = {crash.cause for crash in crashes}
    return crashes + [death for death in deaths if death.cause not in told]


def _in_fragment(text: str) -> list[Crash]:
    """For a short text with no ICE line: "ICE in tsubst_copy", or a backtrace alone."""
    if len(text) > LONGEST_FRAGMENT or _is_another_compilers(text):
        return []
    lines = [strip_prefix(line) for line in plain_lines(text.strip())]
    frames = telling_frames(read_frames(lines))
    typed = crash_in_summary(text) if len(text) <= LONGEST_SUMMARY or frames else None
    if typed:
        return [replace(typed, frames=frames)]
    return [Crash("", frames=frames)] if len(frames) >= 2 else []


def _is_another_compilers(text: str) -> bool:
    leads = (text[max(mark.start - 100, 0) : mark.start].rstrip("*") for mark in find_marks(text))
    is_named = OTHERS_FOOTER.search(text) or OTHER_COMPILER.search(text)
    return bool(is_named) or any(map(OTHERS_LEAD.search, leads))
