"""The index follows the database, and mends itself."""

import json
import os
import shutil
import signal
import subprocess
import sys
import uuid
from dataclasses import replace

import pytest
from django.db import transaction

from bugarchive.archive.ingest.derive import fold_dirty_bugs
from bugarchive.archive.ingest.forget import forget
from bugarchive.archive.ingest.run import ingest
from bugarchive.archive.models import Archive, Bug, Message
from bugarchive.archive.storage.writing import writing
from bugarchive.search.engines.interface import DamagedIndex
from bugarchive.search.finding import matching_keys
from bugarchive.search.index import (
    IndexStatus,
    IndexUnavailable,
    catch_up,
    check_index,
    consult,
    index_status,
    rebuild_index,
    updating,
)
from bugarchive.search.index.checksums import keeping_checksums
from bugarchive.search.index.folders import Generation, engine_root, index_root
from bugarchive.search.index.pulse import beat
from bugarchive.search.query import parse_query
from bugarchive.sources.items import RawMessage
from tests.search.sample import sample_mails
from tests.support.bugzilla import Thread, write_mbox

LAMBDA_BUGS = {101, 103}


def found(query):
    return matching_keys(parse_query(query))


def store_without_indexing(number, summary):
    ingest([RawMessage(Thread(number, summary).file("2026-04-01 00:00", "New."))])


def forget_bug(key):
    forget([mail.content_hash for mail in Message.objects.filter(bug_key=key)], lambda *_: None)
    fold_dirty_bugs()


def test_new_changed_and_removed_bugs_are_taken_in_without_a_rebuild(sample):
    generation, progress = Generation.published().name, []
    store_without_indexing(105, "Another lambda")
    ingest([RawMessage(Thread(103, "Retitled").update("2026-04-01 00:00", status="WAITING"))])
    forget_bug(101)
    assert index_status() == IndexStatus(is_ready=True, lag=3)
    assert check_index() == [
        "the search index has yet to take in the latest mail on bugs 101, 103, 105"
    ]
    catch_up(lambda done, total: progress.append((done, total)))
    assert (found("lambda"), found("summary:slow"), found("WAITING")) == ({103, 105}, set(), {103})
    assert (index_status().lag, check_index(), progress) == (0, [], [(2, 2)])
    assert Generation.published().name == generation


def test_with_nothing_to_do_nothing_is_written(sample, django_assert_num_queries):
    note = engine_root() / "position.json"
    before = note.stat().st_ino
    with django_assert_num_queries(2):
        catch_up()
    assert note.stat().st_ino == before


def overwrite_files():
    for path in Generation.published().folder.iterdir():
        if path.is_file():
            path.write_bytes(b"\x9c" * path.stat().st_size)


def truncate_largest_file():
    largest = max(Generation.published().folder.iterdir(), key=lambda path: path.stat().st_size)
    largest.write_bytes(largest.read_bytes()[:100])


HARMS = {
    "deleted": lambda: shutil.rmtree(index_root()),
    "files deleted": lambda: shutil.rmtree(Generation.published().folder),
    "overwritten": overwrite_files,
    "truncated": truncate_largest_file,
    "note torn": lambda: (engine_root() / "position.json").write_text('{"na'),
    "foreign": lambda: Archive.objects.update(uuid=uuid.uuid4()),
    "ahead": lambda: replace(Generation.published(), position=2**60).publish(),
    "outdated": lambda: replace(Generation.published(), schema=0).publish(),
}


@pytest.mark.parametrize("harm", HARMS)
def test_an_index_that_cannot_be_trusted_is_refused_and_then_rebuilt(sample, harm):
    HARMS[harm]()
    with pytest.raises(IndexUnavailable):
        found("lambda")
    assert (index_status().is_ready, index_status().lag) == (False, 5)
    assert len(check_index()) == 1
    catch_up()
    assert (found("lambda"), check_index(), index_status().state) == (LAMBDA_BUGS, [], "ready")
    assert len(list(engine_root().glob("*/"))) == 1


def test_damage_is_noticed_without_a_search(sample):
    overwrite_files()
    catch_up()
    assert found("lambda") == LAMBDA_BUGS


def test_the_check_finds_an_index_that_differs_and_has_it_rebuilt(sample):
    Generation.published().engine().write([101], [])
    Bug.objects.filter(key=102).update(stamp=0)
    Bug.objects.filter(key=104).delete()
    assert check_index() == [
        "the search index lacks bug 101",
        "the search index still holds the removed bug 104",
        "the search index has a wrong copy of bug 102",
    ]
    catch_up()
    assert (found("lambda"), check_index()) == (LAMBDA_BUGS, [])


def test_a_restored_backup_that_has_overtaken_the_index_is_noticed(sample):
    def comment(number, word):
        ingest([RawMessage(Thread(number, "Same").update("2026-04-01 00:00", word))])

    with transaction.atomic():
        comment(101, "albatross")
        catch_up()
        transaction.set_rollback(True)
    comment(102, "bittern")
    while Archive.current().counter <= Generation.published().position:
        with writing():
            pass
    with pytest.raises(IndexUnavailable):
        found("albatross")
    catch_up()
    assert (found("albatross"), found("bittern")) == (set(), {102})


