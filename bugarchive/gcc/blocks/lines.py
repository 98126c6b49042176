"""What one typed line says about itself, as a cue. Cheap and common cases come first."""

import re
from functools import lru_cache

from bugarchive.gcc.blocks import cues
from bugarchive.gcc.blocks.shapes import (
    AFTER_SYMBOL,
    AFTER_WORD,
    FORTRAN_OR_ADA,
    INSTRUCTION,
    OTHER_SYNTAX,
)

_LONGEST_READ = 400
_SENTENCE = 4  # the score at which a line is English whatever its syntax
_CUE_OF_GROUP: dict[str | None, str] = {
    name: getattr(cues, name) for name in (*AFTER_SYMBOL.groupindex, *OTHER_SYNTAX.groupindex)
}
_C_TYPES = frozenset({"int", "void", "unsigned", "static", "char", "long", "double", "float"})
# Headings over a listing, which look like a label in it.
_HEADING = re.compile(r"(?i:gcc|g\+\+|clang|llvm|icc|msvc|asm|assembl|output|trunk|good|bad|O\d)")

_RULE = re.compile(r"[-=*~_#+<>8 ]{3,}$|([-=*#%])\1\1?.*\1\1$|[\[<]/?(?:code|pre)[\]>]$|---+ ?\w+$")
_ELLIPSIS = re.compile(r"[\[(<]? ?(?:\.\.\.*|…|snip\w*) ?[\])>]?$")
_LINK = re.compile(r"(?:\[\d+\]:? *)?[(<]?https?://")
_LABEL = re.compile(r"[\w.$]+:$")
_BULLET = re.compile(r"(?:[-*]|\(?\d\d?[.)]|\(?[a-z]\)) +[A-Za-z`]")
_CHANGELOG_ITEM = re.compile(r"\* [\w./+-]+\.\w+(?::| \()")
_FILE_NAME = re.compile(r"[\w+-]+\.\w{1,3}$")
_TOOL_SPEAKING = re.compile(r"[a-z/.]\S*[\W_]\S*: ")
_SHELL_PROMPT = re.compile(r"> ?(?:\./|cat \S+$|\S*(?:gcc|g\+\+|gfortran|cc1)\S* +(?:\S+ +)?-\w)")


def _spellings(words: str) -> frozenset[str]:
    return frozenset(form for word in words.split() for form in (word, word.capitalize()))


# No programming language has these as keywords, and few programs as names.
_TELLING = _spellings("""
    the an that these those which it its it's we you my our your they their there here me I I'm
    I've I'd I'll was were be been being are has have had does did doesn't don't isn't didn't
    can't won't can cannot could should would will might may must but because since although though
    however so also only still even just very too than what why how who whether about after before
    between without into instead like such some both each other another same following follows
    below above attached seems seem looks think gives give gets produces generates emits yields
    results fails works compiles compiled compiling happens causes shows consider see note please
    thanks hi hello regards cheers now currently again already probably maybe perhaps actually
    e.g. i.e. vs vs. versus whereas via due testcase example fixed confirmed started reduced
    becomes expected generated optimized using used found tested given takes let's there's that's
""")
# English too, but also common in code and in what programs print.
_COMMON = _spellings("""
    a is in on of to for with and or not no if when while as at by from this then do all any one
    get use where code bug case here out up more take
""")
_NOT_SPOKEN = re.compile(r'"[^"]*"|(?<!:)//.*|/\*.*|\s[!#;@]\s.*|\s--\s.*')


def cue_of(line: str) -> str:
    """The cue of a line that has no trailing white space."""
    if not line:
        return cues.BLANK
    text = line.lstrip()
    # GNATS indented whole reports by one space.
    indented = len(line) - len(text) > 1 or line[0] == "\t"
    last = text[-1]
    if last in ";{}" and (len(text) < 3 or (indented and text[0].isalpha())):
        return cues.BRACE if text == "{" else cues.STATEMENT
    if len(text) > _LONGEST_READ:
        text = text[:_LONGEST_READ].rstrip()
    if indented and INSTRUCTION.match(text):
        return cues.ASSEMBLY
    first_word = text.partition(" ")[0]
    if first_word in _C_TYPES and last in ";{)" and " the " not in text:
        return cues.STATEMENT
    if text[0] == ">" and not indented:
        return cues.PROMPT_OR_QUOTE if _SHELL_PROMPT.match(text) else cues.QUOTE
    if shape := (AFTER_WORD if first_word.isalpha() else AFTER_SYMBOL).match(text):
        return _CUE_OF_GROUP[shape.lastgroup]
    return _cue_by_wording(text, indented)


