"""The crash that a bug's summary names, or a line that someone typed."""

import re
from dataclasses import replace

from bugarchive.gcc.crashes.ada import RAISED_AT
from bugarchive.gcc.crashes.context import BAD_INSN, PASS
from bugarchive.gcc.crashes.crash import Crash, CrashKind
from bugarchive.gcc.crashes.excerpt import TERMINAL_CODE
from bugarchive.gcc.crashes.messages import (
    CHECK,
    FUNCTION,
    KNOWN_TEXT,
    ONE_WORD,
    SITE,
    SOURCE_FILE,
    VERIFIER,
    signal_crash,
    site_crash,
)

LONGEST_SUMMARY = 500
CUE = re.compile(
    r"ICE|[Ii]nternal|INTERNAL|\bice\b| at |insn|verify_|check:|_Failure|_Error|spill"
    r"| of kind |canonical type|SSA corr|re-entered|achieved"
)
SAYS_ICE = re.compile(
    r"\bICE(?:s|d|ing)?\b|\bice\b(?!-)|(?i:internal (?:compiler )?(?:error|failure))"
)
CRASHES_IN = re.compile(
    r"\b(?:[Cc]rash(?:es)?|[Ss]eg(?:mentation)? ?fault|SEGV|SIGSEGV|[Aa]ssert(?:ion)?(?: failure)?)"
    r"(?= in [a-z]{1,40}_)"
)
NAMED = r"(?:[A-Za-z_]\w{0,60}(?:::~?|_)\w{1,80}(?:::~?\w{1,60}){0,3})"
WORDLIKE = rf"(?:{ONE_WORD}|decompose|operator ?(?:\[\]|\(\)))"
# ICE (segfault) in determine_visibility          ICE in extract_insn in gcc/recog.c:2311
PLACE = re.compile(
    rf"(?:\b(?:in|at|near|inside|during|through)(?: function)? |ICE:? |[Ee]rror: |\()[`'‘\"]?"
    rf"(?P<function>{NAMED}|{WORDLIKE})(?![\w/*]|\.\w|-\w)(?:\s?\(\))?['’\"]?"
)
POSITION = re.compile(
    rf"(?:\b(?P<function>{FUNCTION})(?:\(\))?['’]?,? )?(?:\(?\b(?:at|in|of) |\()"
    rf"(?P<file>{SOURCE_FILE})\b(?::\s?(?P<line>\d{{1,6}}))?"
)
# Names that a summary takes from the program, not from the compiler.
USERS_NAME = re.compile(
    r"(?:std|boost)::|__|\w+_cast$|static_assert$|thread_local$|co_\w+$|\w+_t$|[^a-z]+$"
)
SEGFAULT = re.compile(r"seg(?:mentation)?[ .-]{0,2}(?:fault|v)|sigsegv", re.IGNORECASE)
ERROR = re.compile(r"(?<!compiler )(?<!nternal )\berror: ([^\"]{1,200}?)(?:\"|\)(?: |$)|$)")
BRACKETED_AFTER_VERIFIER = re.compile(
    r"failed(?:: | \()(?!error)([a-zA-Z][^()]{8,200}?)(?:\)|$| with -)"
)
PASS_IN_PROSE = re.compile(r"(?:GIMPLE|RTL|IPA) pass:? [`'‘\"]?\*?([a-z][\w-]{1,40})")


def crash_in_summary(summary: str, *, is_of_compiler: bool = False) -> Crash | None:
    """None where the summary only says that something crashes: "ICE with auto in a cast".

    "Crash in foo_bar" may as well be a compiled program's, unless the bug `is_of_compiler`.
    """
    if is_of_compiler:
        summary = CRASHES_IN.sub(r"ICE \g<0>", summary[:LONGEST_SUMMARY], count=1)
    if not CUE.search(summary):
        return None
    text = " ".join(TERMINAL_CODE.sub("", summary[:LONGEST_SUMMARY]).split())
    says_ice = SAYS_ICE.search(text)
    crash = _printed(text) or (_paraphrased(text[says_ice.start() :]) if says_ice else None)
    bad_insn = BAD_INSN.search(text)
    if crash is None and bad_insn:
        crash = Crash(bad_insn[0].lower())
    if crash is None:
        return None
    during = PASS.search(text) or PASS_IN_PROSE.search(text)
    error = bad_insn[0].lower() if bad_insn else _verifier_error(crash, text)
    return replace(crash, error=error, pass_name=during[1].lstrip("*") if during else None)


def _printed(text: str) -> Crash | None:
    """The forms that are GCC's own words, whether or not the summary says "ICE"."""
    check = CHECK.search(text)
    if site := SITE.search(text):
        detail = text[check.start() : site.start()].strip() if check else ""
        return site_crash(site["function"], site["file"], int(site["line"]), detail)
    if verifier := VERIFIER.search(text):
        return Crash(f"{verifier[1]} failed", kind=CrashKind.VERIFIER)
    if (known := KNOWN_TEXT.search(text)) and ("():" not in known[0] or SAYS_ICE.search(text)):
        return Crash(known[0].strip())
    if raised := RAISED_AT.search(text):
        return replace(site_crash(None, raised[2], int(raised[3]), raised[1]), front_end="ada")
    if check and check[0].endswith(":"):
        place = PLACE.search(text, check.end())
        if place and place[0].startswith("in "):
            return site_crash(
                place["function"], None, None, text[check.start() : place.start()].strip()
            )
        return Crash(text[check.start() :], kind=CrashKind.CHECK)
    return None


def _paraphrased(text: str) -> Crash | None:
    function, file, line = _place(text)
    if SEGFAULT.search(text):
        return replace(signal_crash("Segmentation fault"), function=function, file=file, line=line)
    return site_crash(function, file, line) if function or line else None


def _place(text: str) -> tuple[str | None, str | None, int | None]:
    places = (found["function"] for found in PLACE.finditer(text))
    function = next((name for name in places if not USERS_NAME.match(name)), None)
    position = POSITION.search(text)
    if position is None or "testsuite" in position["file"] or ".dg/" in position["file"]:
        return function, None, None
    if function is None and re.fullmatch(NAMED, position["function"] or ""):
        function = position["function"]
    site = site_crash(function, position["file"], int(position["line"] or 0) or None)
    return site.function, site.file, site.line


def _verifier_error(crash: Crash, text: str) -> str | None:
    if crash.kind is not CrashKind.VERIFIER:
        return None
    found = ERROR.search(text) or BRACKETED_AFTER_VERIFIER.search(text)
    return found[1].strip() if found else None
