"""The function names of a backtrace, as GCC or a debugger prints it."""

import fnmatch
import re
from functools import cache
from importlib.resources import files

MOST_FRAMES = 20
# Source excerpts and other jobs' output may stand between frames; more than this ends the trace.
LONGEST_GAP = 25
NARROWEST_TERMINAL = 40

# 0x9fc620 cgraph_node::verify_node()
GCC_FRAME = re.compile(r"\s*0x[0-9a-f]{4,16}(?:\s+(?P<call>[A-Za-z_?(~].*)|\s*)$")
# #1  0x00000000009fc620 in tsubst_copy (t=0x7ffff6c3) at ../../gcc/cp/pt.cc:16715
GDB_FRAME = re.compile(r"\s*#\d{1,6}\s+(?:0x[0-9a-f]{4,16} in\s*)?(?P<call>[A-Za-z_?(~].*)")
# lldb, a crash report of macOS, and Valgrind:
#   * frame #0: 0x00000001001c2a10 cc1plus`tsubst(tree_node*) + 80
#   3   cc1plus    0x00000001001c2a10 tsubst(tree_node*) + 80
#   ==71==    by 0x9FC620: tsubst(tree_node*) (pt.cc:16715)
TOOLS_FRAME = re.compile(
    r"""[\s*]* (?: frame[ ]\#\d{1,6}:[ ] (?:0x[0-9a-f]+[ ])? [^\s`]{1,80} `
                 | \d{1,3} [ ]+ \S{1,80} \s+ 0x[0-9a-f]{8,16} [ ]
                 | ==\d+==[ ]+ (?:at|by) [ ]0x[0-9A-F]+:[ ] )
        (?: .*\[inlined\][ ] )? (?:::)? (?P<call> [A-Za-z_?(~] .*? )
        (?: [ ]\+[ ]\d+.* | [ ]at[ ].* )? $""",
    re.VERBOSE,
)
# Where the C library's functions are: its sources, or the shared object.
IN_C_LIBRARY = re.compile(
    r"\bsysdeps/|\bnptl/|/glibc-|\./(?:stdlib|malloc|libio|string|stdio-common|csu)/"
    r"|\blibc[.-](?:so|\d)|\blibsystem_|\b(?:lib)?dyld\b|ld-musl"
)
FRAME_POSITION = re.compile(r"\s*(?:\?\?\?|\S{1,400}\.\w{1,3}):\d{1,6}\s*$")
BARE_CALL = re.compile(r"\s*[A-Za-z_][\w:~<>, *&]{0,200}(?:\(.*)?$")
CALL_WITH_ARGUMENTS = re.compile(r"(?:\w{1,40}[*&]{0,2} ){0,3}(?:\(anon|\w{1,99}(?:\(|<|::))")
NAME_ENDING = re.compile(r"[\w:]{1,80}(?:\(.*)?$")
OPERATOR = re.compile(r"operator ?(?:\(\)|\[\]|[-+*/<>=!&|^%]{1,3}|\w{1,20})")
TEMPLATE_ARGUMENTS = re.compile(r"<[^<>]*>")
NAME = re.compile(r"[A-Za-z_~][\w:~]*")
GLUED_POSITION = re.compile(r"\s+(?:\?\?\?:|\S*[/\\]|\S+\.\w{1,3}:\d).*")


def read_frames(lines: list[str]) -> list[str]:
    """Every named frame of the first backtrace in `lines`, innermost first."""
    names: list[str] = []
    gap = 0
    call: str | None = None
    for index, line in enumerate(lines):
        if call and line.strip() and call.endswith(line[:600]):
            call = None  # The frame above took this line as the rest of its own.
            continue
        call = _call_on(line[:600], lines[index + 1 : index + 3])
        gap = 0 if call is not None else gap + 1
        if gap > LONGEST_GAP or (names and line.lstrip().startswith(("Please submit", "#0 "))):
            break
        if call and (name := function_name(call)) and not _is_c_librarys(lines[index : index + 2]):
            names.append(name)
    return names


def telling_frames(names: list[str]) -> tuple[str, ...]:
    """The frames that tell bugs apart. An inlined or recursive call in a row counts once."""
    kept = [name for name in names if not _skipped().match(name)]
    unique = [name for index, name in enumerate(kept) if kept[index - 1 : index] != [name]]
    return tuple(unique[:MOST_FRAMES])


def function_name(call: str) -> str | None:
    """ "bool vec<tree>::iterate(unsigned int) const" is "vec::iterate"."""
    call = GLUED_POSITION.sub("", call.replace("(anonymous namespace)::", "")[:400], count=1)
    operator = OPERATOR.search(call)
    if operator and "(" not in call[: operator.start()] and call[operator.start() - 1] in ": ":
        call = call[: operator.start()] + "operator"
    else:
        operator = None
    while (shorter := TEMPLATE_ARGUMENTS.sub("", call)) != call:
        call = shorter
    # Clones end in " [clone .cold]" or ".part.0"; a return type may stand in front.
    words = re.split(r"[(\[<.]", call, maxsplit=1)[0].split()
    name = NAME.fullmatch(words[-1].lstrip("*&")) if words else None
    if not name:
        return None
    return name[0].removesuffix("operator") + operator[0] if operator else name[0]


def _call_on(line: str, following: list[str]) -> str | None:
    """The call that `line` names, "" for a frame without one, None if it is no frame."""
    next_line = following[0][:600] if following else ""
    if found := GCC_FRAME.match(line):
        call = found["call"] or ""
        # Mail wraps a long call onto the next line; a terminal cuts it in the middle.
        if not call and "(" in next_line and not _before_position(following):
            return next_line
        if "(" not in call and len(line) >= NARROWEST_TERMINAL and NAME_ENDING.match(next_line):
            return call + next_line
        # A dump of a tree has addresses before words too: "0x7ffff6c3 type <integer_type".
        is_name = "_" in call.partition(" ")[0] or CALL_WITH_ARGUMENTS.match(call)
        return call if is_name or _has_position(call, following) else ""
    if found := GDB_FRAME.match(line) or TOOLS_FRAME.match(line):
        return found["call"]
    # People remove the addresses, which leaves a call above its position.
    if FRAME_POSITION.match(next_line) and BARE_CALL.match(line) and _is_whole_call(line):
        return line
    return None


def _is_c_librarys(frame: list[str]) -> bool:
    """`frame` is its line and the next, which may hold its position."""
    lines = [frame[0], *filter(FRAME_POSITION.match, frame[1:])]
    return any(IN_C_LIBRARY.search(line[:600]) for line in lines)


def _has_position(call: str, following: list[str]) -> bool:
    glued = GLUED_POSITION.sub("", call)
    return " " not in glued.strip() and (glued != call or any(map(FRAME_POSITION.match, following)))


def _before_position(lines: list[str]) -> bool:
    return len(lines) > 1 and bool(FRAME_POSITION.match(lines[1]))


def _is_whole_call(line: str) -> bool:
    """False for the tail of a wrapped argument list, and for prose."""
    return line.count("(") == line.count(")") and ("(" in line or len(line.split()) == 1)


@cache
def _skipped() -> re.Pattern[str]:
    lines = files(__package__).joinpath("skipped_frames.txt").read_text("utf-8").splitlines()
    names = [line for line in lines if line and not line.startswith("#")]
    return re.compile("|".join(map(fnmatch.translate, names)))
