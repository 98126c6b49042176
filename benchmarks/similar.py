"""Measure similar bugs against the archive in BUGARCHIVE_DATA. docs/similar.md has the figures.

python -m benchmarks.similar score BUGS.jsonl.gz    on the half that no weight was fitted to
python -m benchmarks.similar tune BUGS.jsonl.gz     fit the weights to the other half
python -m benchmarks.similar time BUGS.jsonl.gz     against a search for two words of a summary

The records have "id", "summary" and perhaps "description", and the archive holds the same bugs.
A bug that names another of them is a question, and the bug that it names the answer.
"""

import argparse
import gzip
import json
import os
import random
import re
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from math import log, sqrt
from pathlib import Path
from statistics import median, quantiles

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "bugarchive.settings")
django.setup()

from bugarchive.archive.models import Bug, Crash  # noqa: E402
from bugarchive.archive.queries.lookup import find_bug  # noqa: E402
from bugarchive.gcc.markers import find_marker  # noqa: E402
from bugarchive.gcc.references import bug_numbers  # noqa: E402
from bugarchive.search.engines.interface import Either, Phrase, Reader  # noqa: E402
from bugarchive.search.finding import Search, bugs_of, find  # noqa: E402
from bugarchive.search.index import consult  # noqa: E402
from bugarchive.search.similar import nearest, resemblance, similar_bugs  # noqa: E402
from bugarchive.search.similar.traits import read_traits  # noqa: E402
from bugarchive.search.tokens import parts  # noqa: E402

TIMED = 200
TUNING_STEPS = (0.0, 0.05, 0.1, 0.15, 0.2, 0.3, 0.5, 0.75, 1.0, 1.5, 2.0)


@dataclass(frozen=True)
class CrossReference:
    """A bug, with the numbers of the bugs that it names struck from its text."""

    bug: Bug
    summary: str
    inquiry: nearest.Inquiry
    named: frozenset[int]


def cross_references(path: Path, *, for_tuning: bool) -> list[CrossReference]:
    """The halves go by the bug named, so that a much-named bug stays in one."""
    with gzip.open(path) as lines:
        records = {record["id"]: record for record in map(json.loads, lines)}
    # A meta-bug is named as a folder is, not for being alike.
    answers = {n for n, record in records.items() if "meta" not in parts(record["summary"])}
    found = []
    for number, record in records.items():
        named = bug_numbers(f"{record['summary']}\n{record.get('description', '')}") - {number}
        if (named := named & answers) and (min(named) % 2 == 0) == for_tuning:
            inquiry = nearest.inquiry_of(bug := find_bug(number))
            strike = partial(re.compile("|".join(map(str, named))).sub, "")
            own = read_traits([bug])[bug.key]
            own = replace(own, summary=strike(own.summary), description=strike(own.description))
            inquiry = replace(inquiry, traits=own)
            found.append(CrossReference(bug, own.summary, inquiry, frozenset(named)))
    return found


def by_resemblance(case: CrossReference) -> list[int]:
    return [each.bug.number for each in nearest.nearest_bugs(case.inquiry, 10)]


def by_any_summary_word(case: CrossReference) -> list[int]:
    """What a user gets by typing the summary's words with OR between them."""
    words = dict.fromkeys(parts(_unmarked(case.summary)))
    query = " OR ".join(f'"{word}"' for word in words)
    return [hit.bug.number for hit in find(Search(query, limit=11)).hits if hit.bug != case.bug]


def by_first_release(case: CrossReference) -> list[int]:
    """The first release's rule: the same crash, or else summaries with a cosine of 0.4."""
    if Crash.objects.filter(bug=case.bug).exists():
        return [each.bug.number for each in case.inquiry.same_crash]
    return consult(partial(_by_summary_cosine, case))


