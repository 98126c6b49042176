"""The verdicts, and what each tells the user to do next."""

import re
from enum import StrEnum

from bugarchive.gcc.crashes import Cause, Crash, CrashKind
from bugarchive.matching.present import ASSUMES_MAINTAINED


class Verdict(StrEnum):
    """How far the archive explains a crash."""

    MATCHES = "matches"
    SAME_PLACE = "same-place"
    NO_MATCH = "no-match"
    TOO_LITTLE_EVIDENCE = "too-little-evidence"
    NOT_A_COMPILER_BUG = "not-a-compiler-bug"
    NO_CRASH_FOUND = "no-crash-found"
    NO_MAIL = "no-mail"


HEADLINES = {
    Verdict.MATCHES: "This is probably a known bug",
    Verdict.SAME_PLACE: "Known bugs crash in the same place, but yours may be another",
    Verdict.NO_MATCH: "No bug in this archive has this crash",
    Verdict.TOO_LITTLE_EVIDENCE: "The log says too little to tell which bug this is",
    Verdict.NOT_A_COMPILER_BUG: "This is probably not a bug in GCC",
    Verdict.NO_CRASH_FOUND: "No compiler crash was found in this text",
    Verdict.NO_MAIL: "This archive has no mail on any bug yet, so nothing could be looked up",
}
CAUSES = {
    Cause.KILLED: (
        "Something outside stopped the build, most often the kernel because memory ran out "
        "(dmesg will say so). Run fewer jobs at once, or add memory or swap."
    ),
    Cause.OUT_OF_MEMORY: (
        "The build ran out of memory. Run fewer jobs at once, raise “ulimit -v”, or use a "
        "64-bit compiler. If a small file needs gigabytes, report it as a memory-hog."
    ),
    Cause.RESOURCE_LIMIT: "The compiler reached a limit on CPU time or file size: see “ulimit -a”.",
    Cause.NOT_REPRODUCIBLE: (
        "GCC ran the same command again and it did not crash the same way. Suspect faulty memory, "
        "overheating or overclocking, and test the machine."
    ),
    Cause.WRONG_CPU: (
        "The compiler met an illegal instruction inside GMP or MPFR, which were built for a newer "
        "CPU than this one. Rebuild them without -march=native, or install generic builds."
    ),
    Cause.LTO_MISMATCH: (
        "Some objects were compiled with -flto by a different build of GCC. Rebuild every object "
        "and static library with one compiler."
    ),
    Cause.OTHER_PROGRAM: "The assembler or the linker crashed. They are part of GNU Binutils.",
    Cause.OTHER_COMPILER: "Clang or another program of LLVM crashed. Report it to that project.",
    Cause.PLUGIN: (
        "A plugin was loaded into the compiler. Try without it: if the crash goes away, tell the "
        "plugin's authors; if it stays, match the new log."
    ),
}
HIDDEN = (
    "“confused by earlier errors” is how a release build of GCC hides a crash that follows an "
    "error in your code. Fix the errors above it and the crash will most likely go. To see "
    "where GCC crashed, add -dH to the command (it then aborts, and may dump core) "
    "and match that output."
)
HOW_TO_GET_MORE = (
    "Compile again with -freport-bug: it checks that the crash repeats and saves a test case.",
    "For a backtrace, add “-wrapper gdb,--args” to the command, type “run” and then “bt”, and "
    "match that output. Names appear only with your distribution's debug symbols for GCC.",
)
HOW_TO_REPORT = (
    "Try the newest release of your branch. If that crashes too, compile with -freport-bug and "
    "attach the file it names to a report at https://gcc.gnu.org/bugs/, with the output of "
    "“gcc -v”."
)
HOW_TO_TELL = (
    "Many bugs can fail one assertion. Compare your code with each bug's test case, or try a "
    "compiler that has its fix."
)
WHAT_TO_PASTE = (
    "Paste the compiler's output with its “internal compiler error” line, the lines above it and "
    "any backtrace below it. GCC writes these to standard error, so capture them with 2>&1."
)
ASSUMES_OLD = (
    "No version of GCC was given, and the log names none or several. The crash names a .c file, "
    "so a release before GCC 12 is assumed. Give yours: it tells like bugs apart, and whether you "
    "have the fix."
)
IS_CUT = (
    "The text lacks GCC's own “internal compiler error” line with its file and line, so no bug "
    "can be singled out. Paste the whole report, from “In function” to “Please submit”."
)
HOW_TO_FILL = "Add mail with “bugarchive ingest” or “bugarchive sync”, or ask a site with --server."
SYSTEM_HEADER = re.compile(r"[/\\]include[/\\]")


def advice_for(
    verdict: Verdict, crash: Crash, *, has_version: bool, is_cut: bool
) -> tuple[str, ...]:
    cause = (CAUSES[crash.cause],) if crash.cause else ()
    is_old = (crash.file or "").endswith(".c")
    assumed = () if has_version else (ASSUMES_OLD if is_old else ASSUMES_MAINTAINED,)
    match verdict:
        case Verdict.NO_MAIL:
            return (HOW_TO_FILL,)
        case Verdict.MATCHES:
            return (*assumed, *cause)
        case Verdict.SAME_PLACE if is_cut:
            return (IS_CUT, *assumed)
        case Verdict.TOO_LITTLE_EVIDENCE if is_cut:
            return (IS_CUT,)
        case Verdict.TOO_LITTLE_EVIDENCE if crash.kind is CrashKind.HIDDEN:
            return (HIDDEN,)
        case Verdict.TOO_LITTLE_EVIDENCE:
            return HOW_TO_GET_MORE
        case Verdict.NO_MATCH:
            return (HOW_TO_REPORT,)
        case Verdict.SAME_PLACE:
            return (*assumed, HOW_TO_TELL)
    return cause


def leads_of(crash: Crash) -> tuple[str, ...]:
    """What a crash with no site still tells."""
    leads = []
    if crash.pass_name:
        leads.append(f"It happened in the pass {crash.pass_name}.")
    if crash.source and SYSTEM_HEADER.search(crash.source):
        leads.append(f"It happened in a system header, at {crash.source}.")
    if crash.compiling:
        leads.append(f"GCC was compiling {crash.compiling}.")
    if crash.earlier_error:
        leads.append(f"The error before it: {crash.earlier_error}")
    return tuple(leads)
