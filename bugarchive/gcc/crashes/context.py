"""What the lines before an ICE add: the pass, the identifying error, the code being compiled."""

import re
from dataclasses import replace
from functools import cache

from bugarchive.gcc.crashes.crash import Crash, CrashKind
from bugarchive.gcc.crashes.excerpt import LogExcerpt
from bugarchive.gcc.crashes.translations import ENGLISH, Language

LONGEST_ERROR = 200
PASS = re.compile(r"during\s+(?:GIMPLE|RTL|IPA)\s+pass:\s+(\*?[\w-]{1,40})")
# Im Durchlauf GIMPLE: vect          under RTL-passet: expand
FOREIGN_PASS = re.compile(r"(?:GIMPLE|RTL|IPA)(?:[ -]\w{2,12})? ?[:：] ?(\*?[a-z][\w-]{0,40})")
BAD_INSN = re.compile(
    r"""unrecognizable[ ]insn | insn[ ]does[ ]not[ ]satisfy[ ]its[ ]constraints
      | could[ ]not[ ]split[ ]insn | unable[ ]to[ ]generate[ ]reloads
      | unable[ ]to[ ]find[ ]a[ ]register[ ]to[ ]spill (?:[ ]in[ ]class[ ]\W?\w+\W?)?
      | unable[ ]to[ ]coalesce[ ]ssa_names""",
    re.VERBOSE | re.IGNORECASE,
)
# (insn 7 6 8 2 (set (reg:V4SI 86) (vec_select:V4SI ...) 85 {*movsi_internal}
INSN_START = re.compile(r"\((?:jump_|call_|debug_)?insn[ :/]")
INSN_PATTERN_NAME = re.compile(r"\d \{(\*?\w{1,60})\}")
RTL_OPERATOR = re.compile(r"\(([a-z_]{2,30})(?:/\w)*:([A-Z]\w{0,11})")
RTL_OPERAND = re.compile(r"(?:sub)?reg|mem|scratch|insn|const\w*|\w+_(?:ref|list)")
COMPILING = re.compile(
    r"In (?:(?:static |member |copy |lambda )*(?:function|constructor|destructor)"
    r"|instantiation of) [`'‘](.{1,300}?)['’](?::|,|$)"
)
# src/mesh.cpp:824:46:          C:\src\mesh.cpp:824:
POSITION = re.compile(
    r"((?:\b[A-Za-z]:)?[^\s:'\"(]{1,300})[:：](\d{1,7})(?:[:：.]\d{1,5})?[:：]\s*$"
)
PROGRAM = re.compile(r"\b(cc1plus|cc1obj|cc1gm2|cc1|f951|lto1|go1|d21|crab1|rust1|gnat1|jc1)\b")
FRONT_ENDS_BY_PROGRAM = {
    "cc1": "c", "cc1plus": "c++", "cc1obj": "objc", "cc1gm2": "modula2", "f951": "fortran",
    "lto1": "lto", "go1": "go", "d21": "d", "crab1": "rust", "rust1": "rust", "gnat1": "ada",
    "jc1": "java",
}  # fmt: skip
SUFFIXES_BY_FRONT_END = {
    "c": "c i",
    "c++": "C cc cp cpp cxx c++ ii hpp hh hxx tcc cppm ixx",
    "fortran": "f for f90 f95 f03 f08 F F90 F95 F03 F08",
    "ada": "adb ads", "d": "d", "go": "go", "rust": "rs", "objc": "m", "modula2": "mod",
    "java": "java",
}  # fmt: skip
FRONT_ENDS_BY_SUFFIX = {
    s: name for name, all_ in SUFFIXES_BY_FRONT_END.items() for s in all_.split()
}


def add_context(crash: Crash, excerpt: LogExcerpt, language: Language) -> Crash:
    source = _source(excerpt)
    lines = _same_function(excerpt.before, language)
    identifying = _identifying_error(crash, lines, source, language)
    return replace(
        crash,
        pass_name=_pass_name(excerpt, language),
        error=crash.error or identifying,
        insn=_insn(lines + excerpt.after if crash.error else lines)
        if BAD_INSN.match(crash.error or identifying or "")
        else None,
        earlier_error=None if identifying else _earlier_error(excerpt.before, source, language),
        front_end=crash.front_end or _front_end(excerpt, source),
        source=source,
        compiling=_compiling(lines, language),
    )


