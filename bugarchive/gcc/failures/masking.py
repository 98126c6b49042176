"""A message without what differs from one program to the next: its names and numbers."""

import re

LONGEST_WORDING = 160
# Each locale has its quotes. GCC before 4.0 and Binutils open with a backtick.
OTHER_QUOTES = re.compile(r"[‘’`“”„«»‹›「」]")
# French pads them, « so ». German turns them round, »so«, and has its blanks outside.
PADDED_QUOTES = re.compile(r"(?<![^\s(])«[ \u00a0]([^«»]*?)[ \u00a0]»")
# An apostrophe inside a word, as in "can't", opens nothing.
QUOTED = re.compile(r"(?<!\w)'(.*?)'(?![\w'])|(?<!\w)\"([^\"]*)\"")
ASIDE = re.compile(r" ?\{aka [^{}]*\}|; did you mean .*|,? at \(\d\)| \(first use in this .*")
# 12    -0x1f    [3, 7]    between 1 and 10    8 or more    up to 4
AMOUNT = re.compile(
    r"""
    (?: between[ ] | up[ ]to[ ] )? (?<![\w+]) \[? -? (?:0x[0-9a-f]+|\d+) \b
    (?: (?:,[ ]|[ ]and[ ]) -?\d+ \b )? \]? (?:[ ]or[ ]more)?
    """,
    re.VERBOSE,
)
# What GCC quotes and is the language's, not the user's.
OWN_TOKEN = re.compile(
    r"""
      [^\w\s%]{1,3} | <[a-z -]{3,40}> | -[a-z][\w=+-]* | R_[A-Z0-9_]+
    | alignas | alignof | asm | auto | case | catch | class | co_\w+ | concept | const(?:_cast)?
    | const(?:eval|expr|init) | decltype | default | delete | dynamic_cast | else | enum | explicit
    | extern | for | friend | goto | if | inline | main | mutable | namespace | new | noexcept
    | nullptr | operator | override | register | reinterpret_cast | requires | restrict | return
    | sizeof | static(?:_assert|_cast)? | struct | switch | template | this | thread_local | throw
    | typedef | typeid | typename | union | using | virtual | volatile | while
    """,
    re.VERBOSE,
)
# void* __builtin_memcpy(void*, const void*, long unsigned int)
BUILT_IN = re.compile(
    r"""(?:[\w*]+[ ]){0,3} (?:__builtin_+)?
    ( mem(?:cpy|move|set|cmp|chr) | strn?(?:cpy|cat|len|cmp) | v?sn?printf | [mc]alloc | free )
    (?:_chk)? (?:\(.*)?""",
    re.VERBOSE,
)
# Symbols of GCC's own libraries: __atomic_load_16, std::thread::join(), _Unwind_Resume
RUNTIME_SYMBOL = re.compile(r"(?:__|_Unwind_|_gfortran_|GOMP_|std::)[\w:]*")
FUNCTION_SUFFIX = re.compile(r" \[with .*|::<lambda.*")
TEMPLATE_ARGUMENTS = re.compile(r"<[^<>]*>")
OPERATOR = re.compile(r"\boperator(?:\(\)|[^\w\s(]{1,3}| (?:new|delete)(?: ?\[\])?)")
INLINE_NAMESPACE = re.compile(r"__cxx11::|__cxx1998::|__debug::|_V2::")
DEEPEST_TEMPLATE = 12
LONGEST_SIGNATURE = 1500


def plain_quotes(text: str) -> str:
    if text.isascii() and "`" not in text:
        return text
    return OTHER_QUOTES.sub("'", PADDED_QUOTES.sub(r"'\1'", text) if "«" in text else text)


def masked_message(message: str, *, has_symbols: bool = False) -> str:
    """ "'eq' may be used uninitialized" is "* may be used uninitialized".

    `has_symbols` is for the linker, whose complaint about a symbol of GCC's is told by the name.
    """

    def mask(quoted: re.Match[str]) -> str:
        text = quoted[1] or quoted[2] or ""
        if OWN_TOKEN.fullmatch(text):
            return f"'{text}'"
        known = RUNTIME_SYMBOL.match(text) if has_symbols else BUILT_IN.fullmatch(text)
        return f"'{known[known.lastindex or 0]}'" if known else "*"

    text = QUOTED.sub(mask, ASIDE.sub("", plain_quotes(message)))
    text = AMOUNT.sub("N", text).replace("N bytes", "N byte").replace("N byte", "N bytes")
    return " ".join(text.split())[:LONGEST_WORDING]


def function_name(signature: str) -> str:
    """ "void std::vector<_Tp>::resize(size_type) [with _Tp = int]" is "std::vector::resize"."""
    text = FUNCTION_SUFFIX.sub("", signature[:LONGEST_SIGNATURE]).replace("{anonymous}::", "")
    # An operator's angle brackets and parentheses pair with nothing.
    operator = OPERATOR.search(text)
    if operator:
        text = f"{text[: operator.start()]}operator"
    for _ in range(DEEPEST_TEMPLATE):
        text, removed = TEMPLATE_ARGUMENTS.subn("", text)
        if not removed:
            break
    name = text.partition("(")[0].strip().rpartition(" ")[2].lstrip("*&")
    if operator and name.endswith("operator"):
        name = name.removesuffix("operator") + operator[0].replace(" ", "_")
    return INLINE_NAMESPACE.sub("", name)
