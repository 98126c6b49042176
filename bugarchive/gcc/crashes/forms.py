"""Read the crash at one mark, by the form in which it is reported."""

import re
from dataclasses import replace

from bugarchive.gcc.crashes.ada import read_box
from bugarchive.gcc.crashes.backtrace import read_frames, telling_frames
from bugarchive.gcc.crashes.context import BAD_INSN, PROGRAM, add_context
from bugarchive.gcc.crashes.crash import Cause, Crash, CrashKind
from bugarchive.gcc.crashes.excerpt import LogExcerpt
from bugarchive.gcc.crashes.marks import CrashForm, CrashMark
from bugarchive.gcc.crashes.messages import (
    REENTERED,
    SIGNAL,
    read_free_text,
    read_known_form,
    signal_crash,
)
from bugarchive.gcc.crashes.translations import ENGLISH, Language, signal_in_english

UNDESCRIBED = "internal compiler error"
# A position or the name of one of GCC's programs: "view.cc:3:9: ", "f951: ", "g++-13: ".
DIAGNOSTIC_LEAD = re.compile(
    r"(?:[:：]\d{1,7}|(?:^|[\s/\\])(?![A-Z])[\w.+-]{0,60}(?:\d|cc|\+\+|plus|fortran|exe|bin))[:：]\s*$"
)
OTHER_COMPILER = re.compile(r"rustc|\.rs:\d|^Unhandled exception")
# Binutils and gdb word their own assertions much as GCC does. These are their source folders.
OTHER_SOURCES = re.compile(r"(?:^|/)(?:gold|gas|bfd|ld|opcodes|binutils|gdb|gdbsupport)/")
# What stands before the phrase when another program says it: Intel's "a.f90(212): error #5633:",
# MSVC's "fatal error C1001:", rustc's bare "error:", a linker's name, an assembler's input.
OTHERS_LEAD = re.compile(
    r"""(?: error[ ](?:\#\d+|C\d{4}) | catastrophic[ ]error | \.\w+\(\d+\)(?::[ ]error)?
          | \b(?:ld(?:\.\w+)?|gold|mold|nvcc|ptxas|cicc|ic[cx]|icp[cx]|ifort|ifx) (?::[ ]error)?
          | (?:\.[sS]|input\}) (?::\d+)? ) : \s* $""",
    re.VERBOSE,
)
OTHERS_FOOTER = re.compile(
    r"go\.dev/issue|golang\.org/issue|including a short program|goroutine \d|thread 'rustc'"
    r"|rust-lang/rust|compilation aborted for|llvm-project/issues"
)
BINUTILS = re.compile(r"program (?:\S{0,80}[/-])?(?:as|ld|collect2)(?:\.exe)?(?:\)|\s|$)")
DEBUGGER_SIGNALS = {
    "SEGV": "Segmentation fault",
    "stop reason = EXC_BAD_ACCESS": "Segmentation fault",
    "ABRT": "Aborted",
    "BUS": "Bus error",
    "FPE": "Floating point exception",
    "ILL": "Illegal instruction",
}
# A debugger shows any program's crash alike; these are found only in the compiler's.
INSIDE_GCC = re.compile(
    r"toplev|execute_one_pass|compile_file|/gcc/(?:cp/|c/|fortran/|tree|gimple|config/)"
    r"|\b(?:cc1|cc1plus|f951|lto1)`"
)


def read_mark(mark: CrashMark, excerpt: LogExcerpt, spelled: str) -> Crash | None:
    """The crash at `mark`, whose own text is `spelled`; None where prose only speaks of one."""
    if mark.form is CrashForm.ADA_BOX:
        boxed = read_box(excerpt)
        return boxed and _with_pass(boxed, excerpt)
    crash = _headline(mark, excerpt, spelled)
    if crash is None:
        return None
    crash = add_context(crash, excerpt, mark.language)
    if crash.kind in (CrashKind.HIDDEN, CrashKind.ENVIRONMENT):
        return crash
    frames = read_frames(excerpt.after)
    cause = crash.cause or _cause(crash, frames, excerpt, mark.language)
    return replace(crash, frames=telling_frames(frames), cause=cause)


def _with_pass(crash: Crash, excerpt: LogExcerpt) -> Crash:
    context = add_context(crash, excerpt, ENGLISH)
    return replace(context, source=crash.source)


