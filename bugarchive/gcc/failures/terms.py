"""The terms that bugs are looked up by for a failure: words, flags, wordings and functions.

A summary says "rejects constexpr" where GCC says "is not a constant expression", so both go
through one vocabulary. A term's first character tells its sort; a word has no mark.
"""

import re
from collections.abc import Iterable
from functools import lru_cache

from bugarchive.gcc.failures.failure import BuildFailure, FailureKind
from bugarchive.gcc.failures.masking import OWN_TOKEN, QUOTED, plain_quotes

WORDING_MARK, FUNCTION_MARK = "=", "@"
# GCC's messages gain and lose words at their ends, so only the first few are looked up.
OPENING_WORDS = 5
LONGEST_WORD = 40

# -Wrestrict    -Werror=array-bounds=2    [Wignored-attributes]    but not "Wrong-code"
FLAG_IN_PROSE = re.compile(
    r"(?:(?<![\w-])-W|\bW(?!(?:rong|ork|ell|hole|ide|rite-[^s]|eak|arn|indows))(?=[a-z=]+-[a-z]))"
    r"(?:no-)?(?:error=)?([a-z][a-z\d+]*(?:-[a-z\d+]+)*)"
)
FLAG_GROUPS = frozenset({"all", "extra", "error", "l", "a", "p"})
WORD = re.compile(r"[a-z_][a-z\d_]+")
ENDING = re.compile(
    r"(?<=\w{4})(?:i[sz](?:ation|er|ed|e|ing)|at(?:ion|ed|e|or|ing)|t?(?:ion|or|ed|ing|er)|ly|t|e)?"
    r"(?:(?<!s)s|(?<=ss)es)?$"
)
EMPTY_WORDS = frozenset(
    """about after also an and any are as at be because been before being between bug but by can
    cannot could did do does doesn due error errors expected
    for from gcc gives had has have here how in
    inside into is isn it its may must no non not of on only or regression should since so some than
    that the their there this to token up
    use used uses using via warning warnings was were when where
    which will with within without would""".split()  # noqa: SIM905
)
# Ways to name one thing, as GCC and as people do. Each adds the words on its right.
SYNONYMS = tuple(
    (re.compile(pattern), tuple(words.split()))
    for pattern, words in (
        (r"constant.expr|non-constant|constant evaluat|consteval", "constexpr"),
        (r"brace|initializer.list|list.init|init.list|'\{|\{\}", "brace list initialization"),
        (r"deduce template arguments|class template argument ded|ctad|deduction guide", "ctad"),
        (r"\[\[|before '\[' token|__attribute", "attribute"),
        (r"null.?pointer|nullptr", "nullptr null pointer"),
        (r"static.assert", "static_assert"),
        (r"<=>|three.way|spaceship|(?:strong|weak|partial)_ordering", "spaceship"),
        (r"instantiat|substitution|\[with ", "template"),
        (r"\bctors?\b", "constructor"),
        (r"\bdtors?\b|::~", "destructor"),
        (r"parameter packs?|pack expansion|variadic", "variadic pack"),
        (r"constraint|requires.(?:clause|expr)|concept", "concept"),
        (r"co_(?:await|yield|return)|promise.type", "coroutine"),
        (r"nsdmi|default member init", "nsdmi"),
        (r"\bnttp|non-?type template", "nttp"),
        (r"\bvla|variable.(?:length|sized?) (?:array|object)", "vla"),
        (r"bit.?field", "bitfield"),
        (r"\benum", "enum"),
        (r"\bargs?\b", "argument"),
        (r"\bparams?\b|\bparms?\b", "parameter"),
        (r"\binit\b", "initialization"),
        (r"\bconver[ts]", "conversion"),
        (r"\bambigu", "ambiguous"),
        (r"is (?:private|protected)|inaccessible|access (?:check|control)", "access"),
        (r"no match(?:ing)? (?:function|for)|overload", "overload"),
        (r"not (?:been )?declared|undeclared|look.?up", "lookup"),
        (r"expected .*before|syntax error|\bpars(?:e|ing)", "parse"),
        (r"undefined (?:ref|symbol)|unresolved (?:ref|symbol)|\blink(?:er|ing)?\b", "link"),
        (r"__m(?:64|128|256|512)|intrinsic|\bsimd", "intrinsic"),
        (r"basic_string", "string"),
        (r"data member named|designat", "designated initializer"),
        (r"structured bind|decompos", "structured binding"),
        (r"closure|captur", "lambda capture"),
        (r"noexcept|exception.specif", "noexcept"),
        (r"pure virtual|abstract", "abstract"),
        (r"dependent (?:scope|name|type)|typename", "dependent"),
        (r"non-void function|no return statement", "return"),
        (r"implicitly deleted|defaulted|= ?default", "defaulted"),
    )
)
ANY_SYNONYM = re.compile("|".join(sign.pattern for sign, _ in SYNONYMS))
# Inside quotes, only what the language or its library names says anything of the bug.
LIBRARY_NAME = re.compile(r"(?:std|boost)::[\w:]+|\b_[A-Z_]\w+|<[a-z -]{3,40}>|\bnullptr_t\b")
# The parser names what it would have taken, which says nothing of the code that it met.
GRAMMAR_EXPECTED = re.compile(r"(?<=^expected )[a-z -]+ (?=before )")
TEMPLATE_PARAMETERS = re.compile(r" \[with .*")


