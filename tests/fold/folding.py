from hashlib import sha256

from bugarchive.bugmail import parse
from bugarchive.fold.bug import UnfoldedBug, fold_bugs
from bugarchive.fold.copies import ParsedMail


def fold(mails, tracker="gcc.gnu.org"):
    parsed = [ParsedMail(sha256(mail).hexdigest(), parse(mail)) for mail in mails]
    return fold_bugs([UnfoldedBug(tracker, parsed[0].notification.bug.number, parsed)])[0]


def roles(folded, role):
    return [claim.revision.label for claim in folded.claims if claim.role == role]
