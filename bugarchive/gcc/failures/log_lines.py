"""The lines of a text that tell of failures: found without a regular expression, and made whole."""

import re
from collections.abc import Iterator

# GCC's words for each severity, as its message catalogues have them.
ERROR_WORDS = (
    *("error", "Error", "Fehler", "erreur", "errore", "erro", "fel", "fejl", "fout", "virhe"),
    *("hata", "greška", "σφάλμα", "lỗi", "ошибка", "помилка", "грешка", "错误", "錯誤", "エラー"),
)
WARNING_WORDS = (
    *("warning", "Warning", "Warnung", "attention", "avertissement", "aviso", "varning"),
    *("advarsel", "let op", "varoitus", "предупреждение", "попередження", "警告"),
)
NOTE_WORDS = ("note", "Anmerkung", "nota", "anm", "замечание", "附注", "備考")

# A warning in any language ends in its flag.
WARNING_SIGNS = ("arning: ", " [-W")
# A text with none of these has no failure.
SIGNS = (
    *WARNING_SIGNS,
    *("rror: ", "unimplemented: ", "ld: ", "ld.bfd: ", "ld.exe: "),
    *("undefined reference", "multiple definition", "relocation truncated", "discarded section"),
)
# French puts a blank before the colon, and Chinese has a colon of its own.
TRANSLATED_SIGNS = (
    *(f"{word}:" for word in ERROR_WORDS[2:]),
    *("erreur :", "erreur\u00a0:", "erreur fatale", "错误：", "錯誤："),
)
ASCII_TRANSLATED_SIGNS = tuple(sign for sign in TRANSLATED_SIGNS if sign.isascii())
# Lines that say more about a failure.
COMPANIONS = (
    *("In ", "At global scope", "At top level", "inlined from", "required ", "instantiated from"),
    *("expansion of", "note: ", "/include/c++/", " generated.", "being treated as errors"),
)
# gfortran puts the position and the source above its message.
FORTRAN_LINES_ABOVE = 6
# How far an error's chain and notes stand from it.
REACH_OF_AN_ERROR = 12_000
LONGEST_LINE = 6000

MAIL_WIDTH = 79
# x.c:3:1: warning: ...      inlined from 'void f()      In member function 'int
OPENING = re.compile(
    r"""(?:rror|arning|note):(?:[ ]|$) | :\d+:(?:[ ]|$) | \bIn[ ][a-z] | inlined[ ]from
      | undefined[ ]reference | \bld: | relocation[ ]""",
    re.VERBOSE,
)
OWN_LINE = re.compile(
    r"""[\s$%>\#^{}] | \S+:\d+[:,] | \S+:[ ] | In[ ] | \S+:\(\. | compilation[ ]| ``` | [-=]{3}
      | [A-Z][a-z]*[ ][a-z]""",
    re.VERBOSE,
)
UNFINISHED = re.compile(r"(?:\b(?:from|at|function|of|to|[Ii]nternal|compiler)|error:|warning:)$")
# In a paste that lost its line breaks:  ...[-Wrestrict]t.c:9:3: note: ...
LOST_BREAK = re.compile(
    r"""(?<![\w./+<>-]) (?= [\w./+<>-]{1,200}+ (?::\d+){0,2} :[ ]
        (?:error:|warning:|note:|In[ ]|[ ]{2}required[ ]) ) | (?=[ ]{4}inlined[ ]from[ ])""",
    re.VERBOSE,
)


def has_failure_sign(text: str) -> bool:
    """A quick test that nearly every text without a failure in English fails."""
    return any(map(text.__contains__, SIGNS))


def failure_lines(text: str) -> list[str]:
    """The lines that may tell of a failure, in order. A log may be given in pieces of whole lines.

    It costs a few plain searches of the text, so that a log's other lines cost next to nothing.
    """
    signs = SIGNS + (ASCII_TRANSLATED_SIGNS if text.isascii() else TRANSLATED_SIGNS)
    spans = {span for sign in signs + COMPANIONS for span in _lines_with(sign, text)}
    for start, end in list(spans):
        line = text[start:end]
        if "Error: " in line or "Warning: " in line:
            spans.update(_lines_above(start, text))
        elif ("rror: " in line or "arning: " in line) and end < len(text):
            spans.add(_line_at(end + 1, text))  # The quoted source.
    # The message that belongs to gfortran's position may begin the next piece.
    spans.update(span for span in _lines_above(len(text), text) if text.endswith(":", *span))
    return [_shortened(text[start:end]) for start, end in sorted(spans)]


def around_errors(text: str) -> str:
    """Only the stretches that may tell of a failure other than a warning."""
    kept, done = [], 0
    signs = (sign for sign in SIGNS + TRANSLATED_SIGNS if sign not in WARNING_SIGNS)
    for start, end in sorted(span for sign in signs for span in _lines_with(sign, text)):
        first = max(_line_at(max(start - REACH_OF_AN_ERROR, 0), text)[0], done)
        done = max(_line_at(min(end + REACH_OF_AN_ERROR, len(text)), text)[1], done)
        kept.append(text[first:done].strip("\n"))
    return "\n".join(filter(None, kept))


def unwrapped(text: str) -> str:
    """A comment with the diagnostics that Bugzilla wrapped, or a paste ran together, one a line."""
    lines: list[str] = []
    above, is_open = "", False
    for line in text.split("\n"):
        if is_open and len(lines[-1]) < LONGEST_LINE and _continues(lines[-1], above, line):
            lines[-1] += " " + line.strip()
        else:
            lines.append(line.rstrip())
            is_open = False
        is_open = is_open or ((":" in line or " from" in line or "In " in line) and _opens(line))
        above = line
    return "\n".join(LOST_BREAK.sub("\n", line) if _is_glued(line) else line for line in lines)


def _opens(line: str) -> bool:
    return OPENING.search(line) is not None


def _continues(whole: str, above: str, line: str) -> bool:
    word = line.partition(" ")[0]
    if not word or len(above) + 1 + len(word) < MAIL_WIDTH:
        return line.startswith("[-W")
    if UNFINISHED.search(whole[-12:]) or whole.count("‘") > whole.count("’"):
        return True
    if whole.endswith(":"):
        return line.startswith(("error:", "warning:", "note:", "fatal error:", "internal "))
    if whole.endswith("]") and " [-" in whole[-60:]:
        return False
    return not OWN_LINE.match(line) or (whole.count("'") % 2 == 1 and ": " not in line)


def _is_glued(line: str) -> bool:
    return line.count("rror: ") + line.count("arning: ") + line.count(": In ") > 1 or (
        "note: " in line and ("rror: " in line or "arning: " in line)
    )


def _lines_with(sign: str, text: str) -> Iterator[tuple[int, int]]:
    found = text.find(sign)
    while found >= 0:
        yield (span := _line_at(found, text))
        found = text.find(sign, span[1])


def _line_at(position: int, text: str) -> tuple[int, int]:
    end = text.find("\n", position)
    return text.rfind("\n", 0, position) + 1, len(text) if end < 0 else end


def _lines_above(start: int, text: str) -> Iterator[tuple[int, int]]:
    for _ in range(FORTRAN_LINES_ABOVE):
        if start == 0:
            return
        yield (span := _line_at(start - 1, text))
        start = span[0]


def _shortened(line: str) -> str:
    """A template's name can run to megabytes, and the flag or the position comes after it."""
    return line if len(line) <= LONGEST_LINE else f"{line[: LONGEST_LINE - 300]}…{line[-300:]}"
