import mailbox
import re

from bs4 import BeautifulSoup

from bugarchive.archive.ingest.git_sync import sync_repository
from bugarchive.archive.models import Commit, Mention
from bugarchive.archive.queries.repository_commits import find_commits
from demo.stories import threads
from demo.write_demo import MAILBOX, sent_at, write_demo
from demo.write_repository import History


def test_the_committed_mailbox_is_what_the_script_writes(tmp_path):
    write_demo(tmp_path / "demo.mbox")
    assert (tmp_path / "demo.mbox").read_bytes() == MAILBOX.read_bytes()


def test_every_mail_says_that_it_is_invented():
    box = mailbox.mbox(MAILBOX, create=False)
    assert {mail["X-Bugarchive-Demo"] for mail in box} == {"invented"}
    box.close()


def test_bugs_are_numbered_past_any_real_one():
    numbers = sorted(thread.number for thread in threads())
    assert numbers == list(range(900001, 900001 + len(numbers)))


def test_each_story_is_told_in_order():
    for thread in threads():
        dates = [sent_at(mail) for mail in thread.mails]
        assert dates == sorted(dates), thread.number


def test_people_live_at_example_org():
    hosts = set(re.findall(r"<[\w.-]+@([\w.]+)>", MAILBOX.read_text()))
    assert {host for host in hosts if not host.endswith("example.org")} == {"gcc.gnu.org"}


def test_committers_live_at_example_org(archive):
    archive.add(*threads())
    authors = set(Commit.objects.values_list("author_address", flat=True))
    assert {address.rpartition("@")[2] for address in authors} == {"example.org", "dev.example.org"}


def test_the_repository_has_the_commits_of_the_mail_before_it_names_them(archive, tmp_path):
    counts = sync_repository(str(History(tmp_path / "gcc.git").repository.write()))
    assert (counts.branches, counts.releases, counts.warnings) == (3, 9, ())
    box = mailbox.mbox(MAILBOX, create=False)
    archive.add(*map(box.get_bytes, box.keys()))
    box.close()
    mentions = Mention.objects.filter(svn=None)
    commits = find_commits(mention.revision for mention in mentions)
    for mention in mentions:
        commit = commits[mention.revision]
        assert commit.hash.startswith(mention.hash or "") and mention.name in (None, commit.name)
        assert commit.date <= mention.date, commit.name
        assert commit.subject != "Daily bump." or mention.role == "mentioned", commit.name


def test_a_release_before_the_culprits_backport_is_told_of_that_backport(archive, client):
    archive.add(*threads())
    shown = client.get("/bugs/900044?gcc=15.2").text
    assert "The culprit came to this branch as r15-10840" in BeautifulSoup(shown, "lxml").text
