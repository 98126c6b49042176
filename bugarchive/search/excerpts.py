"""Show why a bug was found: its words, marked in its summary and in the comment that has most."""

import re
from collections.abc import Iterable, Iterator

from msgspec import Struct

from bugarchive.archive.storage.threads import packed_threads, unpack_comments
from bugarchive.bugmail.addresses import hide_addresses
from bugarchive.fold.thread import ThreadComment
from bugarchive.search.query import Node, Text, leaves
from bugarchive.search.tokens import fold, parts, spaced_parts

CHARACTERS_BEFORE = 70
CHARACTERS_AFTER = 150
# A thread that packs to more than this is over a megabyte, and would hold up the whole page.
MAX_PACKED_THREAD = 256_000

_LONGEST_CUT_WORD = 70
_REST_OF_WORD = re.compile(rf"\S{{0,{_LONGEST_CUT_WORD}}}")
_RULER = re.compile(r"([-=~*#_])\1{5,}")
_LEADING_HYPHENS = re.compile(r"--?(?=[a-z])")

Span = tuple[int, int]


class Segment(Struct, frozen=True):
    """A stretch of a title or an excerpt, which either matches the query or does not."""

    text: str
    is_match: bool


class Excerpt(Struct, frozen=True):
    """The passage of a comment that shows why a bug was found, with addresses hidden.

    `anchor` and `number` are the comment's.
    """

    anchor: str
    number: int | None
    segments: tuple[Segment, ...]

    @property
    def text(self) -> str:
        return "".join(segment.text for segment in self.segments)


class _Term:
    """Finds in a text what the index found in its tokens."""

    def __init__(self, term: Text) -> None:
        tokens = parts(term.text)
        flag = _LEADING_HYPHENS.match(fold(term.text))
        self.field = term.field
        self.longest_token = max(tokens, key=len)
        self._hyphens = flag[0] if flag else ""
        first = re.escape(tokens[0])
        # The look-behind follows the first token, so that the scan can skip to that token.
        pattern = f"{first}(?<![^ +]{first})"
        pattern += "".join(rf"(?: +|(?<=\+)){re.escape(token)}" for token in tokens[1:])
        self._pattern = re.compile(pattern + r"(?:(?![^ ])|(?<=\+))")

    def spans(self, folded: str, spaced: str) -> Iterator[Span]:
        for found in self._pattern.finditer(spaced):
            if folded.endswith(self._hyphens, 0, found.start()):
                yield found.start() - len(self._hyphens), found.end()


class Highlighter:
    """Marks one query's words in titles, and picks an excerpt for each bug."""

    def __init__(self, node: Node) -> None:
        texts = (leaf for leaf in leaves(node, negated=False) if isinstance(leaf, Text))
        self._terms = [_Term(text) for text in dict.fromkeys(texts)]
        self._comment_terms = [term for term in self._terms if term.field != "summary"]

    def title(self, title: str) -> tuple[Segment, ...]:
        return _marked(hide_addresses(title), self._terms)

    def excerpts(self, keys: Iterable[int]) -> dict[int, Excerpt]:
        if not self._comment_terms:
            return {}
        rows = packed_threads(keys, MAX_PACKED_THREAD)
        found = {key: self._excerpt(unpack_comments(packed)) for key, packed in rows}
        return {key: excerpt for key, excerpt in found.items() if excerpt}

    def _excerpt(self, comments: Iterable[ThreadComment]) -> Excerpt | None:
        best: tuple[ThreadComment, str, list[Span]] | None = None
        for comment, text in _own_words_then_quotes(comments):
            to_beat = len(best[2]) if best else 0
            if len(spans := self._first_spans(text, to_beat)) > to_beat:
                best = comment, text, spans
            if len(spans) == len(self._comment_terms):
                break
        if best is None:
            return None
        comment, text, spans = best
        window = hide_addresses(_window(text, _densest(spans)))
        return Excerpt(comment.anchor, comment.number, _marked(window, self._comment_terms))

    def _first_spans(self, text: str, to_beat: int) -> list[Span]:
        """Where each term first stands, or nothing if no more than `to_beat` of them can."""
        folded = fold(text)
        likely = [term for term in self._comment_terms if term.longest_token in folded]
        if len(likely) <= to_beat:
            return []
        spaced = spaced_parts(folded)
        return [span for term in likely if (span := next(term.spans(folded, spaced), None))]


def _own_words_then_quotes(
    comments: Iterable[ThreadComment],
) -> Iterator[tuple[ThreadComment, str]]:
    quoting = []
    for comment in comments:
        yield comment, (own := comment.own_text())
        if own != comment.text:
            quoting.append((comment, comment.text))
    yield from quoting


def _densest(spans: list[Span]) -> Span:
    """The match whose window shows most of the others; of equals, the longest."""

    def worth(span: Span) -> tuple[int, int]:
        shown = sum(-CHARACTERS_BEFORE <= other - span[0] < CHARACTERS_AFTER for other, _ in spans)
        return shown, span[1] - span[0]

    return spans[0] if len(spans) == 1 else max(spans, key=worth)


def _window(text: str, span: Span) -> str:
    """Whole words around the match, so that no address is cut where it could not be hidden."""
    start = max(span[0] - CHARACTERS_BEFORE, 0)
    end = max(span[0] + CHARACTERS_AFTER, span[1])
    if start and (after_word := start + _word_length(text[start : span[0]])) < span[0]:
        start = after_word
    else:
        start -= _word_length(text[max(start - _LONGEST_CUT_WORD, 0) : start][::-1])
    end += _word_length(text[end : end + _LONGEST_CUT_WORD])
    shown = _RULER.sub(r"\1\1\1", " ".join(text[start:end].split()))
    return f"{'…' * (start > 0)}{shown}{'…' * (end < len(text))}"


def _word_length(text: str) -> int:
    found = _REST_OF_WORD.match(text)
    return found.end() if found else 0


def _marked(text: str, terms: list[_Term]) -> tuple[Segment, ...]:
    folded = fold(text) if terms else ""
    terms = [term for term in terms if term.longest_token in folded]
    spaced = spaced_parts(folded) if terms else ""
    segments, done = [], 0
    for start, end in sorted(span for term in terms for span in term.spans(folded, spaced)):
        if end > done:
            start = max(start, done)
            segments += [Segment(text[done:start], False), Segment(text[start:end], True)]
            done = end
    segments.append(Segment(text[done:], False))
    return tuple([segment for segment in segments if segment.text])
