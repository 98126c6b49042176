"""The parts of a crash that stay the same between versions of GCC and between programs."""

import re
from functools import lru_cache

from bugarchive.gcc.crashes.crash import Crash, CrashKind
from bugarchive.gcc.crashes.forms import UNDESCRIBED
from bugarchive.gcc.crashes.messages import KNOWN_TEXT, ONE_WORD

LONGEST_KEY = 100
QUOTED = re.compile(r"""[‘`'"„“«»].{0,300}?[’'"“”»«](?!\w)""")
# Temporaries, numbers and addresses; GCC 3 and 4 printed types without quotes.
VARIABLE = re.compile(r"\b0x[0-9a-f]+|\b\w*[._]\d+\b|\b\d+\b|(?<=(?:identical|different) types) .*")
SITE_ENDING = re.compile(r"(?:^| )(?:in [^,]{1,200}, at \S+|in \S+|at \S+)$")
NOT_A_LETTER = re.compile(r"[\W_]+")
IDENTIFIER = re.compile(r"^[a-z]\w{0,40}_\w{1,60}(?=[ :(])|\bgfc_\w{1,60}", re.ASCII)
# A method's name such as "execute" or "get", which dozens of GCC's classes have.
SHARED_NAME = re.compile(rf"(?!{ONE_WORD}$)(?:~?[a-z]+|operator.*)")
# In a mail the phrase is also followed by prose, a header or a prompt, none of which GCC prints.
NO_MESSAGE = re.compile(
    r"^in\b|^\W|^\S+$|[>$\\]|Date: |\.\w{1,3}:\d|\b(?:I|[Mm]y|[Ww]e|you|[Pp]lease|[Tt]hanks)\b"
)
# Code that many unrelated bugs die in, because it checks what other code has made.
CHECKPOINT = re.compile(
    r"""verify_\w+ | \w+_verify_\w+ | extract_(?:constrain_)?insn\w* | reload_cse_simplify_operands
      | final_scan_insn\w* | spill_failure | decompose | tree_to_[su]hwi | tree_to_poly_\w+
      | as_a | operator.* | to_constant | require | to_wide | get_len | tree_code_size""",
    re.VERBOSE,
)
CHECKPOINTS_MESSAGE = re.compile(
    r"SSA corruption|canonical type|gimplification failed|re-entered|number of (?:LRA|generated)"
)


def place_of(crash: Crash) -> str | None:
    """The unqualified function of GCC that the crash points at, however it names it."""
    if crash.function:
        return unqualified(crash.function)
    if crash.kind is CrashKind.VERIFIER:
        return unqualified(crash.message.split()[0])
    # "gfc_element_size(): Bad type" names its function; "of kind cast_expr" names a tree code.
    if crash.kind is CrashKind.OTHER and (named := IDENTIFIER.search(crash.message)):
        return named[0][:LONGEST_KEY]
    return unqualified(crash.frames[0]) if crash.frames else None


def owner_of(crash: Crash) -> str | None:
    """The file, or else the class, of a place whose name many functions share."""
    place = place_of(crash)
    if place is None or not SHARED_NAME.fullmatch(place):
        return None
    name = crash.function or next(iter(crash.frames), "")
    return file_stem(crash.file) or name.partition("<")[0].rpartition("::")[0] or None


def is_compilers_wording(message: str) -> bool:
    """False for the prose that follows "internal compiler error:" in a person's sentence."""
    return bool(KNOWN_TEXT.match(message)) or not NO_MESSAGE.search(QUOTED.sub("x", message))


def wording_of(crash: Crash) -> str | None:
    """The message less its site and its variable parts; None where nothing else is left."""
    if crash.kind in (CrashKind.ASSERTION, CrashKind.CHECK):
        # A check's quotes hold tree codes, which are the point of it.
        return _letters(SITE_ENDING.sub("", crash.message))
    known = KNOWN_TEXT.match(crash.message)
    return None if crash.message == UNDESCRIBED else masked(known[0] if known else crash.message)


def general_message(message: str) -> str:
    """A free-text message for display, with "…" for what varies."""
    known = KNOWN_TEXT.match(message)
    return VARIABLE.sub("…", QUOTED.sub("…", known[0] if known else message))[:LONGEST_KEY]


def masked(text: str | None) -> str | None:
    """Letters alone, so that neither quoting nor the place of a line break counts."""
    return _letters(VARIABLE.sub("", QUOTED.sub("", text))) if text else None


@lru_cache(maxsize=1024)
def file_stem(file: str | None) -> str | None:
    """ "cp/pt.cc" is "pt": .c became .cc in GCC 12, and summaries leave the folder out."""
    return file.rpartition("/")[2].partition(".")[0][:LONGEST_KEY] if file else None


def unqualified(function: str) -> str:
    name = function if "operator" in function else function.partition("<")[0]
    return name.rpartition("::")[2][:LONGEST_KEY]


def is_checkpoint(crash: Crash) -> bool:
    """Whether the place only noticed the damage, so that it says little about the bug."""
    in_header = (crash.file or "").endswith(".h")
    by_name = CHECKPOINT.fullmatch(place_of(crash) or "")
    return in_header or bool(by_name or CHECKPOINTS_MESSAGE.search(crash.message))


def _letters(text: str) -> str | None:
    return NOT_A_LETTER.sub("", text).lower()[:LONGEST_KEY] or None
