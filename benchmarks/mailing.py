"""Time `digest --send` to many subscribers, through an SMTP server on loopback.

    python -m benchmarks.mailing DATA_FOLDER 2025-W10

The folder is that of an archive on SQLite, such as `benchmarks.run --keep` leaves. It is copied.
"""

import argparse
import json
import shutil
import subprocess
import tempfile
from itertools import islice, product
from pathlib import Path

from benchmarks.processes import measure
from benchmarks.programs import this_checkout
from tests.support.postbox import SENDER, SITE, smtp_server

COMPONENTS = ("c++", "c", "tree-optimization", "target", "middle-end", "fortran", "libstdc++")
TERMS = (
    *("is:regression", "priority:P1-2", "keyword:wrong-code", "has:culprit", "-has:culprit"),
    *("is:open", "has:crash", "has:fix", "assignee:none", "status:NEW", "error", "loop"),
    *("ICE OR crash", "target:x86_64", "-keyword:diagnostic"),
)
VERSIONS = ("", "", "", "12.2", "13.2", "14.2")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("week", help="one that the archive has mail of")
    parser.add_argument("--subscribers", type=int, default=1000)
    parser.add_argument("--queries", type=int, default=100, help="105 at most")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, smtp_server() as postbox:
        program = this_checkout(
            shutil.copytree(options.folder, Path(scratch, "data")),
            DATABASE_URL="",
            EMAIL_URL=f"smtp://127.0.0.1:{postbox.port}",
            BUGARCHIVE_FROM=SENDER,
            BUGARCHIVE_URL=SITE,
        )
        readers = json.dumps(_subscriptions(options.subscribers, options.queries)).encode()
        importing, env = program.command("subscriptions", "--import", "-"), program.env
        subprocess.run(importing, input=readers, env=env, check=True, stdout=subprocess.DEVNULL)
        cost = measure(program.command("digest", "--send", "--week", options.week), env)
        subjects = {mail["Subject"] for mail in postbox.mails}
        print(f"{len(postbox.mails):,} mails, {len(subjects):,} different: {cost}")


def _subscriptions(subscribers: int, queries: int) -> dict[str, object]:
    """As an export. Half of the queries come with a version of GCC."""
    asked = [f"component:{c} {term}" for term, c in islice(product(TERMS, COMPONENTS), queries)]
    rows = [
        {
            "address": f"reader{number}@example.org",
            "query": asked[number % len(asked)],
            "gcc": VERSIONS[number % len(asked) % len(VERSIONS)],
            "tracker": "",
            "handle": f"{number:010x}",
            "secret": f"{number:032x}",
            "sent": {},
        }
        for number in range(subscribers)
    ]
    return {"format": "bugarchive-subscriptions-1", "subscriptions": rows}


if __name__ == "__main__":
    main()
