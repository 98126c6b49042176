"""Syntax highlighting: one pattern for each language, and its keywords.

A page has five colours and mostly fragments of code, so a full lexer would show no more, and
Pygments' took a fifth of the page's time.
"""

import re
from dataclasses import dataclass
from functools import cache
from html import escape

MOST_PER_BLOCK = 4000
MOST_PER_PAGE = 12_000
LONGEST_LINE = 300


@dataclass(frozen=True, slots=True)
class Syntax:
    """How a language is coloured. A group of `pattern` is named for its class in comments.css.

    A `word` is a keyword or plain.
    """

    pattern: str
    keywords: str = ""
    ignores_case: bool = False


_STRING = r""" "(?:\\.|[^"\\\n])*+" """
_RAW_STRING = r""" (?:u8|[uUL])?R"(?P<fence>[^()\s]{0,16})\( (?s:.*?) (?:\)(?P=fence)"|\Z) """
# It ends before the operators of "1.eq.n" and "1..Last".
_NUMBER = r"\d(?:\w|\.(?!\.|[A-Za-z]{2,}+\.)|'(?=\d))*+"
_WORD = r"(?P<word> [^\W\d]\w*+ )"
_BRACED = rf"""
      (?P<remark> //.* | /\*(?s:.*?)(?:\*/|\Z) )
    | (?P<literal> {_STRING} | {_RAW_STRING} | '(?:\\.\w{{0,8}}|[^'\\\n])' | {_NUMBER}
                 | <(?:(?<=include<)|(?<=include\ <))[\w./+-]+> )
    | (?P<keyword> ^[ \t]*+\#[ ]*+[a-z]++ )
    | {_WORD} (?P<definition> (?= \s?\([^;{{}}()]{{0,200}}+\)(?:\ const)?\s{{0,9}}+\{{ ) )?
"""
_C = """alignas alignof asm auto bool break case char const constexpr continue default do double
    else enum extern false float for goto if inline int long nullptr register restrict return short
    signed sizeof static static_assert struct switch thread_local true typedef typeof union unsigned
    void volatile while size_t _Alignas _Alignof _Atomic _BitInt _Bool _Complex _Generic _Noreturn
    _Static_assert __asm __asm__ __attribute__ __extension__ __inline __int128 __restrict __thread
    __typeof__ __volatile__"""
_CXX = f"""{_C} catch char8_t char16_t char32_t class co_await co_return co_yield concept const_cast
    consteval constinit decltype delete dynamic_cast explicit export final friend import module
    mutable namespace new noexcept operator override private protected public reinterpret_cast
    requires static_cast template this throw try typeid typename using virtual wchar_t"""