def _headline(mark: CrashMark, excerpt: LogExcerpt, spelled: str) -> Crash | None:
    match mark.form:
        case CrashForm.HIDDEN if (
            DIAGNOSTIC_LEAD.search(excerpt.lead[-100:]) or not excerpt.lead.strip()
        ):
            return Crash("confused by earlier errors, bailing out", kind=CrashKind.HIDDEN)
        case CrashForm.OUT_OF_MEMORY if excerpt.lead.rstrip()[-1:] in ("", ":"):
            return Crash("out of memory", kind=CrashKind.ENVIRONMENT, cause=Cause.OUT_OF_MEMORY)
        case CrashForm.REENTERED:
            return Crash(REENTERED)
        case CrashForm.DRIVER:
            return _driver_signal(excerpt, spelled, mark.language)
        case CrashForm.DEBUGGER if INSIDE_GCC.search("\n".join(excerpt.after)):
            name = DEBUGGER_SIGNALS.get(spelled.rpartition("SIG")[2])
            return signal_crash(name) if name else None
        case CrashForm.BACKTRACE:
            return signal_crash("Segmentation fault")
        case CrashForm.ICE:
            return _ice(excerpt, spelled, mark.language)
    return None


def _ice(excerpt: LogExcerpt, spelled: str, language: Language) -> Crash | None:
    located = bool(DIAGNOSTIC_LEAD.search(excerpt.lead[-100:])) or spelled.endswith("(1)")
    has_colon = (excerpt.rest.strip() or "".join(excerpt.after[:1]))[:1] in (":", "：")
    if not (located or has_colon or excerpt.rest.lstrip()[:3].strip() in ("in", "")):
        return None
    driver = None if language is ENGLISH else _driver_signal(excerpt, "", language)
    crash = driver or read_known_form(excerpt, language)
    # Any text at all may follow the phrase, so the phrase must stand where GCC puts it.
    begins_line = excerpt.lead.strip(" \t`*")[-1:] in ("", "(", ":", "^", "1")
    if not crash and (located or (has_colon and begins_line and "Compiler E" not in spelled)):
        crash = _free_text(excerpt, spelled, language)
    if crash is None or _is_another_programs(crash, excerpt):
        return None
    return crash if located or crash.message != UNDESCRIBED else None


def _is_another_programs(crash: Crash, excerpt: LogExcerpt) -> bool:
    if OTHER_COMPILER.search(crash.message) or OTHER_SOURCES.search(crash.file or ""):
        return True
    below = " ".join([excerpt.rest[:300], *excerpt.after[:6]])
    if "full bug report" in below:
        return False
    is_go = crash.kind is CrashKind.OTHER and ".go:" in excerpt.lead
    others_footer = not crash.line and OTHERS_FOOTER.search(below)
    return bool(is_go or others_footer or OTHERS_LEAD.search(excerpt.lead[-100:]))


def _free_text(excerpt: LogExcerpt, spelled: str, language: Language) -> Crash | None:
    if spelled.lower().endswith("internal error") and not _is_compiler(excerpt):
        return None  # The linker and the debugger say "internal error" too.
    crash = read_free_text(excerpt, language)
    message = crash.message.removesuffix(")") if excerpt.lead.endswith("(") else crash.message
    if bad_insn := BAD_INSN.match(message):
        return replace(crash, message=bad_insn[0], error=bad_insn[0].lower())
    if (language.reentered or REENTERED) in message or REENTERED[1:] in message:
        return replace(crash, message=REENTERED)
    return replace(crash, message=message or UNDESCRIBED)


def _is_compiler(excerpt: LogExcerpt) -> bool:
    follows = " ".join([excerpt.rest, *excerpt.after])
    in_rest = "full bug report" in follows or BAD_INSN.search(follows[:80])
    return bool(in_rest or PROGRAM.search(excerpt.lead))


def _driver_signal(excerpt: LogExcerpt, spelled: str, language: Language) -> Crash | None:
    """ "g++: fatal error: Killed signal terminated program cc1plus", in any language."""
    lead = " ".join([*excerpt.before[-1:], excerpt.lead])
    sentence = " ".join(f"{lead}{spelled}{excerpt.rest[:200]}".split())
    sentence = language.to_english(re.split(r"[:：](?! ?\d) ?", sentence)[-1])
    name = SIGNAL.match(signal_in_english(sentence))
    if name and name["name"]:
        return signal_crash(name["name"])
    # Whatever the signal is called, the driver says "fatal" only of one that came from outside.
    return signal_crash("Killed") if spelled and "fatal error: " in excerpt.lead[-80:] else None


def _cause(
    crash: Crash, frames: list[str], excerpt: LogExcerpt, language: Language
) -> Cause | None:
    after = " ".join(" ".join(excerpt.after[:80]).split())
    if any(
        phrase and phrase in after
        for phrase in (ENGLISH.not_reproducible, language.not_reproducible)
    ):
        return Cause.NOT_REPRODUCIBLE
    if crash.kind is CrashKind.SIGNAL and BINUTILS.search(excerpt.rest[:200]):
        return Cause.OTHER_PROGRAM
    in_library = any(name.startswith(("__gmp", "mpfr_", "mpn_")) for name in frames[:4])
    if crash.message == "Illegal instruction" and in_library:
        return Cause.WRONG_CPU
    if "there are active plugins" in after or any("active plugins" in x for x in excerpt.before):
        return Cause.PLUGIN
    return None
