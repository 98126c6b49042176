"""How the files beside this one were written. They are never written again.

It ran in a checkout of the first release, b3c9d2d, on that release's code and test support:

    PYTHONPATH=. LATER/.ci/with-postgresql .venv/bin/python LATER/tests/released/format-1/write.py
"""

import gzip
import json
import socket
import subprocess
import tarfile
import tempfile
from contextlib import contextmanager
from email import message_from_bytes, policy
from hashlib import sha1
from pathlib import Path

from aiosmtpd.controller import Controller

from tests.sources.servers import Site, git
from tests.support.bugzilla import BO, CY, DI, Thread, as_extract, write_mbox
from tests.support.installation import Installation, fetch

HERE = Path(__file__).resolve().parent
PUBLIC_URL = "https://bugs.example.org"
WEEK = "2026-W10"
CRASH = """\
during GIMPLE pass: vect
kiln.c: In function 'fire':
kiln.c:12:1: internal compiler error: in vect_glaze_loop, at tree-vect-loop.cc:4711
0x7a11c3 vect_glaze_loop(_loop_vec_info*)
\t../../gcc/tree-vect-loop.cc:4711
0x93be40 vect_transform_loop(_loop_vec_info*, gimple*)
\t../../gcc/tree-vect-loop.cc:11020
0x93d0a7 try_vectorize_loop_1
\t../../gcc/tree-vectorizer.cc:1152
Please submit a full bug report, with preprocessed source.
"""
SEARCHES = ["", "glaze", "is:open", "has:fix", "has:culprit", "component:c%2B%2B", "zanzibar"]
ROUTES = [
    *(f"/api/bugs/{number}" for number in (700001, 700002, 700003, 700004)),
    "/api/bugs/700001?tracker=bugs.example.org",
    "/api/bugs/77?tracker=old.example.org",
    *(f"/api/revisions/{name}" for name in ("r14-1200", "r16-7001", "r15-9100", "r16-7050")),
    *(f"/api/search?q={query}" for query in SEARCHES),
    f"/api/digests/{WEEK}",
]


def hash_of(name):
    return sha1(name.encode()).hexdigest()


def commit(bug, when, name, **options):
    bug.commit(when, name, hash_of(name), **options)


def crash_with_backports_and_a_duplicate():
    title = "ICE in vect_glaze_loop, at tree-vect-loop.cc:4711 since r14-1200"
    bug = Thread(
        700001,
        f"[14/15/16 Regression] {title}",
        "tree-optimization",
        version="16.0",
        keywords="ice-on-valid-code",
        target="x86_64-linux-gnu",
    )
    code = "void fire (int *p)\n{\n  for (int i = 0; i < 8; i++)\n    p[i] /= 3;\n}"
    bug.file("2026-03-02 09:00", f"This fails with ‘-O3’:\n\n{code}\n\n{CRASH}")
    bug.update(
        "2026-03-02 11:00",
        f"Confirmed. Started with r14-1200-g{hash_of('r14-1200')[:14]}.",
        status="ASSIGNED",
        assignee=CY,
        priority="P2",
        milestone="14.4",
        known_to_work="13.3.0",
        known_to_fail="14.2.0, 15.1.0",
    )
    duplicate = Thread(700002, "Crash when a pottery simulator is built", "c", version="15.1.0")
    duplicate.file("2026-03-03 08:00", "From the build log: the compiler dies. Grüße!", DI)
    duplicate.mark_duplicate("2026-03-03 10:00", bug)
    fix = {"subject": "vect: Glaze only loops with one exit [PR700001]", "author": CY}
    commit(bug, "2026-03-04 09:00", "r16-7001", **fix)
    bug.update("2026-03-04 09:30", "Fixed on trunk.", CY, summary=f"[14/15 Regression] {title}")
    fix["picked_from"] = hash_of("r16-7001")
    commit(bug, "2026-03-05 09:00", "r15-9100", branch="releases/gcc-15", **fix)
    commit(bug, "2026-03-05 09:10", "r14-11800", branch="releases/gcc-14", **fix)
    bug.update("2026-03-05 10:00", "Fixed.", CY, status="RESOLVED", resolution="FIXED")
    return bug.mails + duplicate.mails


def reverted_fix():
    bug = Thread(700003, "[16 Regression] A folded lambda is rejected", version="16.0")
    bug.file("2026-03-03 12:00", "It was accepted last week.", DI)
    subject = "c++: Accept a folded lambda [PR700003]"
    commit(bug, "2026-03-04 12:00", "r16-7020", subject=subject, author=BO)
    bug.update("2026-03-04 13:00", "Done.", status="RESOLVED", resolution="FIXED")
    body = f"This reverts commit {hash_of('r16-7020')}."
    commit(bug, "2026-03-06 12:00", "r16-7050", subject=f'Revert "{subject}"', body=body, author=BO)
    bug.update("2026-03-06 13:00", "It broke bootstrap.", status="REOPENED", resolution="---")
    return bug.mails


