"""The language of a block, for highlighting it and naming its download."""

import re

from bugarchive.gcc.blocks.kinds import Kind

_ENOUGH = 6000
_FENCE_TAG = re.compile(r" *```+ *([\w+]+) *\n")
_LANGUAGE_OF_NAME = {
    "c": "c",
    "c++": "c++",
    "cpp": "c++",
    "cxx": "c++",
    "libstdc++": "c++",
    "fortran": "fortran",
    "f90": "fortran",
    "libfortran": "fortran",
    "ada": "ada",
    "d": "d",
    "go": "go",
    "rust": "rust",
}

# Each is matched on single lines, less their indent.
_SIGNS = {
    "ada": re.compile(
        r"""(?i) (?:procedure|function|package|(?:sub)?type|task)\ .*\bis\b | with\ [\w.]+;
            | end(?:\ [\w.]+)?; | begin$ | pragma\ \w | \w+\ +:\ .*;$""",
        re.VERBOSE,
    ),
    "fortran": re.compile(
        r"""(?i) (?:program|module|subroutine)\ +\w+\ *(?:\(|$) | implicit\ +\w | contains$
            | end(?:\ *(?:program|module|subroutine|function|do|if|type|interface)\b[^;]*)?$
            | (?:integer|real|logical|character|complex|type|class)\b[^:;]*+\ ?::[ ]
            | (?:integer|real|logical)[\ *(][^;]*$ | print\ *\* | write\ *\(\* | call\ \w[^;]*$
            | do\ +(?:\d+\ +)?\w+\ *= | !\$omp""",
        re.VERBOSE,
    ),
    "go": re.compile(r'package main$|func (?:\(\w+ \S+\) )?\w+\(.*\{$|import (?:".*"|\()$'),
    "rust": re.compile(r"(?:pub )?(?:fn \w+ ?[(<]|trait |impl[ <])|let (?:mut )?\w+.*;$|#!?\[\w"),
    "d": re.compile(r"import (?:std|core)\.\w|extern ?\((?:C|D)|alias \w|unittest\b|@safe|@nogc"),
}
_CXX = re.compile(
    r"""\b(?:template|class|namespace|constexpr|typename|virtual|operator|decltype|public
          |noexcept|using|concept|static_cast|reinterpret_cast|throw|friend)\b
      | \w::[\w~] | \#include\ ?<\w+> | \bauto[\ &] | \w\ ?&\ ?\w+[,)]\ ?(?:\{|const|$)""",
    re.VERBOSE | re.MULTILINE,
)


def guess_language(kind: Kind, text: str, component: str | None) -> str | None:
    """A block's language: c, c++, fortran, ada, d, go, rust, assembly, diff, or None."""
    if kind in (Kind.ASSEMBLY, Kind.DIFF):
        return kind.value
    if kind is not Kind.CODE:
        return None
    text = text[:_ENOUGH]
    if (tag := _FENCE_TAG.match(text)) and tag[1].lower() in _LANGUAGE_OF_NAME:
        return _LANGUAGE_OF_NAME[tag[1].lower()]
    lines = [line.strip()[:200] for line in text.split("\n")[:60]]
    expected = _LANGUAGE_OF_NAME.get(component or "")
    # A Fortran or Ada bug also quotes the compiler's own C, so the component only tips the scale.
    votes = {
        name: sum(1 for line in lines if sign.match(line)) + (name == expected) / 2
        for name, sign in _SIGNS.items()
    }
    best = max(votes, key=votes.__getitem__)
    braces = sum(line.endswith(("{", "}")) for line in lines)
    if best in ("ada", "fortran"):
        statements = braces + (sum(line.endswith(";") for line in lines) if best != "ada" else 0)
        if votes[best] > statements:
            return best
    elif votes[best] >= 1 or best == expected:
        return best
    return "c++" if expected == "c++" or _CXX.search(text) else "c"
