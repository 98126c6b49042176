"""What a search asks: a query, a bug by its name, or a crash by its ICE line."""

from dataclasses import dataclass

from bugarchive.archive.keys import tracker_host
from bugarchive.matching import LogMatch, match_log
from bugarchive.search.engines.interface import Either, Every, Flat, Plan, Reader
from bugarchive.search.filters import keys_plan
from bugarchive.search.jumps import is_crash_line, named_bug, read_bug_names
from bugarchive.search.plans import WHOLE_SUMMARY_SCORE, plan_of, with_summaries_first
from bugarchive.search.query import NOTHING, Filter, Node, Text, leaves, parse_query
from bugarchive.search.tokens import parts


@dataclass(frozen=True, slots=True)
class SearchIntent:
    """What a search is after: the bugs of `first`, in that order, then those that match `node`."""

    node: Node
    tracker: str | None
    first: tuple[int, ...] = ()
    match: LogMatch | None = None

    @property
    def has_relevance(self) -> bool:
        words = (leaf for leaf in leaves(self.node, negated=False) if isinstance(leaf, Text))
        return bool(self.first) or any(words)

    @property
    def to_highlight(self) -> Node:
        if not (self.match and self.match.crashes):
            return self.node
        crash = self.match.crashes[0].crash
        telling = crash.function or crash.message
        return Text(telling) if parts(telling) else NOTHING

    def plan(self, reader: Reader) -> Plan:
        plan = plan_of(self.node, reader)
        if self.first:
            ahead = (
                Flat(keys_plan([key]), (10 + lead) * WHOLE_SUMMARY_SCORE)
                for lead, key in enumerate(reversed(self.first))
            )
            plan = Either((*ahead, plan))
        if self.tracker:
            plan = Every((plan, plan_of(Filter("tracker", (self.tracker,)), reader)))
        return plan

    def ranking(self, plan: Plan) -> Plan:
        return with_summaries_first(plan, self.node)


def read_intent(query: str, tracker: str | None) -> SearchIntent:
    """Tell an ICE line and a bug's name from an ordinary query."""
    host = tracker_host(tracker) if tracker else None
    if is_crash_line(query):
        match = match_log(query, tracker=host)
        return SearchIntent(NOTHING, host, tuple(result.bug.key for result in match.results), match)
    node = parse_query(query)
    bugs = (named_bug(name, host) for name in read_bug_names(query))
    return SearchIntent(node, host, tuple(dict.fromkeys(bug.key for bug in bugs if bug)))
