"""What Bugzilla and mailing lists add under the last comment.

A person can type or paste any of it, so a footer counts only if nothing but footers follows it.
"""

import re

from bugarchive.bugmail.links import BUG_URL_LINE

FOOTER_REACH = 4000

SIGNATURE_WORDING = "You are receiving this mail because:"
SIGNATURE = re.compile(
    rf"""
    \n (?: --\ ?\n (?:(?!--\ ?\n).{{0,200}}+\n){{0,6}}? )?     # and any lines of the site's own
    (?:-------\ )? {re.escape(SIGNATURE_WORDING)} (?:\ -------)? \ *+
    (?: \n\n?[ \t*]*+ You\ .*+ )*+                             # You reported the bug.
    \s*+ (?P<after> (?s:.*) )
    """,
    re.VERBOSE,
)
# Between `-- ` and Bugzilla's wording there is only the site's advice, never a person's name.
SITE_ADVICE = re.compile(r"\n--\s*+(?:-------|You |Configure |Please |To |Do not |Reply )")
LIST_FOOTER = re.compile(r"[-_=]{20}|-- ?\n|.{0,200}(?:nsubscribe|mailing list)|\Z")
PIPERMAIL_STUBS = re.compile(
    r"\n-{14} next part -{14}\n(?:An? .{1,80} scrubbed\.\.\.\n(?:\w[\w ]{1,9}: .*+\n?)*+\s*+)"
)
MAILMAN_FOOTER = re.compile(r"\n_{40,50}\n(?P<list>\S++) mailing list.*+\n(?:.++\n?){1,3}\s*+\Z")
REFERENCED_BUGS = "\nReferenced Bugs:\n\n"
REFERENCED_TITLE = re.compile(r"\n\[\w+ [^\]\n]{1,100}\].*+(?:\n.++){0,5}\s*+")


def cut_footers(text: str, list_id: str = "") -> str:
    """The text without its footers. `list_id` is the mail's List-Id header."""
    start = max(0, len(text) - FOOTER_REACH)
    tail = text[start:]
    if "next part" in tail:
        tail = _cut_pipermail_stubs(tail)
    if " mailing list" in tail:
        footer = MAILMAN_FOOTER.search(tail)
        if footer and footer["list"].lower() in list_id.lower():
            tail = tail[: footer.start()]
    if SIGNATURE_WORDING in tail:
        tail = _cut_signature(tail)
    return _cut_referenced_bugs(text[:start] + tail)


def _cut_pipermail_stubs(tail: str) -> str:
    end = len(tail)
    while (start := tail.rfind("\n-------------- next part", 0, end)) >= 0:
        if not PIPERMAIL_STUBS.fullmatch(tail, start, end):
            break
        end = start
    return tail[:end]


def _cut_signature(tail: str) -> str:
    wording = tail.rfind("\n", 0, tail.rfind(SIGNATURE_WORDING))
    dashes = max(tail.rfind("\n-- \n", 0, wording + 1), tail.rfind("\n--\n", 0, wording + 1))
    signature = SIGNATURE.match(tail, dashes) if SITE_ADVICE.match(tail, dashes) else None
    if not signature or signature.start("after") < wording:
        signature = SIGNATURE.match(tail, wording)
    if signature and LIST_FOOTER.match(signature["after"]):
        return tail[: signature.start()]
    return tail


def _cut_referenced_bugs(text: str) -> str:
    start = text.rfind(REFERENCED_BUGS)
    if start < 0:
        return text
    links = list(BUG_URL_LINE.finditer(text, start))
    if not links or links[0].start() != start + len(REFERENCED_BUGS):
        return text
    ends = [link.start() for link in links[1:]] + [len(text)]
    titles = (
        REFERENCED_TITLE.fullmatch(text, link.end(), end)
        for link, end in zip(links, ends, strict=True)
    )
    return text[:start] if all(titles) else text