def zero_a_stretch_of_the_largest_file():
    largest = max(Generation.published().folder.iterdir(), key=lambda path: path.stat().st_size)
    with largest.open("r+b") as file:
        file.seek(largest.stat().st_size // 2)
        file.write(bytes(200))


def test_the_check_finds_damage_that_opening_the_index_does_not(sample):
    zero_a_stretch_of_the_largest_file()
    store_without_indexing(105, "A later write must not bless the damage")
    name = Generation.published().name
    catch_up()
    if Generation.published().name == name:  # Unless that write met the damage itself.
        [fault] = check_index()
        assert fault.endswith("is not as it was written")
    catch_up()
    assert Generation.published().name != name
    assert (found("lambda"), check_index()) == (LAMBDA_BUGS, [])


def test_damage_is_not_merged_into_a_file_with_a_good_checksum(tmp_path):
    with keeping_checksums(tmp_path):
        (tmp_path / "old").write_text("sound")
    (tmp_path / "old").write_text("rotten")
    with pytest.raises(DamagedIndex, match="old is not"), keeping_checksums(tmp_path):
        (tmp_path / "new").write_text((tmp_path / "old").read_text())
        (tmp_path / "old").unlink()


def test_a_lagging_index_is_stuck_without_a_pulse_or_while_writes_fail(sample, monkeypatch):
    os.utime(index_root() / "pulse", (0, 0))
    assert not index_status().is_stuck
    store_without_indexing(105, "Another lambda")
    assert index_status().is_stuck
    beat()
    assert not index_status().is_stuck
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(updating, "make_documents", lambda rows: 1 / 0)
        catch_up()
    assert index_status().is_stuck
    catch_up()
    store_without_indexing(106, "Yet another")
    assert not index_status().is_stuck


def test_a_bug_that_was_deleted_by_hand_is_noticed(sample):
    Bug.objects.filter(key=103).delete()
    store_without_indexing(105, "Another lambda")
    catch_up()
    assert found("lambda") == {101, 105}


def test_a_run_that_dies_before_noting_its_position_is_safely_repeated(sample):
    before = Generation.published()
    store_without_indexing(105, "Another lambda")
    catch_up()
    before.publish()
    catch_up()
    assert (check_index(), Generation.published().name) == ([], before.name)


def test_a_reader_whose_generation_is_swapped_away_tries_the_new_one(sample, monkeypatch):
    published, old = Generation.published, Generation.published()
    rebuild_index()
    notes = iter([old, published()])
    monkeypatch.setattr(Generation, "published", lambda: next(notes))
    assert consult(lambda reader: reader.size()) == 5


def test_a_rebuild_keeps_answering_and_leaves_no_older_file(sample, settings):
    chosen = settings.SEARCH_ENGINE
    settings.SEARCH_ENGINE = {"tantivy": "whoosh", "whoosh": "tantivy"}[chosen]
    catch_up()
    settings.SEARCH_ENGINE = chosen
    old_folder, meanwhile = Generation.published().folder, []
    forget_bug(103)
    rebuild_index(lambda *_: meanwhile.append(found("tsubst_copy is:regression")))
    assert meanwhile == [{101}]
    assert not old_folder.exists() and list(index_root().glob("*/")) == [engine_root()]
    assert consult(lambda reader: reader.frequency("quoted", "aardvark")) == 0


def test_many_bugs_are_indexed_by_worker_processes(archive, monkeypatch):
    monkeypatch.setattr(updating, "BATCH_BUGS", 1)
    archive.add(*sample_mails())
    assert (found("lambda"), check_index()) == (LAMBDA_BUGS, [])


KILLED_WHILE_WRITING = """
import os, signal, django
os.environ["DJANGO_SETTINGS_MODULE"] = "bugarchive.settings"
django.setup()
from bugarchive.search.index import rebuild_index
rebuild_index(lambda *_: os.kill(os.getpid(), signal.SIGKILL))
"""


@pytest.mark.parametrize("engine", ["tantivy", "whoosh"])
def test_a_killed_rebuild_is_finished_by_the_next_command(installation, tmp_path, engine):
    installation.env["BUGARCHIVE_SEARCH"] = engine
    installation.run("ingest", write_mbox(tmp_path / "mail", sample_mails()[:2]))
    note = installation.folder / "index" / engine / "position.json"
    old_name = json.loads(note.read_text())["name"]
    killed = subprocess.run([sys.executable, "-c", KILLED_WHILE_WRITING], env=installation.env)
    assert killed.returncode == -signal.SIGKILL
    assert installation.json("search", "lambda")["total"] == 1
    (folder,) = note.parent.glob("*/")
    assert folder.name != old_name
