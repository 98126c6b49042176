"""Tell a fault of bugarchive from bad mail, so that no run blames the mail for our mistake."""

from collections.abc import Mapping

from django.db.models import QuerySet

from bugarchive.archive.keys import number_of
from bugarchive.archive.models import Message
from bugarchive.errors import UserError

# What the machine lacks says nothing of the mail at hand, and may be there at the next try.
EXHAUSTION = (MemoryError, OSError)
OUT_OF_MEMORY = "out of memory"
OUR_FAULT = "A fault in bugarchive"
MAX_REASON_LENGTH = 300
EXAMPLES = 5

PLAIN_BUGMAIL = b"""\
From: "ada at example dot org" <gcc-bugzilla@gcc.gnu.org>
Subject: [Bug c/1] New: [13 Regression] ICE in frob
Date: Mon, 02 Mar 2026 09:00:00 +0000
X-Bugzilla-Type: new
X-Bugzilla-URL: https://gcc.gnu.org/bugzilla/

https://gcc.gnu.org/bugzilla/show_bug.cgi?id=1

            Bug ID: 1
           Summary: [13 Regression] ICE in frob
            Status: UNCONFIRMED

Started with r13-1.
"""
"""Mail with nothing odd in it. Code that fails on this fails on any."""


class OurFault(UserError):
    """A mistake in bugarchive kept mail from being read. The mail and the old rows are kept."""

    def __init__(self, what_failed: str, reason: str) -> None:
        super().__init__(
            f"{what_failed}. {reason}. No mail is lost, and what was derived before is kept: "
            "report this, and run bugarchive rebuild once it is mended"
        )


def reason_for(error: Exception) -> str:
    """What to record of an error that no mail should cause."""
    if isinstance(error, MemoryError):
        return OUT_OF_MEMORY
    return one_line(f"{OUR_FAULT}: {error!r}")


def set_aside() -> QuerySet[Message]:
    """The messages that gave no bug because they tripped bugarchive."""
    return Message.objects.filter(bug_key=None, reason__startswith=OUR_FAULT)


def one_line(reason: str) -> str:
    return "".join(filter(str.isprintable, reason[:MAX_REASON_LENGTH]))


def error_for_held(reasons: Mapping[int, str]) -> Exception:
    """The error that ends a run which had to leave these bugs, given by key, as they were."""
    numbers = ", ".join(str(number_of(key)) for key in sorted(reasons)[:EXAMPLES])
    more = f" and {len(reasons) - EXAMPLES:,} more" if len(reasons) > EXAMPLES else ""
    what_failed = f"bug{'s' * (len(reasons) > 1)} {numbers}{more} could not be read"
    if ours := [reason for reason in reasons.values() if reason != OUT_OF_MEMORY]:
        return OurFault(what_failed, ours[0])
    return OSError(f"{what_failed}: {OUT_OF_MEMORY}. The next run tries again")
