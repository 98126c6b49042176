from hashlib import sha256

from bugarchive.bugmail import parse
from bugarchive.fold.bug import fold_bug
from bugarchive.fold.copies import ParsedMail


def fold(mails, tracker="gcc.gnu.org"):
    parsed = [ParsedMail(sha256(mail).hexdigest(), parse(mail)) for mail in mails]
    return fold_bug(tracker, parsed[0].notification.bug.number, parsed)


def roles(folded, role):
    return [claim.revision.label for claim in folded.claims if claim.role == role]
