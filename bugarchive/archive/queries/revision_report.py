"""All that the archive knows of one revision."""

from dataclasses import dataclass

from bugarchive.archive.models import Bug, Commit, Mention
from bugarchive.archive.queries.lookup import NotFound
from bugarchive.archive.queries.revision_identity import RevisionIdentities
from bugarchive.archive.queries.revision_links import RevisionLinks, links_of_revision
from bugarchive.archive.storage.threads import load_thread
from bugarchive.fold.claims import CommitRelation
from bugarchive.gcc.commits import read_commit
from bugarchive.gcc.revisions import Revision, parse_revision


@dataclass(frozen=True, slots=True)
class RevisionReport:
    """`commit` and `message` are known once the commit has been posted on some bug."""

    revision: Revision
    links: RevisionLinks
    bugs: dict[int, Bug]
    commit: Commit | None
    message: str | None
    picked_from: list[Revision]
    reverts: list[Revision]
    backports: list[Commit]
    reverted_by: list[Commit]


def report_on_revision(spelling: str) -> RevisionReport:
    asked = parse_revision(spelling)
    if not asked:
        raise NotFound(f"{spelling[:80]!r} is no revision: write r13-3358, r256989 or g:HASH")
    links = links_of_revision(asked)
    if not links.all:
        raise NotFound(f"no mail in the archive names the revision {asked.label}")
    revision = links.all[0].revision
    posted = next((link.mention for link in links.all if link.is_posted), None)
    place = {"bug": posted.bug_id, "anchor": posted.anchor} if posted else None
    named_in_it = list(Mention.objects.filter(**place)) if place else []
    identities = RevisionIdentities([revision, *(mention.revision for mention in named_in_it)])
    named = [(mention.tie, identities.fullest(mention.revision)) for mention in named_in_it]
    naming_it = _commits_naming(identities.mentions_of([revision]))
    return RevisionReport(
        revision=revision,
        links=links,
        bugs=Bug.objects.in_bulk([link.bug_key for link in links.all]),
        commit=Commit.objects.filter(**place).first() if place else None,
        message=_message(posted) if posted else None,
        picked_from=[other for tie, other in named if tie == CommitRelation.PICKED],
        reverts=[other for tie, other in named if tie == CommitRelation.REVERTED],
        backports=[commit for tie, commit in naming_it if tie == CommitRelation.PICKED],
        reverted_by=[commit for tie, commit in naming_it if tie == CommitRelation.REVERTED],
    )


def _message(posted: Mention) -> str | None:
    comment = load_thread(posted.bug_id).comment_at(posted.anchor)
    commit = read_commit(comment.text) if comment else None
    return commit.message if commit else None


def _commits_naming(mentions: list[Mention]) -> list[tuple[str | None, Commit]]:
    """Each commit once, though it was posted on every bug that it names."""
    telling = (CommitRelation.PICKED, CommitRelation.REVERTED)
    ties = {(m.bug_id, m.anchor): m.tie for m in mentions if m.tie in telling}
    commits = Commit.objects.filter(bug__in={key for key, _ in ties}).order_by("date", "pk")
    found = {
        commit.revision: (ties[commit.bug_id, commit.anchor], commit)
        for commit in commits
        if (commit.bug_id, commit.anchor) in ties and commit.revision != Revision()
    }
    return list(found.values())
