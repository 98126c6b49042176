"""The line breaks that matter to a C or C++ compiler, and whether Bugzilla made them.

A break changes the tokens only in a string, a `//` comment or a directive. A line that follows
one of those either can open a declaration or a statement, or else is the rest of it.
"""

import re
from collections.abc import Sequence

_LOOK_AHEAD = 6
_ENOUGH = 2000  # of a comment or a directive, to judge it by

_LEXEME = re.compile(
    r"""
      (?P<comment> //.* ) | (?P<block> /\* ) | \b(?:u8|[uUL])?R"(?P<raw>[^\s()"]{0,16}+)\(
    | "(?:\\.|[^"\\])*+" | (?<![0-9a-fA-F])'(?:\\.|[^'\\]){1,10}+' | (?P<string> ".* )
    """,
    re.VERBOSE,
)
_LITERALS = re.compile(r""""(?:\\.|[^"\\])*+"|'(?:\\.|[^'\\])'""")
_REMARKS = re.compile(r"//.*|/\*.*?(?:\*/|$)")
_DIRECTIVE = re.compile(
    r"""\ *+\#\ *+ (?: $ | \d++\ " | (?:include|import|define|undef|if|ifn?def|el(?:se|if)\w*|endif
        |pragma|error|warning|line|ident|embed|include_next)\b )""",
    re.VERBOSE,
)
_KEYWORDS = """
    alignas asm auto bool break case char class concept const consteval constexpr constinit continue
    decltype default delete do double else enum explicit export extern float for friend goto if
    import inline int long module namespace operator private protected public register requires
    return short signed static static_assert struct switch template thread_local throw try typedef
    typename union unsigned using virtual void volatile wchar_t while
"""
_KEYWORD = re.compile(rf"(?:{'|'.join(_KEYWORDS.split())}|__\w+|_[A-Z]\w+|\w+_t)\b")
_URL = re.compile(r"\w+://")
_LABEL = re.compile(r"(?:case .*|\w+) ?:$")
_OPENS_CODE = re.compile(r"[A-Za-z_{}~]|::|\[\[|\*+\w|\(|\+\+|--\w")
# Words and punctuation that no declaration has.
_ENGLISH = re.compile(
    r"\b(?:the|an|is|are|be|to|of|that|it|not|we|and|or|with|was|by|from|but|as|in|on|which)\ \w"
    r"|[\w)'][.?!]$|\w\.\ |\w'\w|`"
)
_UNFINISHED = re.compile(r"(?:[-+*/%&|^=<?:,(!~]|\bdefined|\#\ *(?:el)?if|\#\ *include|\#\ *\d+)$")
_NO_BODY = re.compile(r" *# *define +\w+(?:\([^)]*\))?$")
_BARE_DEFINE = re.compile(r" *# *define$")
_OPENMP = re.compile(r" *# *pragma +(?:omp|acc) ")
_CLAUSE = re.compile(r"(?!for\b|while\b|switch\b)[a-z_]+ ?\(")


