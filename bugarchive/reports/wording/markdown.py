"""A digest as Markdown, in which a bug's text is never markup."""

import re

from bugarchive.bugmail.addresses import hide_addresses
from bugarchive.bugmail.notification import GCC_TRACKER
from bugarchive.links import bug_path, bugzilla_url
from bugarchive.reports.past import BugState
from bugarchive.reports.wording.document import Count, DigestEntry, Document, OpenNumber, Section
from bugarchive.reports.wording.text import (
    details_text,
    mass_edits_text,
    rest_text,
    tally_text,
)

MARKDOWN_PUNCTUATION = re.compile(r"[\\`*_\[\]<>&|~$@#]")
# GitHub makes a link of any bare web address.
BARE_LINK = re.compile(r"(?i)(?<=\w):(?=//)|(?<=\bwww)\.")


def as_markdown(document: Document, site: str) -> str:
    """The digest with its bugs linked. `site` is "" where there is none."""
    blocks = [f"# {_escaped(document.title)}", f"{document.period}."]
    blocks += [*(f"> {_escaped(note)}" for note in document.notes), _escaped(document.opening)]
    blocks += [block for section in document.opening_sections for block in _section(section, site)]
    blocks.append(_escaped(document.headline))
    if table := document.table:
        rows = [["Branch", *table.heads], ["---", *["--:"] * len(table.heads)]]
        rows += [[row.label, *(_count(each, site) for each in row.counts)] for row in table.rows]
        blocks += [
            f"## {document.table_title}",
            "\n".join(f"| {' | '.join(row)} |" for row in rows),
        ]
        blocks.append(" ".join(document.footnotes))
    for tally in document.tallies:
        blocks += [f"## {tally.title}", _escaped(tally_text(tally))]
    blocks += [block for section in document.sections for block in _section(section, site)]
    blocks.append(_escaped(mass_edits_text(document)))
    return "\n\n".join(filter(None, blocks)) + "\n"


def _section(section: Section, site: str) -> list[str]:
    return [
        f"## {_escaped(section.title)} ({_count(Count(section.total, section.path), site)})",
        "\n".join(_markdown_entry(entry, site) for entry in section.entries),
        rest_text(section, [_bug_link(bug, site) for bug in section.numbered]),
    ]


def _escaped(text: str) -> str:
    text = MARKDOWN_PUNCTUATION.sub(r"\\\g<0>", " ".join(hide_addresses(text).split()))
    return BARE_LINK.sub(r"\\\g<0>", text)


def _count(count: Count, site: str) -> str:
    number = f"{count.number:,}"
    linked = f"[{number}]({site}{count.path})" if site and count.number else number
    return f"{linked} ({count.change})" if count.change else linked


def _bug_link(bug: BugState | OpenNumber, site: str) -> str:
    url = _bug_url(bug, site)
    return f"[{bug.number}]({url})" if url else str(bug.number)


def _markdown_entry(entry: DigestEntry, site: str) -> str:
    words = " ".join(filter(None, (entry.bug.priority, entry.title)))
    details = f" ({details_text(entry)})" if details_text(entry) else ""
    return f"- {_bug_link(entry.bug, site)} {_escaped(words + details)}"


def _bug_url(bug: BugState | OpenNumber, site: str) -> str | None:
    """On our site if it is public, or else in the bug's own Bugzilla."""
    if site:
        return site + bug_path(bug.tracker, bug.number)
    return bugzilla_url(bug.tracker, None, bug.number) if bug.tracker == GCC_TRACKER else None
