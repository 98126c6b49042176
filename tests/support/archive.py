"""An archive in the test database."""

from bugarchive.archive.ingest.run import ingest
from bugarchive.archive.models import Archive
from bugarchive.archive.queries.lookup import find_bug
from bugarchive.search.index import catch_up
from bugarchive.sources.content import canonical
from bugarchive.sources.items import RawMessage


class ArchiveUnderTest:
    def __init__(self):
        Archive.current()

    def add(self, *mails, tracker=None):
        """Each of `mails` is a message's bytes or a Thread. Returns the counts."""
        contents = [content for mail in mails for content in getattr(mail, "mails", [mail])]
        counts = ingest([RawMessage(canonical(content)) for content in contents], tracker)
        catch_up()
        return counts

    def bug(self, number, tracker=None):
        return find_bug(number, tracker)
