"""Cut a mailbox into the files that the benchmark feeds, and sample it for things to ask."""

import random
import re
from collections import Counter, deque
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO

from bugarchive import bugmail
from bugarchive.gcc.crashes import find_crashes
from bugarchive.gcc.failures import failures_in_comment
from bugarchive.gcc.markers import find_marker
from bugarchive.gcc.revisions import find_revisions
from bugarchive.sources import read_path
from bugarchive.sources.items import RawMessage

A_DAYS_MAIL = 115
SAMPLED_MESSAGES = 8000
COPIED_MESSAGES = 150_000
BUG_IN_SUBJECT = re.compile(rb"\nSubject: .*?Bug (?:\S+/)?(\d+)\]")
WORD = re.compile(r"\b[a-z]{2,}\b")
PHRASE = re.compile(r"\b[a-z]+ [a-z]+ [a-z]+\b")


@dataclass
class Workload:
    """Lists repeat what the mail repeats, so common words are asked for most often."""

    folder: Path
    messages: int = 0
    messages_by_bug: Counter[int] = field(default_factory=Counter)
    words: list[str] = field(default_factory=list)
    phrases: list[str] = field(default_factory=list)
    pastes: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    revisions: list[str] = field(default_factory=list)
    components: list[str] = field(default_factory=list)
    branch_days: list[tuple[str, str]] = field(default_factory=list)
    weeks: list[str] = field(default_factory=list)

    def mbox(self, name: str) -> Path:
        """ "bulk" and "day" are the whole; "start" is its beginning; "copies" is new mail."""
        return self.folder / f"{name}.mbox"


def messages_in(path: Path) -> Iterator[bytes]:
    return (item.content for item in read_path(path) if isinstance(item, RawMessage))


def prepare(mailbox: Path, folder: Path, start_messages: int) -> Workload:
    work, rng = Workload(folder), random.Random(1)
    sample: list[bytes] = []
    held_back: deque[bytes] = deque()
    with ExitStack() as stack:
        bulk, day, start, copies = (
            stack.enter_context(work.mbox(name).open("wb"))
            for name in ("bulk", "day", "start", "copies")
        )
        for mail in messages_in(mailbox):
            work.messages += 1
            held_back.append(mail)
            if len(held_back) > A_DAYS_MAIL:
                _append(bulk, held_back.popleft())
            if work.messages <= start_messages:
                _append(start, mail)
            if work.messages <= COPIED_MESSAGES:
                _append(copies, b"Delivered-To: another@example.org\n" + mail)
            if bug := BUG_IN_SUBJECT.search(mail):
                work.messages_by_bug[int(bug[1])] += 1
            if len(sample) < SAMPLED_MESSAGES:
                sample.append(mail)
            elif (slot := rng.randrange(work.messages)) < SAMPLED_MESSAGES:
                sample[slot] = mail
        for mail in held_back:
            _append(day, mail)
    for mail in sample:
        _harvest(work, mail)
    return work


def _append(mbox: BinaryIO, mail: bytes) -> None:
    mbox.write(b"From mboxrd@z Thu Jan  1 00:00:00 1970\n")
    mbox.write(re.sub(rb"(?m)^(>*From )", rb">\1", mail) if b"From " in mail else mail)
    mbox.write(b"\n")


def _harvest(work: Workload, mail: bytes) -> None:
    try:
        notification = bugmail.parse(mail)
    except (bugmail.NotBugmail, bugmail.BrokenMail):
        return
    if component := notification.state.get("component"):
        work.components.append(component)
    if date := notification.date:
        work.weeks.append(f"{date:%G-W%V}")
        if marker := find_marker(notification.state.get("summary", "")):
            work.branch_days += [(branch, f"{date:%Y-%m-%d}") for branch in marker.branches]
    for comment in notification.comments:
        work.words += WORD.findall(comment.text)[:20]
        work.phrases += PHRASE.findall(comment.text)[:3]
        work.revisions += [spelling.revision.label for spelling in find_revisions(comment.text)]
        if find_crashes(comment.text):
            work.pastes.append(comment.text)
        elif failures_in_comment(comment.text):
            work.failures.append(comment.text)