SYNTAXES = {
    "c": Syntax(_BRACED, _C),
    "c++": Syntax(_BRACED, _CXX),
    "d": Syntax(
        _BRACED,
        f"""{_C} alias assert byte cast catch class delegate final foreach function immutable import
        in interface is mixin module new nothrow null out override private public pure real ref
        scope shared template this throw try ubyte uint ulong unittest ushort version with""",
    ),
    "go": Syntax(
        _BRACED,
        """bool break byte case chan const continue default defer else fallthrough false float64 for
        func go goto if import int interface map nil package range return select string struct
        switch true type uint var""",
    ),
    "rust": Syntax(
        _BRACED,
        """as async await bool break const continue crate dyn else enum extern f32 f64 false fn for
        i32 i64 if impl in let loop match mod move mut pub ref return self Self static str struct
        super trait true type u8 u32 u64 unsafe use usize where while""",
    ),
    "fortran": Syntax(
        rf"""
          (?P<keyword> !(?:\$|(?i:gcc|dir)\$).* )             # !$omp parallel
        | (?P<remark> !.* | ^[cC*](?:\ +[^=(\s].*|$) )         # In fixed form, by column 1
        | (?P<literal> "[^"\n]*+" | '[^'\n]*+' | {_NUMBER} ) | {_WORD}
        """,
        """abstract allocatable allocate associate bind block call case character class close common
        complex concurrent contains continue cycle data deallocate dimension do double elemental
        else elseif end enddo endfunction endif endmodule endsubroutine entry equivalence exit
        extends external final forall format function generic goto if implicit import in inout
        integer intent interface intrinsic logical module namelist none nullify only open optional
        out parameter pointer precision print private procedure program public pure read real
        recursive result return save select stop submodule subroutine target then type use value
        where while write""",
        ignores_case=True,
    ),
    "ada": Syntax(
        rf"""(?P<remark> --.* ) | (?P<literal> "[^"\n]*+" | '.' | {_NUMBER} ) | {_WORD}""",
        """abstract accept access aliased all and array begin body case constant declare else elsif
        end entry exception exit for function generic if in interface is limited loop mod new not
        null of or others out overriding package pragma private procedure protected raise range
        record renames return subtype tagged task then type use when while with""",
        ignores_case=True,
    ),
    # Arm's "#4", "#:lo12:x", "#(1 << 3)" and "#.L2" are operands, and no comments.
    "assembly": Syntax(
        rf"""
          (?P<remark> (?:\#(?![-:(.\d])|//|;;|@\s).* | /\*.*?\*/
            | ^[ \t]*+[0-9a-f]++:[ \t]++(?:(?:[0-9a-f]{{2}}|[0-9a-f]{{8}})(?:[ \t]|$))++ ) # objdump
        | (?P<keyword> ^[ \t]*+\.\w++(?!:) )
        | (?P<name> (?:^|(?<=[:;]\s))[ \t]*+[A-Za-z_.][\w.$]*+:? )
        | (?P<literal> {_STRING} | [$\#]?-?{_NUMBER} ) | {_WORD}
        """
    ),
    "diff": Syntax(
        r"(?P<remark> ^(?:@@|diff\ |[Ii]ndex[:\ ]).* ) | (?P<added> ^[+>].* )"
        r"| (?P<removed> ^[-<].* )"
    ),
}
_LONG_LINE = re.compile(rf"^.{{{LONGEST_LINE + 1}}}", re.MULTILINE)


class SyntaxHighlighter:
    """One page's highlighting. What is past the budget is shown plain."""

    def __init__(self) -> None:
        self._left = MOST_PER_PAGE

    def html(self, text: str, language: str) -> str:
        head = _head(text, min(MOST_PER_BLOCK, self._left))
        self._left -= len(head)
        return _highlighted(head, language) + escape(text[len(head) :])


def _head(text: str, limit: int) -> str:
    """The first whole lines of `text` that fit the limit, up to any long one."""
    head = text if len(text) <= limit else text[: text.rfind("\n", 0, limit) + 1]
    return head[: long_line.start()] if (long_line := _LONG_LINE.search(head)) else head


def _highlighted(text: str, language: str) -> str:
    tokens, keywords = _compiled(language)
    ignores_case = SYNTAXES[language].ignores_case
    pieces, done = [], 0
    for token in tokens.finditer(text):
        colour = token.lastgroup
        if colour in ("word", "definition"):
            if (token[0].lower() if ignores_case else token[0]) in keywords:
                colour = "keyword"
            # What follows a comma or a colon is a member that a constructor sets.
            elif colour == "word" or text.endswith((", ", ": "), 0, token.start()):
                continue
            else:
                colour = "name"
        plain, done = text[done : token.start()], token.end()
        pieces.append(f'{escape(plain)}<span class="{colour}">{escape(token[0])}</span>')
    return "".join(pieces) + escape(text[done:])


@cache
def _compiled(language: str) -> tuple[re.Pattern[str], frozenset[str]]:
    syntax = SYNTAXES[language]
    return re.compile(syntax.pattern, re.VERBOSE | re.MULTILINE), frozenset(syntax.keywords.split())