def front_end_of(source: str | None) -> str | None:
    path = (source or "").rpartition(":")[0]
    return "c++" if "/c++/" in path else FRONT_ENDS_BY_SUFFIX.get(path.rpartition(".")[2])


def _source(excerpt: LogExcerpt) -> str | None:
    # gfortran gives the position on a line of its own, above an excerpt of the source.
    lines = [excerpt.lead] if excerpt.lead.strip() else excerpt.before[:-8:-1]
    for line in lines:
        if found := POSITION.search(line.rstrip().rpartition(" ")[2][-320:]):
            return f"{found[1]}:{found[2]}"
    return None


def _front_end(excerpt: LogExcerpt, source: str | None) -> str | None:
    program = PROGRAM.search(f"{excerpt.lead[-40:] if not source else ''} {excerpt.rest[:100]}")
    return FRONT_ENDS_BY_PROGRAM[program[1]] if program else front_end_of(source)


def _pass_name(excerpt: LogExcerpt, language: Language) -> str | None:
    text = "\n".join([*excerpt.before, excerpt.lead])
    names = PASS.findall(text) or ([] if language is ENGLISH else FOREIGN_PASS.findall(text))
    return names[-1].lstrip("*") if names else None


def _same_function(before: list[str], language: Language) -> list[str]:
    """The lines from the last "In function" on."""
    for index in range(len(before) - 1, -1, -1):
        if _compiling(before[index : index + 1], language):
            return before[index:]
    return before


def _compiling(lines: list[str], language: Language) -> str | None:
    line = lines[0][-1000:] if lines else ""
    if language is not ENGLISH:
        line = language.to_english(line.partition(": ")[2])
    found = COMPILING.search(line) if "In " in line else None
    return found[1] if found else None


def _identifying_error(
    crash: Crash, lines: list[str], source: str | None, language: Language
) -> str | None:
    errors = _errors(lines, language)
    if crash.kind is CrashKind.VERIFIER or (crash.function or "").startswith("verify_"):
        # The first complaint is the cause. Another job's error names another file.
        own = [text for lead, text in errors if _names_file(lead, source)]
        return next(iter(own or [text for _, text in errors[-1:]]), None)
    if crash.kind in (CrashKind.ASSERTION, CrashKind.OTHER):
        texts = [text for _, text in errors] + [" ".join(" ".join(lines[-60:]).split())]
        found = next(filter(None, map(BAD_INSN.search, texts)), None)
        return found[0].lower() if found and "class" not in found[0] else found and found[0]
    return None


def _earlier_error(before: list[str], source: str | None, language: Language) -> str | None:
    own = [text for lead, text in _errors(before[-30:], language) if _names_file(lead, source)]
    return own[-1] if own else None


def _names_file(lead: str, source: str | None) -> bool:
    return source is not None and source.rpartition(":")[0] + ":" in lead


def _errors(lines: list[str], language: Language) -> list[tuple[str, str]]:
    """Each error's text, with what stands before it on its line."""
    errors = []
    for index, line in enumerate(lines):
        for found in _error_word(language).finditer(line):
            text = line[found.end() :][:LONGEST_ERROR].strip()
            following = "".join(lines[index + 1 : index + 2])
            if _is_wrapped(line, following) or not text:
                text = f"{text} {following[:LONGEST_ERROR]}".strip()
            errors.append(
                (line[: found.start() + 1][-320:], language.to_english(text).rstrip(": "))
            )
            if len(errors) >= 50:
                return errors
    return errors


def _is_wrapped(line: str, following: str) -> bool:
    """Whether Bugzilla's 80 columns pushed the start of `following` off the end of `line`."""
    words = following.split()
    is_prose = bool(words) and following[0].islower() and not {":", "=", ";"} & set(following)
    return is_prose and len(line) <= 80 < len(line) + len(words[0]) + 2


@cache
def _error_word(language: Language) -> re.Pattern[str]:
    return re.compile(rf"(?:^|[:：] ?)(?:error|Error|{language.error or 'error'}) ?[:：]")


def _insn(lines: list[str]) -> str | None:
    text = " ".join(lines)
    start = INSN_START.search(text)
    if not start:
        return None
    rtl = text[start.end() : start.end() + 1500]
    if name := INSN_PATTERN_NAME.search(rtl):
        return name[1]
    operators = RTL_OPERATOR.findall(rtl)
    for code, mode in operators:
        if not RTL_OPERAND.fullmatch(code):
            return f"{code}:{mode}"
    return f"set:{operators[0][1]}" if operators else None
