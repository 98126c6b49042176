import gzip
from datetime import UTC, datetime

import pytest

from bugarchive.archive.ingest.run import ingest
from bugarchive.archive.models import Message, Tombstone
from bugarchive.archive.storage import export
from bugarchive.archive.storage.export import Exported, export_to_file
from bugarchive.errors import UserError
from bugarchive.sources import Deletion, RawMessage, read_path
from tests.sources.mails import EXTRACT, mail

TRACKERLESS = b"Comment # 3 on bug 77 from Ada Quill\n\nFrom here it works.\n"


def quietly(done, total):
    pass


def truth():
    columns = ("digest", "tracker_given", "received", "bug_key", "outcome", "packed")
    messages = Message.objects.order_by("digest").values_list(*columns)
    return list(messages), set(Tombstone.objects.values_list("pk"))


@pytest.mark.parametrize("name", ["backup.mbox", "backup.mbox.gz"])
def test_mail_envelopes_and_tombstones_come_back(archive, tmp_path, name):
    long_ago = datetime(2020, 1, 2, 3, 4, 5, tzinfo=UTC)
    archive.add(EXTRACT, b"\xff\x00garbled")
    archive.add(TRACKERLESS, tracker="https://bugs.example.org/")
    ingest([RawMessage(mail(1), received=long_ago), Deletion(mail(2))])
    before = truth()
    assert export_to_file(tmp_path / name, quietly) == Exported(messages=4, tombstones=1)
    if name.endswith(".gz"):
        assert gzip.decompress((tmp_path / name).read_bytes()).startswith(b"From ")
    Message.objects.all().delete()
    Tombstone.objects.all().delete()
    ingest(read_path(tmp_path / name))
    assert truth() == before


def test_a_failed_export_leaves_the_earlier_file(archive, tmp_path, monkeypatch):
    def disk_full(items):
        yield b"From "
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(export, "export_entries", disk_full)
    (tmp_path / "backup").write_text("earlier")
    with pytest.raises(OSError, match=r"No space left.*backup"):
        export_to_file(tmp_path / "backup", quietly)
    assert (tmp_path / "backup").read_text() == "earlier"
    assert {path.name for path in tmp_path.iterdir()} == {"backup", "data"}


@pytest.mark.parametrize("name", ["data", "missing/backup", "data/archive.sqlite3"])
def test_places_that_cannot_take_an_export(archive, tmp_path, name):
    with pytest.raises(UserError, match=name):
        export_to_file(tmp_path / name, quietly)