def other_tracker():
    """Its number is that of a GCC bug too."""
    bug = Thread(
        700001, "The kiln door sticks", "doors", "https://bugs.example.org/", product="kiln"
    )
    bug.file("2026-03-02 15:00", "Only when it is hot.")
    bug.update("2026-03-03 15:00", "Oil the hinge.", status="NEW")
    return bug.mails


def extract():
    bug = Thread(700004, "[15 Regression] A module is read twice", "fortran", version="15.1.0")
    bug.file("2026-03-01 09:00", "This mail is never seen.")
    return as_extract(bug.update("2026-03-02 09:00", "I see it too.", status="NEW"))


def write_loose_mail(folder):
    private = Thread(700005, "zanzibar").file("2026-03-02 10:00", "My password is zanzibar.")
    (HERE / "forgotten.eml").write_bytes(private)
    (folder / "extract.txt").write_bytes(extract())
    letter = b"From: ada@example.org\nSubject: Lunch\nMessage-ID: <lunch@example.org>\n\nNoon?\n"
    write_mbox(folder / "loose.mbox", [*other_tracker(), private, letter])
    (folder / "nameless.txt").write_text("Comment # 3 on bug 77 from Bo Tern\n\nThe shelf sags.\n")
    return message_from_bytes(private)["Message-ID"]


@contextmanager
def mail_server(mails):
    class Keeper:
        async def handle_DATA(self, server, session, envelope):
            mails.append(message_from_bytes(envelope.content, policy=policy.default))
            return "250 OK"

    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    controller = Controller(Keeper(), hostname="127.0.0.1", port=port)
    controller.start()
    yield f"smtp://127.0.0.1:{port}"
    controller.stop()


def subscribe_two(installation):
    """Returns the unsubscribe link of the one who has been sent a week."""
    installation.run("subscribe", "ada@example.org", "--query", "component:tree-optimization")
    plain, mails = installation.env, []
    with mail_server(mails) as url:
        sending = {"EMAIL_URL": url, "BUGARCHIVE_FROM": "digest@example.org"}
        installation.env = plain | sending | {"BUGARCHIVE_URL": PUBLIC_URL}
        installation.run("digest", "--send", "--week", WEEK)
    installation.env = plain
    installation.run("subscribe", "bo@example.org", "--tracker", "bugs.example.org")
    return mails[0]["List-Unsubscribe"].strip("<> ").removeprefix(PUBLIC_URL)


def replies_of(installation):
    site = installation.serve()
    replies = {route: fetch(site + route) for route in ROUTES}
    replies["/api/match"] = fetch(f"{site}/api/match", CRASH.encode())
    assert not (refused := [reply for reply in replies.values() if reply[0] != 200]), refused
    return {route: json.loads(body) for route, (_, body) in replies.items()}


def anonymous(entry):
    entry.uid = entry.gid = 0
    entry.uname = entry.gname = ""
    return entry


def write(scratch, inbox):
    inbox.append(*crash_with_backports_and_a_duplicate(), *reverted_fix())
    git(inbox.epoch(), "bundle", "create", HERE / "list.bundle", "master")
    private_id = write_loose_mail(scratch)
    with Installation(scratch / "data", DATABASE_URL="") as sqlite:
        sqlite.run("sync", inbox.url)
        sqlite.run("ingest", scratch / "loose.mbox", scratch / "extract.txt")
        sqlite.run("ingest", scratch / "nameless.txt", "--tracker", "https://old.example.org/")
        sqlite.run("forget", private_id)
        link = subscribe_two(sqlite)
        sqlite.run("export", HERE / "export.mbox.gz")
        (HERE / "subscriptions.json").write_text(sqlite.run("subscriptions", "--export").stdout)
        replies = replies_of(sqlite)
    with tarfile.open(HERE / "data.tar.gz", "w:gz") as folder:
        folder.add(sqlite.folder, ".", filter=anonymous)

    # Moved as the manual says, so that both databases hold the same dates and secrets.
    with Installation(scratch / "moved") as postgresql:
        postgresql.run("ingest", HERE / "export.mbox.gz")
        postgresql.run("subscriptions", "--import", HERE / "subscriptions.json")
        postgresql.run("sync", inbox.url)
        assert replies_of(postgresql) == replies
        dump = ["pg_dump", "--no-owner", "--no-privileges", postgresql.env["DATABASE_URL"]]
        (HERE / "postgresql.sql.gz").write_bytes(gzip.compress(subprocess.check_output(dump)))

    notes = {"list": inbox.url, "week": WEEK, "unsubscribe": link, "log": CRASH, "api": replies}
    (HERE / "replies.json").write_text(json.dumps(notes, indent=1, ensure_ascii=False) + "\n")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        (home := Path(name, "site")).mkdir()
        with Site(home, inboxes=1).serving("httpd", "http") as served:
            write(Path(name), served.new_inbox())
