"""Measure crash matching against the archive in BUGARCHIVE_DATA. docs/matching.md has the figures.

python -m benchmarks.matching pastes PASTES.jsonl      records of "bug", "kind", "gcc", "paste"
python -m benchmarks.matching failures CASES.jsonl     records of "bug", "also", "gcc", "text"
python -m benchmarks.matching frames BUGS.jsonl.gz     records of "id" and "description"
python -m benchmarks.matching logs                     logs of 20 MB; needs no archive
python -m benchmarks.matching busiest                  the sites with most bugs
"""

import argparse
import gzip
import json
import os
import random
import re
import time
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median
from typing import Any

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "bugarchive.settings")
django.setup()

from django.db import transaction  # noqa: E402

from bugarchive.archive.models import Crash as Row  # noqa: E402
from bugarchive.gcc.crashes import Crash, find_crashes  # noqa: E402
from bugarchive.gcc.crashes.translations import translations  # noqa: E402
from bugarchive.matching import (  # noqa: E402
    LogMatch,
    Verdict,
    match_log,
    top_crash_sites,
)
from bugarchive.matching.logs import read_log  # noqa: E402
from tests.gcc.crashes.samples import DAMAGE  # noqa: E402

Record = dict[str, Any]
LOG_BYTES = 20_000_000
SHARE_INLINED = 0.3
ICE = "a.cc:1:2: internal compiler error: "
SITE = re.compile(r"(?<=error: )in (\S+), at (\S+):(\d+)")


def offered(match: LogMatch) -> list[int]:
    is_offer = match.verdict in (Verdict.MATCHES, Verdict.SAME_PLACE)
    return [result.bug.number for result in match.results] if is_offer else []


def score(name: str, cases: list[Record], change: Callable[[str], str] = str) -> None:
    count: Counter[str] = Counter()
    for case in cases:
        match = match_log(change(case["paste"]), gcc=case["gcc"])
        ids, kind, is_claim = offered(match), case["kind"], match.verdict is Verdict.MATCHES
        is_first = ids[:1] == [case["bug"]]
        count.update({kind: 1, f"{kind} 1": is_first, f"{kind} 10": case["bug"] in ids})
        count.update({f"{kind} any": bool(ids), "claims": is_claim, "true": is_claim and is_first})
    figures = [
        f"{kind} first {count[f'{kind} 1']}, top ten {count[f'{kind} 10']} of {count[kind]}"
        for kind in sorted({case["kind"] for case in cases} - {"signal-only", "not-described"})
    ]
    if signals := count["signal-only"]:
        figures.append(f"bare signals given bugs {count['signal-only any']} of {signals}")
    print(f"{name:24}", *figures, f"matches right {count['true']} of {count['claims']}", sep="; ")


def pastes(path: Path) -> None:
    cases = [json.loads(line) for line in path.read_bytes().splitlines()]
    chance = random.Random(0)
    score("all", cases)
    score("without the version", [{**case, "gcc": None} for case in cases])
    score("damaged", cases, lambda log: chance.choice(list(DAMAGE.values()))(log))
    score("translated", cases, lambda log: translated(log, chance))
    described = [case for case in cases if case["kind"] not in ("signal-only", "not-described")]
    print(f"with the true bug's crashes hidden: matches {sum(map(claims_another, described))}")


def claims_another(case: Record) -> bool:
    with transaction.atomic():
        Row.objects.filter(bug__number=case["bug"]).delete()
        verdict = match_log(case["paste"], gcc=case["gcc"]).verdict
        transaction.set_rollback(True)
    return verdict is Verdict.MATCHES


def failures(path: Path) -> None:
    """A case whose bug is null is a programmer's own mistake."""
    count: Counter[str] = Counter()
    for case in map(json.loads, path.read_bytes().splitlines()):
        first = match_log(case["text"], gcc=case["gcc"]).failures[0]
        true = {case["bug"], *case.get("also", [])}
        right = [any(bug.number in true for bug in (r.bug, *r.duplicates)) for r in first.results]
        is_claim, is_first = first.verdict == "matches", right[:1] == [True]
        count.update({"with a bug": case["bug"] is not None, "first": is_first})
        count.update({"top ten": any(right), "claims": is_claim, "true": is_claim and is_first})
        count["own mistakes blamed"] += is_claim and case["bug"] is None
    print(*(f"{name} {number}" for name, number in count.items()), sep="; ")