def _by_summary_cosine(case: CrossReference, reader: Reader) -> list[int]:
    def mass(words: set[str]) -> float:
        return sum(
            log(1 + reader.size() / (1 + reader.frequency("summary", w))) ** 2 for w in words
        )

    def cosine(other: Bug) -> float:
        theirs = set(parts(_unmarked(other.title)))
        shared = ours & theirs
        return mass(shared) / sqrt(mass(ours) * mass(theirs)) if len(shared) > 1 else 0

    ours = set(parts(_unmarked(case.summary)))
    rarest = sorted(sorted(ours), key=lambda word: -mass({word}))[:10]
    keys = reader.top(Either(tuple(Phrase("summary", (word,)) for word in rarest)), None, 0, 21)
    rated = sorted(((cosine(bug), bug.number) for bug in bugs_of(keys)), reverse=True)
    return [number for value, number in rated if value >= 0.4 and number != case.bug.number]


def _unmarked(summary: str) -> str:
    marker = find_marker(summary)
    return f"{summary[: marker.start]} {summary[marker.end :]}" if marker else summary


def score(path: Path, *, for_tuning: bool = False) -> None:
    cases = cross_references(path, for_tuning=for_tuning)
    for method in (by_first_release, by_any_summary_word, by_resemblance):
        answers = [(case.named, method(case)) for case in cases]
        hits = {n: sum(not named.isdisjoint(ids[:n]) for named, ids in answers) for n in (1, 5, 10)}
        figures = "; ".join(f"top {n}: {hit} ({hit / len(cases):.2f})" for n, hit in hits.items())
        print(f"{method.__name__:20} of {len(cases)}: {figures}")


def tune(path: Path) -> None:
    """One weight at a time, for the mean reciprocal rank. A small gain moves nothing."""
    nearest.LEAST_SUBSTANCE = 0.0
    rated = [
        [
            (each.resemblance, each.bug.number in case.named)
            for each in nearest.nearest_bugs(case.inquiry, 100)
        ]
        for case in cross_references(path, for_tuning=True)
    ]
    weights = resemblance.WEIGHTS

    def merit(name: str, weight: float) -> float:
        weights[name] = weight
        orders = ([is_named for _, is_named in sorted(r, key=lambda p: -p[0].score)] for r in rated)
        return sum(1 / (1 + order.index(True)) for order in orders if any(order)) / len(rated)

    print(f"among the candidates: {sum(any(p[1] for p in r) for r in rated)} of {len(rated)}")
    for name in [*weights] * 2:
        now = weights[name]
        merits = {step: merit(name, step) + 0.005 * (step == now) for step in (now, *TUNING_STEPS)}
        weights[name] = max(merits, key=merits.__getitem__)
    print(weights, f"mean reciprocal rank {merit('text', weights['text']):.3f}")


def times(path: Path) -> None:
    """In processor time, which other work on the machine disturbs least."""
    with gzip.open(path) as lines:
        numbers = [record["id"] for record in map(json.loads, lines)]
    chance = random.Random(0)
    bugs = [find_bug(number) for number in chance.sample(numbers, TIMED)]

    def search(bug: Bug) -> object:
        words = [word for word in parts(_unmarked(bug.title)) if word.isalpha()]
        return find(Search(" ".join(chance.sample(words, min(2, len(words))))))

    method: Callable[[Bug], object]
    for method in (search, similar_bugs):
        spent = []
        for bug in [bugs[0], *bugs]:
            start = time.process_time()
            method(bug)
            spent.append(1000 * (time.process_time() - start))
        p95 = quantiles(spent[1:], n=20)[-1]
        print(f"{method.__name__:14} median {median(spent[1:]):.1f} ms, p95 {p95:.1f} ms")


if __name__ == "__main__":
    tasks: dict[str, Callable[[Path], None]] = {"score": score, "tune": tune, "time": times}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", choices=tasks)
    parser.add_argument("corpus", type=Path)
    arguments = parser.parse_args()
    tasks[arguments.task](arguments.corpus)
