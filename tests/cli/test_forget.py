import sqlite3
import subprocess
from contextlib import closing

import pytest

from bugarchive.archive.storage.compression import compress
from tests.archive.test_forget import copies, message_id
from tests.support.bugzilla import Thread, write_mbox
from tests.support.installation import Installation


@pytest.mark.parametrize("engine", ["tantivy", "whoosh"])
def test_no_trace_stays_and_an_export_carries_the_tombstones(tmp_path, engine):
    thread = Thread(4242, "Widget melts")
    thread.file("2025-06-01", "It melts.")
    private = Thread(4243, "zanzibar").file("2025-06-02", "My key is zanzibar.")
    box = write_mbox(tmp_path / "box", [*thread.mails, *copies(private)])

    def holders(trace):
        files = (path for path in old.folder.rglob("*") if path.is_file())
        return {path.name for path in files if trace in path.read_bytes()}

    with Installation(tmp_path / "old", DATABASE_URL="", BUGARCHIVE_SEARCH=engine) as old:
        old.run("ingest", box)
        # An open connection, such as a server's, keeps SQLite from removing its log.
        database = old.enter_context(closing(sqlite3.connect(old.folder / "archive.sqlite3")))
        database.execute("PRAGMA secure_delete=OFF")
        with database:
            database.execute("UPDATE archive_bug SET summary = summary || hex(zeroblob(5000))")
        assert holders(b"anzibar") >= {"archive.sqlite3", "archive.sqlite3-wal"}
        assert holders(compress(private))
        # Tantivy compresses its words, so only the absence of its files shows that they are gone.
        [old_index] = old.folder.glob("index/*/*/")
        said = old.run("forget", message_id(private)).stdout
        assert "Removed 4 messages" in said
        assert "git mirror" in said
        assert holders(b"anzibar") == holders(compress(private)) == set()
        assert not old_index.exists()
        export = subprocess.check_output(old.command("export", "-"), env=old.env)

    with Installation(tmp_path / "new") as new:
        new.run("ingest", "-", input=export.decode())
        counts = new.json("ingest", box)
        assert (counts["already_stored"], counts["forgotten"]) == (1, 4)
