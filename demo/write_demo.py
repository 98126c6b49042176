"""Write demo.mbox from the stories beside this file: `python -m demo.write_demo`."""

from datetime import datetime
from email import message_from_bytes
from email.utils import parsedate_to_datetime
from pathlib import Path

from demo.stories import threads
from demo.write_repository import History
from tests.support.bugzilla import write_mbox

MAILBOX = Path(__file__).with_name("demo.mbox")
# Pages say that the data is invented when they see this header.
INVENTED = b"X-Bugarchive-Demo: invented\n"
HUMAN_REPLY = b"""\
From: Kit Anselm <kit@example.org>
To: gcc-bugs@gcc.gnu.org
Subject: Re: [Bug c++/900025] [17 Regression] [modules] ICE importing a header unit twice
Date: Tue, 08 Dec 2026 19:12:00 +0000
Message-ID: <20261208191200.kit@example.org>
In-Reply-To: <bug-900025-4@http.gcc.gnu.org/bugzilla/>

> https://gcc.gnu.org/bugzilla/show_bug.cgi?id=900025
>
> --- Comment #1 from Fen Halloway <fen at example dot org> ---
> r17-4102 is OK, r17-4371 crashes.

Would it help if I bisected further?  I have a machine free this weekend.
"""


def sent_at(mail: bytes) -> datetime:
    return parsedate_to_datetime(message_from_bytes(mail)["Date"])


def write_demo(path: Path) -> None:
    History(Path("not-written.git"))  # The mail quotes its hashes.
    mails = [HUMAN_REPLY, *(mail for thread in threads() for mail in thread.mails)]
    write_mbox(path, [INVENTED + mail for mail in sorted(mails, key=sent_at)])


if __name__ == "__main__":
    write_demo(MAILBOX)