@lru_cache(maxsize=4096)  # A thread repeats its test case, and GCC its advice.
def _cue_by_wording(text: str, indented: bool) -> str:
    words = text.rstrip(":.,?!").split()
    score = english_score(words)
    if score >= _SENTENCE:
        return _commented_code(text) or _cue_of_sentence(text, words, score, indented)
    if (score < 2 or text[-1] not in ".:?") and (cue := _cue_by_syntax(text)):
        return cue
    if text[-1] in ";{}" and score < 3:
        return cues.STATEMENT
    return (not text[0].isalpha() and _cue_of_marks(text)) or _cue_of_fragment(
        text, words, score, indented
    )


def _cue_by_syntax(text: str) -> str | None:
    if shape := OTHER_SYNTAX.match(text):
        return _CUE_OF_GROUP[shape.lastgroup]
    if FORTRAN_OR_ADA.match(text.lower()):
        return cues.SOURCE
    return cues.ASSEMBLY if INSTRUCTION.match(text) and text[-1] != ";" else None


def _commented_code(text: str) -> str | None:
    if not ("/" in text or '"' in text or "!" in text or "#" in text or "  " in text):
        return None
    bare = without_remarks(text)
    if not bare or len(bare) == len(text) or english_score(bare.split()) > 2:
        return None
    return _cue_by_syntax(bare) or (cues.STATEMENT if bare[-1] in ";{}" else None)


def _cue_of_sentence(text: str, words: list[str], score: int, indented: bool) -> str:
    if text[-1] == ":":
        return cues.INTRO
    if indented or text[0] == "!" or text.startswith(("# ", "-- ")):
        return cues.INDENTED_WORDS
    if score < 2 * _SENTENCE and not text[0].isupper():
        is_shell = len(words) > 8 and sum(map(str.isalpha, words)) * 3 < len(words)
        if is_shell or _TOOL_SPEAKING.match(text):
            return cues.WORDS
    return cues.PROSE


def _cue_of_marks(text: str) -> str | None:
    if _ELLIPSIS.match(text):
        return cues.UNKNOWN
    if _RULE.match(text):
        return cues.RULE
    if text[0] == "!" or _CHANGELOG_ITEM.match(text):
        return cues.VERBATIM
    return None


def _cue_of_fragment(text: str, words: list[str], score: int, indented: bool) -> str:
    """For a line with little English and no known syntax."""
    if "://" in text and _LINK.match(text):
        return cues.LINK
    plain = sum(map(str.isalpha, words))
    if indented:
        wordy = (plain >= 3 and (score >= 2 or plain == len(words))) or _BULLET.match(text)
        return cues.INDENTED_WORDS if wordy else cues.INDENTED
    if text[-1] == ":":
        is_label = not score and _LABEL.match(text) and not _HEADING.match(text)
        return cues.LABEL if is_label else cues.INTRO
    if text.endswith("()") and len(words) < 4:
        return cues.UNKNOWN
    if score >= 2 and (plain * 3 >= len(words) or score > 2):
        return _cue_of_sentence(text, words, score, indented)
    if score and words[0].isalpha() and (text[0].isupper() or plain == len(words) < 4):
        return cues.PROSE
    if text[-1] == ")" and plain < 5 and "(" in "".join(words[:3]) and text[0].islower():
        return cues.UNKNOWN  # a call, or the head of a function
    if plain * 2 > len(words) or (score and plain > 1) or _BULLET.match(text):
        return cues.WORDS
    is_caption = (
        (text[-1] in ".?" and (plain or not words)) or "://" in text or _FILE_NAME.match(text)
    )
    return cues.WORDS if is_caption else cues.UNKNOWN


def english_score(words: list[str]) -> int:
    """How English some words are: two for each that only English has, one if code has it too."""
    return 2 * len(_TELLING.intersection(words)) + len(_COMMON.intersection(words))


def without_remarks(line: str) -> str:
    """A line of code less its comment and strings, which may well be English."""
    return _NOT_SPOKEN.sub("", line).rstrip()