class CReader:
    """Follows a listing line by line, and knows what is open at the end of the last one."""

    def __init__(self) -> None:
        self.closer = ""  # of a /* comment or a raw string
        self.string = self.comment = self.code = ""
        self.is_indented = self.is_spliced = False

    def take(self, line: str, *, is_tail: bool) -> None:
        """Read on. `is_tail`: the line belongs to the one before it."""
        if not (is_tail or self.is_spliced or (self.closer and self._is_directive)):
            self.string = self.comment = self.code = ""
            self.is_indented = line.startswith(" ")
        self.is_spliced = line.rstrip().endswith("\\")
        if self.comment:
            self.comment = f"{self.comment} {line}"[-_ENOUGH:]
        else:
            self._scan(f'" {line}' if self.string else line)

    def _scan(self, line: str) -> None:
        self.string, at, code = "", 0, [self.code, " " * bool(self.code)]
        while at < len(line):
            if self.closer:
                if (end := line.find(self.closer, at)) < 0:
                    break
                at, self.closer = end + len(self.closer), ""
            lexeme = _LEXEME.search(line, at)
            code.append(line[at : lexeme.start() if lexeme else None])
            if not lexeme:
                break
            at = lexeme.end()
            self.comment, self.string = lexeme["comment"] or "", lexeme["string"] or ""
            if lexeme["block"] or lexeme["raw"] is not None:
                self.closer = "*/" if lexeme["block"] else f'){lexeme["raw"]}"'
            elif not self.comment:
                code.append('""')
        text = "".join(code).rstrip().removesuffix("\\").rstrip()
        self.code = text if len(text) < _ENOUGH else text[:100] + text[-_ENOUGH // 2 :]

    @property
    def _is_directive(self) -> bool:
        return self.code.lstrip().startswith("#")

    def continues(self, lines: Sequence[str], at: int) -> bool | None:
        """Whether `lines[at]` is the rest of the line before. None: it is all one to a compiler."""
        line, following = lines[at], lines[at + 1 : at + _LOOK_AHEAD]
        if self.is_spliced:
            return False
        if self.closer:
            return None
        if self.string:
            return True
        if self.comment:
            return self._continues_comment(line, following)
        if self._is_directive:
            return self._continues_directive(line, following)
        return False if _DIRECTIVE.match(line) else None

    def _continues_comment(self, line: str, following: Sequence[str]) -> bool:
        if _DIRECTIVE.match(line) or line.lstrip().startswith(("//", "/*")):
            return False
        if _is_closed_by(self.comment, line, following) or (self.code and self.comment == "//"):
            return True
        return not self._can_open_a_line(line, following)

    def _continues_directive(self, line: str, following: Sequence[str]) -> bool:
        if _DIRECTIVE.match(line) or line.startswith(("//", "/*")):
            return line.startswith("/*") and line.endswith("\\")
        if line.startswith(("(", "while (0)")) or "##" in line or _BARE_DEFINE.match(self.code):
            return True
        if _OPENMP.match(self.code) and _CLAUSE.match(line) and not _bare(line).endswith(";"):
            return True
        if _is_closed_by(self.code, line, following) or _UNFINISHED.search(self.code[-20:]):
            return True
        if line[0] != " " and (line.endswith("\\") or _NO_BODY.match(self.code)):
            return not _KEYWORD.match(line) or line.endswith("\\") or not _bare(line).endswith(";")
        return not self._can_open_a_line(line, following)

    def _can_open_a_line(self, line: str, following: Sequence[str]) -> bool:
        bare = _bare(line)
        if line[0] == " " and not bare.endswith("\\"):
            return not _ENGLISH.search(bare)
        if _URL.match(line):
            return False
        if (
            (bare and " // " in line)
            or _LABEL.match(bare)
            or bare in ("{", "}", "};")
            or bare.startswith(("} ", "}, "))
        ):
            return True
        if not _OPENS_CODE.match(bare) or (_ENGLISH.search(bare) and not bare.endswith(";")):
            return False
        if bare.count(")") > bare.count("(") or bare.count('"') % 2:
            return False
        if bare.endswith((";", "{", "}")):
            return True
        # People keep to their indentation, and Bugzilla starts in column 0.
        if self.is_indented and following and following[0].startswith(" "):
            return False
        return _leads_into(bare, following)


def _bare(line: str) -> str:
    """A line without its comments, and with its literals emptied."""
    return _REMARKS.sub("", _LITERALS.sub('""', line[:_ENOUGH])).strip()


def _is_closed_by(opened: str, line: str, following: Sequence[str]) -> bool:
    """Whether `line`, or its own rest, closes a bracket or a quotation that is open."""
    ahead = line if len(line) < 40 else " ".join([line, *following[:3]])
    if opened.replace('\\"', "").count('"') % 2 and '"' in ahead:
        return True
    opened, ahead = _LITERALS.sub("", opened), _LITERALS.sub("", ahead)
    return any(
        opened.count(left) > opened.count(right) and _closes(ahead, left, right)
        for left, right in ("()", "{}", "[]")
    )


def _closes(text: str, left: str, right: str) -> bool:
    depth = 0
    for letter in text:
        depth += (letter == left) - (letter == right)
        if depth < 0:
            return True
    return False


def _leads_into(bare: str, following: Sequence[str]) -> bool:
    """Whether an unfinished line is the beginning of a declaration that the next lines finish."""
    if not following:  # An excerpt may end anywhere.
        return bool(re.match(r"\w+ ?\(", bare))
    after = following[0]
    if re.fullmatch(r"_?[A-Z][A-Z0-9]*_\w+|[A-Z_][A-Z0-9_]+ ?\(.*\)", bare):
        return True  # A macro that needs no semicolon.
    if not after.strip() or after.lstrip().startswith("}"):
        return False
    if after.lstrip().startswith(("//", "#")) and not (_KEYWORD.match(bare) and bare[-1] in ">,)"):
        return bool(_KEYWORD.match(bare)) and after.startswith("#if")
    if after.lstrip().startswith(("{", ":")) or bare.count("(") > bare.count(")"):
        return True
    if _KEYWORD.match(bare):
        last = bare.rpartition(" ")[2]
        if last.isalpha() and not _KEYWORD.fullmatch(last) and _KEYWORD.match(after):
            return False  # "unsigned compare", and then a declaration that needs nothing more
        return not re.search(r"\b(?:for|if|while|do|case|using|return|default) [a-z]", bare)
    return (
        bool(re.match(r"[\w:~*]+ ?\(", after))
        and not _KEYWORD.match(after)
        and len(bare.split()) < 3
    )
