"""Turn a parsed query into a plan that an engine can run."""

from bugarchive.gcc.revisions import parse_revision
from bugarchive.search.engines.interface import (
    AnyToken,
    Between,
    Either,
    Every,
    Flat,
    Phrase,
    Plan,
    Reader,
)
from bugarchive.search.filters import filter_plan, revision_plan
from bugarchive.search.query import And, Filter, Node, Not, Or, Period, Text
from bugarchive.search.tokens import exact_wholes, fold, identifiers, parts
from bugarchive.search.vocabulary import date_rank, ranked

SUMMARY_WEIGHT = 4.0
# Above any sum of word scores: a summary that has every word beats the wordiest comments.
WHOLE_SUMMARY_SCORE = 1000.0
_END_OF_TIME = (1 << 63) - 1
_WHOLES_OF = {
    "summary": "summary_wholes",
    "text": "text_wholes",
    "quoted": "text_wholes",
    "code": "code_wholes",
    "ice": "crash_wholes",
    "frame": "crash_wholes",
}


def plan_of(node: Node, reader: Reader) -> Plan:
    """The plan that finds what a parsed query asks for."""
    match node:
        case And(children):
            return Every(
                required=tuple(plan_of(c, reader) for c in children if not isinstance(c, Not)),
                excluded=tuple(plan_of(c.child, reader) for c in children if isinstance(c, Not)),
            )
        case Or(children):
            return Either(tuple(plan_of(child, reader) for child in children))
        case Not(child):
            return Every(excluded=(plan_of(child, reader),))
        case Filter():
            return filter_plan(node, reader)
        case Period(field, start, end):
            high = ranked(date_rank(end)) if end else _END_OF_TIME
            return Between(field, ranked(date_rank(start) or 1), high)
    return _in_field(node.field, node.text) if node.field else _anywhere(node.text)


def with_summaries_first(plan: Plan, node: Node) -> Plan:
    """A plan with the same matches, which scores highest those whose summary has every word."""
    terms = node.children if isinstance(node, And) else (node,)
    texts = [term.text for term in terms if isinstance(term, Text) and term.field is None]
    if not texts:
        return plan
    named = {name for text in texts for name in identifiers(fold(text))}
    summary = [_in_field("summary", text) for text in texts]
    summary += [AnyToken("summary_wholes", (name,)) for name in sorted(named)]
    return Every((plan,), preferred=(Flat(Every(tuple(summary)), WHOLE_SUMMARY_SCORE),))


def _anywhere(text: str) -> Plan:
    places = [
        _in_field("summary", text, SUMMARY_WEIGHT),
        _in_field("text", text),
        Flat(_in_field("quoted", text), 0),
    ]
    if revision := parse_revision(text):
        places.append(revision_plan("rev", [revision]))
    return Either(tuple(places))


def _in_field(field: str, text: str, weight: float = 1.0) -> Plan:
    """A compound is the phrase of its parts. A flag must also be there whole; a name may be."""
    folded, wholes_field = fold(text), _WHOLES_OF[field]
    phrase = Phrase(field, parts(text), weight)
    flags = [AnyToken(wholes_field, (whole,)) for whole in sorted(exact_wholes(folded))]
    names = [Phrase(wholes_field, (name,), weight) for name in sorted(identifiers(folded))]
    return Every((phrase, *flags), preferred=tuple(names)) if flags or names else phrase