def flags_in(summary: str) -> set[str]:
    names = FLAG_IN_PROSE.findall(summary) if "W" in summary else ()
    return {f"-W{name}" for name in names if name not in FLAG_GROUPS}


def words_in(text: str) -> set[str]:
    """The stems of a text's words and of their synonyms. `maybe_unused` is its parts as well."""
    lowered = FLAG_IN_PROSE.sub(r" \1", text).lower() if "W" in text else text.lower()
    words = WORD.findall(lowered)
    words += [part for word in words if "_" in word[1:] for part in word.split("_") if part[2:]]
    if ANY_SYNONYM.search(lowered):
        words += [word for sign, added in SYNONYMS if sign.search(lowered) for word in added]
    return {_stem(word) for word in words if word not in EMPTY_WORDS}


def message_words(failure: BuildFailure) -> set[str]:
    """What the message and its flag say, less the user's names."""
    tool = failure.kind.value if failure.kind is FailureKind.ASSEMBLER else ""
    return words_in(f"{_public_part(failure.message)} {failure.flag or ''} {tool}")


def setting_words(failure: BuildFailure) -> set[str]:
    """What the lines around the message say: its notes, its chain and its line of source."""
    code = failure.code or ""
    keywords = [word for word in WORD.findall(code) if OWN_TOKEN.fullmatch(word)]
    signs = [sign for sign in ("[[", "__attribute", "<=>") if sign in code]
    attributes = re.findall(r"(?:\[\[|__attribute__ ?\(\()([\w:]+)", code)
    library = [*failure.chain[-2:], *LIBRARY_NAME.findall(code)]
    notes = map(_public_part, failure.notes)
    return words_in(" ".join((*failure.contexts, *keywords, *signs, *attributes, *library, *notes)))


def key_terms(flag: str | None, wording: str, chain: Iterable[str]) -> set[str]:
    """The terms of a failure that another report of it would share exactly."""
    opening = " ".join(wording.split()[:OPENING_WORDS])
    terms = {WORDING_MARK + opening, *(FUNCTION_MARK + function for function in chain)}
    return terms | {flag} if flag else terms


def _public_part(message: str) -> str:
    def keep(quoted: re.Match[str]) -> str:
        text = TEMPLATE_PARAMETERS.sub("", quoted[1] or quoted[2] or "")
        if OWN_TOKEN.fullmatch(text):
            return f"'{text}'"
        kept = LIBRARY_NAME.findall(text) + re.findall(r"\b(?:constexpr|operator|decltype)\b", text)
        return " ".join(kept + [sign for sign in ("::~", "{}") if sign in text])

    return QUOTED.sub(keep, GRAMMAR_EXPECTED.sub("", plain_quotes(message)))


@lru_cache(maxsize=20_000)
def _stem(word: str) -> str:
    return (word if "_" in word else ENDING.sub("", word, count=1))[:LONGEST_WORD]