def translated(log: str, chance: random.Random) -> str:
    language = chance.choice([each for each in translations() if each.ice])
    wording = language.formats.get("in %s, at %s:%d", "in %s, at %s:%d").replace("%d", "%s")
    log = SITE.sub(lambda site: wording % site.groups(), log)
    for english, name in language.signals.items():
        log = log.replace(f"error: {english}", f"error: {name}")
    return log.replace("internal compiler error", language.ice or "")


def frames(path: Path) -> None:
    """Find each bug by its own backtrace, as a build that inlines more would print it."""
    chance, cases = random.Random(0), []
    for record in map(json.loads, gzip.decompress(path.read_bytes()).splitlines()):
        crashes = find_crashes(record.get("description", ""))
        if crashes and len(crashes[0].frames) >= 3 and not crashes[0].cause:
            cases.append((record["id"], crashes[0]))

    def case(bug: int, crash: Crash, names: list[str]) -> Record:
        trace = "".join(f"0x8d03a4 {name}()\n\t???:0\n" for name in names)
        # Another version has another line number.
        message = re.sub(r":(\d+)$", lambda n: f":{int(int(n[1]) * 1.03) + 5}", crash.message)
        return {"bug": bug, "kind": crash.kind, "gcc": None, "paste": f"{ICE}{message}\n{trace}"}

    def thinned(names: tuple[str, ...]) -> list[str]:
        return [name for name in names if chance.random() >= SHARE_INLINED]

    score("no frames", [case(bug, crash, []) for bug, crash in cases])
    score("thinned frames", [case(bug, crash, thinned(crash.frames)) for bug, crash in cases])


def large_logs() -> Iterator[tuple[str, str]]:
    building = "[ 41%] Building CXX object core/table.cc.o\nt.cc:9:2: warning: unused ‘internal’\n"
    fillings = {
        "build output": building,
        "one line": building.replace("\n", " "),
        "one ICE line repeated": f"{ICE}in unify, at cp/pt.cc:24000\n",
        "segfaults on one line": f"{ICE}Segmentation fault ",
        "the phrase alone": "internal compiler error ",
        "every language": "".join(f"{each.ice} x {each.hidden} x\n" for each in translations()),
        "empty lines": "\n",
        "carriage returns": "\r",
        "one letter": "i",
        "digits and colons": "1:",
        "colour codes": "\x1b[01;31m",
        "frames": "0x8d03a4 lookup_base(tree_node*)\n",
    }
    for name, filling in fillings.items():
        half = filling * (LOG_BYTES // 2 // len(filling.encode()))
        yield name, f"{half}{ICE}in tsubst, at cp/pt.cc:1{half}"
    yield "all different", "".join(f"{ICE}in f{n}, at a.cc:{n}\n" for n in range(300_000))


def logs() -> None:
    for name, log in large_logs():
        start = time.process_time()
        crashes = read_log([log]).crashes
        print(f"{name:24} {time.process_time() - start:5.2f} s, {len(crashes)} crashes")


def busiest() -> None:
    for site in top_crash_sites(6, by_open=False):
        row = Row.objects.filter(site=site.key).latest("comment", "pk")
        trace = "".join(f"0x8d03a4 {name}()\n" for name in row.frames)
        log = f"a.cc:1:2: error: {row.error}\n" * bool(row.error) + f"{ICE}{row.message}\n{trace}"
        times = []
        for _ in range(9):
            start = time.process_time()
            match_log(log, gcc="9.3.0")
            times.append(time.process_time() - start)
        print(f"{site.label:32} {site.all_bugs:6} bugs {median(times) * 1000:5.1f} ms")


def main() -> None:
    measures: dict[str, Callable[..., None]] = {
        f.__name__: f for f in (pastes, failures, frames, logs, busiest)
    }
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("what", choices=measures)
    parser.add_argument("path", nargs="*", type=Path)
    arguments = parser.parse_args()
    measures[arguments.what](*arguments.path)


if __name__ == "__main__":
    main()
