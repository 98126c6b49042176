"""A digest as plain text for a mailing list."""

from collections.abc import Iterator

from rich.cells import cell_len, set_cell_size
from rich.console import Console
from rich.text import Text

from bugarchive.bugmail.addresses import hide_addresses
from bugarchive.reports.wording.document import DigestEntry, Document, Section, Table, Tally
from bugarchive.reports.wording.phrases import remark_text

WIDTH = 72
INDENT = " " * 4


def as_text(document: Document, site: str) -> str:
    """The digest with no line over WIDTH, except a link. `site` is "" where there is none."""
    blocks = [
        [*_heading(document.title, "="), *_wrapped(f"{document.period}.")],
        *(_wrapped(note) for note in (*document.notes, document.opening)),
        *(list(_section(section, site)) for section in document.opening_sections),
        _wrapped(document.headline),
    ]
    if document.table:
        notes = _wrapped(" ".join(document.footnotes))
        blocks += [[*_heading(document.table_title), *table_lines(document.table)], notes]
    blocks += [[*_heading(tally.title), *_wrapped(tally_text(tally))] for tally in document.tallies]
    blocks += [list(_section(section, site)) for section in document.sections]
    blocks.append(_wrapped(mass_edits_text(document)))
    if site:
        blocks.append(["This digest, with links:", site + document.path])
    elif any(section.unnamed for section in (*document.opening_sections, *document.sections)):
        blocks.append(["For every bug's line, run bugarchive digest with --all."])
    return "\n\n".join("\n".join(block) for block in blocks if block) + "\n"


def _heading(title: str, rule: str = "-") -> list[str]:
    lines = _wrapped(title)
    return [*lines, rule * max(map(cell_len, lines))]


def _wrapped(text: str, indent: str = "") -> list[str]:
    """By columns, of which a Chinese character takes two."""
    text, room = " ".join(hide_addresses(text).split()), WIDTH - len(indent)
    if cell_len(text) <= room:
        return [indent + text] if text else []
    return [indent + line.plain.rstrip() for line in Text(text).wrap(Console(), room)]


def _clipped(text: str) -> str:
    return text if cell_len(text) <= WIDTH else f"{set_cell_size(text, WIDTH - 3).rstrip()}..."


def table_lines(table: Table) -> list[str]:
    """The changes stand beside their counts, or below them where that would be too wide."""
    beside = [
        [row.label, *(text for count in row.counts for text in (str(count.number), count.change))]
        for row in table.rows
    ]
    heads = [head.replace("State unknown", "State?") for head in table.heads]
    lines = _columns([["", *(text for head in heads for text in (head, ""))], *beside], step=2)
    if max(map(len, lines)) <= WIDTH:
        return lines
    below = [row for cells in beside for row in ([cells[0], *cells[1::2]], ["", *cells[2::2]])]
    return [line for line in _columns([["", *heads], *below], step=1) if line]


def _columns(rows: list[list[str]], step: int) -> list[str]:
    """After the labels, every `step`th column is a number, and any other its change."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]

    def cell(position: int, text: str) -> str:
        width = widths[position]
        if position and (position - 1) % step == 0:
            return text.rjust(width + 2)
        return f"{' ' * bool(position and width)}{text:<{width}}"

    return ["".join(cell(*each) for each in enumerate(row)).rstrip() for row in rows]


def tally_text(tally: Tally) -> str:
    counts = [f"{count.label}: {count.number:,}" for count in tally.counts]
    return ", ".join(counts) + (f", and {tally.rest:,} more" if tally.rest else "")


def mass_edits_text(document: Document) -> str:
    edits = "; ".join(f"{edit.number:,} {edit.label}" for edit in document.mass_edits)
    return f"Mass edits, not counted as activity: {edits}." if edits else ""


def _section(section: Section, site: str) -> Iterator[str]:
    yield from _heading(f"{section.title} ({section.total:,})")
    for entry in section.entries:
        head = " ".join(filter(None, (str(entry.bug.number), entry.bug.priority, entry.title)))
        yield _clipped(head)
        yield from _wrapped(details_text(entry), INDENT)
    yield from _wrapped(rest_text(section, [str(bug.number) for bug in section.numbered]))
    if site and section.unnamed:
        yield site + section.path


def details_text(entry: DigestEntry) -> str:
    return "; ".join(filter(None, (entry.facts, remark_text(entry.remark))))


def rest_text(section: Section, numbers: list[str]) -> str:
    rest = " ".join(numbers + [f"and {section.unnamed:,} more"] * bool(section.unnamed))
    return f"Also {rest}" if numbers and section.entries else rest
