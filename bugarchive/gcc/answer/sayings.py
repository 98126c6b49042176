"""What a comment's prose says of versions: where the bug fails, works, began or is fixed."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from bugarchive.gcc.answer.testimony import EVERY_BRANCH, Said
from bugarchive.gcc.markers import TRUNK
from bugarchive.gcc.retractions import MOST_CHARACTERS, OTHER_FAILURE, STILL_FAILS, UNSURE
from bugarchive.gcc.versions import read_version

LONGEST_QUOTE = 160
LONGEST_SENTENCE = 400
MOST_VERSIONS = 8

SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n\s*\n")
# Nearly all sentences have none of these, or one of the second kind and no version.
TELLS_BY_ITSELF = re.compile(
    r"fix|still|back|solved|done|gone|too |persist|remain|latent|only|again|mended|as before"
    r"|help|luck|no change"
)
TELLS_OF_A_VERSION = re.compile(
    r"work|fail|crash|ice|repro|confirm|since|start|began|fine|ok|affect|longer|broke|regress"
    r"|happen|segfault|introduc|miscompil|new in|patch|present|occur|same|see|hit|get|run into"
)
MAY_SAY_FIXED = re.compile(r"fix|solved|mended|ported|gone|done|the patch")
MAY_REFUSE = re.compile(r"port|too |fix|only")
MAY_SAY_STILL = re.compile(r"still|fix|gone|persist|remain|back|again|latent|hid|mask|before")
MAY_NAME_PLACE = re.compile(r"[\sc+/-]\d|^\d|trunk|master|mainline|head")
GCC = r"(?:(?:gcc|g\+\+|gfortran|gnat)(?:\s(?:version|release)\s|[\s-])?|releases/gcc-|version\s)"
NUMBER = r"\d\d?(?:\.\d\d?){0,2}(?:\.x)?(?![\w%]|[.-]\d|-bit)"
TRUNK_WORDS = r"(?:trunk|master|mainline|head)\b"
# "the GCC 13 branch", "13.2", "current trunk", "14.0.1 20240301"
PLACE = rf"""(?:(?:the|current|today's|latest|recent|both|released?|stock)\s){{0,3}}
    {GCC}? (?: {TRUNK_WORDS}
             | {NUMBER} (?:\s20\d{{6}})? (?:[\s-](?:release\s)?branch(?:es)?|\srelease)? )"""
PLACES = rf"""{PLACE}
    (?: (?:,\s(?:and\s|or\s)?|/|\s(?:and|or|&)\s) (?:(?:on|in|with|for)\s)? {PLACE} ){{0,7}}"""
ONE_PLACE = re.compile(
    rf"""({TRUNK_WORDS}) | (?<![\w.#-])(?:{GCC})?({NUMBER}(?:\s20\d{{6}})?)
         (?!\s(?:bits?|bytes?|targets?|tests?|cases?|days?|weeks?|months?|years?|of|lines?)\b)""",
    re.VERBOSE,
)
AND_LATER = re.compile(r"\d\+|\b(?:and|or) (?:later|newer|up|above)\b|\bonwards?\b")
# A list of places ends the clause, or else the number counts something.
CLAUSE_END = r"""(?=\s?(?:[.,;:!()+]|$)|\s(?:too|as\swell|also|but|and|so|now|today|here|at|while|as
    |either|already|onwards?|though|for\sme|using|with|when|on|in|because|since|-)\b)"""
THE_BUG = r"""(?:this|it|that|everything|(?:the|this)\s(?:(?:original|reported)\s)?
    (?:bug|ice|crash|issue|problem|regression|pr|failure|miscompilation|one|wrong[\s-]code))"""
CLAUSE_START = r"""(?: ^ | [,;:]\s | \s-+\s
    | \b(?:so|and|but|then|thus|hence|therefore|yes|think|believe|confirm|as|like)\s(?:that\s)? )"""
# "Fixed.", "This should now be fixed on trunk", "Also backported to 13", "the ICE is gone in 14.1"
SAYS_FIXED = re.compile(
    rf"""{CLAUSE_START} (?:{THE_BUG}(?:'s)?\s|i(?:'ve|\shave)?\s)?
        (?:(?: is | was | has | been | be | should | now | also | already | hopefully | finally
             | thus | seems | appears | looks | to | have | got | indeed | fully | all | closing
             | marking | as | assuming | confirmed | verified | really )\s){{0,6}}
        (?: (?:fixed|resolved|solved|mended|back-?ported)(?:\s(?:it|this))? | gone
          | (?:^|(?<=^now\s)|(?<=^all\s))done(?=[.,!]|\s(?:for|on)\b) )
        (?= \s?[.,;:!(] | $ | \s(?: on|for|in|by|with|since|now|to|as|too|everywhere|then|so|and
                                  | but|at|already|after|from|thanks|there|here|via|again )\b )""",
    re.VERBOSE,
)
# What a bug ought to get, what works around it, and what became of another bug.
IS_NO_REPORT = re.compile(
    r""" \S\s(?<!this\s)(?<!it\s)(?<!so\s)should\sbe\sfixed(?!\s(?:now|on|for|in|then|by\sr)\b)
       | \b(?:fixed|resolved|solved)\s(?:\w+\s)?(?:by|with|via|when|after)\s(?:\w+ing\b|-[a-z]|a\s)
       | \b(?:(?:pr|bug)\s?[\w+/]*\d|(?:other|earlier|that)\s(?:bug|pr))\b.*\bfixed\b
       | (?:\bnot|n't)\b[^,;]*\b(?:fixed|resolved)\b(?<!not\sfixed)""",
    re.VERBOSE,
)
# "The fix will be in 13.3", "GCC 14 has the fix"
SAYS_HAS_FIX = re.compile(
    rf"""\bthe\s(?:fix|patch)\s(?:is|will\sbe|went|landed|was)\s(?:(?:now|also|included|released)\s)?
         (?:in|into|on|part\sof)\s(?P<after>{PLACES}){CLAUSE_END}
       | {CLAUSE_START}(?P<before>{PLACES})\s(?:(?:will|also|now|already)\s)?
         (?:has|have|contains?|includes?)\sthe\sfix\b""",
    re.VERBOSE,
)
# Where the places of a fix end, and those that still wait for it begin.
END_OF_FIX = re.compile(
    r"""[;(] | \b(?: but | will | not | no | pending | queued | plan\w* | still | so\sfar | yet
        | needs? | except | wait\w* | keep\w* | leav\w+ | backports?(?:ing)? | too\s\w+ | remains?
        | while | though | although | because | which | i'll | won't | wontfix | closing | as\sthe
        | before | unlike )\b""",
    re.VERBOSE,
)
EVERYWHERE = re.compile(r"\beverywhere\b|\b(?:all|every)(?: \w+){0,3} branch(?:es)?\b")
EXCEPTS = re.compile(r"\b(?:except|apart from|other than|but(?= (?:for |on |not |the |gcc )*\d))")
IS_PARTIAL = re.compile(r"\b(?:partial(?:ly)?|partly|half|mostly) (?:fixed|resolved)\b")
SUPPOSES = re.compile(
    r"\?$|\b(?:if|unless|whether|once|when|until|would|could|will|may|might|maybe|perhaps|please)\b"
)
ON_OTHER_PLATFORM = re.compile(r"\b(?:clang|llvm|msvc|icc|binutils|glibc|gdb|upstream|kernel)\b")
FAILS_VERB = r"""(?: fail(?:s|ed|ing)? | crash(?:es|ed|ing)? | ice[sd]? | iceing | segfaults?
    | happens | reproduc(?:es|ed|ible|e\s(?:it|this)) | (?:re)?confirmed | broken | miscompiled
    | present | occurs )"""
# "It also crashes with 12.3 and trunk", "GCC 13.2 ICEs too"
SAYS_FAILS = re.compile(
    rf"""(?: \b{FAILS_VERB}\s(?:(?:also|still|here|already|for\sme|the\ssame\sway)\s)?
             (?:with|on|in|using)
           | \b(?:see|seeing|hit|hitting|get|getting|run\sinto)\s(?:this|it)(?:\s(?:too|here))?
             \s(?:with|on|in|using)
           | \bsame\s(?:error|ice|crash|problem|issue|failure|thing|result|here)(?:\shere)?
             \s(?:with|on|in|from|using)
           | \baffects ) \s(?P<after>{PLACES}){CLAUSE_END}
       | (?:{CLAUSE_START}|(?=gcc))(?P<before>{PLACES})\s(?:(?:also|still|all|both)\s)?
         (?:fails?|crash(?:es)?|ices?|(?:is|are)\s(?:also\s|still\s)?(?:affected|broken))
         (?=\s?[.,;:!]|$|\s(?:too|as\swell|on\s(?:it|this)|here|the\ssame|but|and|while))""",
    re.VERBOSE,
)
# Nothing may qualify it: "works with 13.2 at -O1" says that 13.2 has the bug.
SAYS_WORKS = re.compile(
    rf"""{CLAUSE_START}
        (?: (?:{THE_BUG}\s|the\stest\s?case\s|i\s)?
            (?: (?:(?:also|now|still)\s)? (?:works|worked|used\sto\swork)
                (?:\s(?:fine|ok|again|now|for\sme|correctly))*
              | (?:no\slonger|does\s?n[o']t)\s(?:fail|crash|ice|happen|reproduce)s?(?:\sany\s?more)?
              | can\sno\slonger\sreproduce(?:\s(?:it|this))? )
            \s(?:with|on|in)\s(?P<after>{PLACES})
          | (?P<before>{PLACES})\s(?: (?:works?|worked)(?:\s(?:fine|ok))?
              | (?:is|are|was|were)\s(?:fine|ok|unaffected|not\saffected) ) )
        (?=\s?(?:[,;!]|\.(?!\d)|$)|\s(?:too|as\swell|but|and|so|now|while|any\s?more|though)\b)""",
    re.VERBOSE,
)
QUALIFIES = re.compile(
    r"(?:^|\s)-[a-z]|\b(?:without|workaround|patch\w*|instead|chang\w+|remov\w+|add\w+|replac\w+"
    r"|variant|reduced|other|second|first|only|except|target|x86\w*|aarch64|arm)\b"
)
# "Latent since GCC 9" dates the beginning; "as far back as GCC 9" only says that 9 has it.
SAYS_BEGAN = re.compile(
    rf"""\b(?: (?P<at_least> (?:as\sfar|goes|going|dates|all\sthe\sway|{FAILS_VERB})\sback
                             \s(?:as|to)(?:\sat\sleast)?
                           | since\sat\sleast | at\sleast\ssince )
             | (?:latent|there|present|broken|fail\w*|crash\w*|ice[sd]?|regress\w+|existed|wrong)
               \ssince
             | (?:started|began|introduced|regressed|new)(?:\s(?:failing|to\s\w+))?\s(?:in|with) )
        \s(?P<place>{GCC}{NUMBER}|\d\d?\.\d\d?(?:\.\d)?(?![\w.]\w)){CLAUSE_END}""",
    re.VERBOSE,
)
NEGATED = re.compile(r"(?:\bnot|n't|\bno|\bnever|\bcannot|\bunable|\bnor)\b(?: \S+){0,3} ?$")
NO_BACKPORT = re.compile(
    r"""(?:\bnot|n't|\bno|\bnever|\bunlikely|\bwont)\b (?:\s(?!yet)\w+){0,5}
        \sback-?port(?!\w*\s(?:yet|so\sfar))
      | \btoo\s(?:risky|invasive|intrusive|big|large|late|dangerous)\b
      | \b(?:won't\s?fix|wontfix|not\s(?:fixing|going\sto\sfix))\s(?:\w+\s)?(?:for|on|in)\b
      | \b(?:trunk|master)[\s-]only\b | \bonly\s(?:on|for)\s(?:the\s)?(?:trunk|master)\b""",
    re.VERBOSE,
)
# An answer to "it still fails".
IS_ANOTHER_BUG = re.compile(
    r"""\b(?:that|this|it|yours|which)(?:'s|\sis|\swas|\slooks\slike|\sseems\sto\sbe)\s(?:an?\s)?
        (?:(?:completely|entirely|totally)\s)?(?:different|separate|another|unrelated)\b
      | \b(?:file|open|filed|opened)\s(?:it\sas\s)?an?\s(?:new|separate)\s(?:bug|pr|report)\b""",
    re.VERBOSE,
)
DID_NOT_HELP = re.compile(
    r"""^(?:(?:unfortunately|sadly|hmm+|no|sorry|but),?\s)*
        (?: (?:that|this|it|the\s(?:fix|commit))\s(?:did|does)\s?n[o']t\s(?:help|work|do\sit)
          | no\s(?:luck|change) ) (?:\s(?:here|for\s(?:me|us)))? \s?(?:[.,;:!]|$)""",
    re.VERBOSE,
)
# "Err, 14.3 I mean."
MEANT = re.compile(
    rf"""\b(?:i\smeant?|make\sthat|should\s(?:be|have\sbeen))\s(?:for\s|in\s)?(?P<after>{PLACES})[.!]?$
       | (?P<before>{PLACES}),?\s(?:i\smeant?|of\scourse|rather)[.!]?$""",
    re.VERBOSE,
)
CLAUSE_BREAK = re.compile(
    r";|\b(?:but|while|though|although|works)\b|,(?= (?!and |gcc |trunk)[a-z]| ?$)"
)
ON_SOME_BRANCH = re.compile(r"\b(?:branch|release)")
UNCOMMITTED = re.compile(r"\b(?:my|this|the attached|the following|the proposed|a local) patch\b")
OTHER_NUMBERS = re.compile(
    r""" \br\d[\w-]* | \bg:\w+ | \b(?:pr|bug|comment|line|stage|step)\s?\#?[\w+/]*\d+
       | \bc\+\+\s?\d\d | -[a-z]\S* | \d{4}[/-]\d\d?[/-]\d\d?
       | \b(?:ubuntu|fedora|debian|macos|qemu)\s[\d.]+
       | \b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\s\d\d?\b""",
    re.VERBOSE,
)


class Saying(NamedTuple):
    """One sentence's claim. `version` is a version, "trunk", EVERY_BRANCH, or "" for none."""

    said: Said
    version: str
    quote: str
    is_of_tip: bool = False


def read_sayings(prose: str) -> list[Saying]:
    """What a comment's own prose states. Questions, plans and suppositions state nothing."""
    sayings: list[Saying] = []
    prose = prose[:MOST_CHARACTERS]
    if not _may_say_something(prose.lower()):
        return sayings
    for written in SENTENCE_END.split(prose):
        # A shell and a debugger say "done" too, but in lower case.
        if len(written) <= LONGEST_SENTENCE and not written.startswith("done"):
            sayings += _sayings_in(written)
    return list(dict.fromkeys(sayings))


@lru_cache(maxsize=2048)  # A mass edit says one thing on every bug, and "Fixed." is much alike.
def _sayings_in(written: str) -> tuple[Saying, ...]:
    if not _may_say_something(sentence := written.lower()):
        return ()
    sentence, quote = " ".join(sentence.replace("’", "'").split()), " ".join(written.split())
    quote = quote if len(quote) <= LONGEST_QUOTE else f"{quote[: LONGEST_QUOTE - 1]}…"
    return tuple(Saying(said, at, quote, tip) for said, at, tip in _claims(sentence))


def versions_meant(prose: str) -> list[str]:
    """The versions that a short correction puts in place of those just named."""
    found = MEANT.search(prose.strip().lower()) if len(prose) < LONGEST_QUOTE else None
    return [version for version, _ in _places(found["after"] or found["before"])] if found else []


def says_it_is_another_bug(prose: str) -> bool:
    return bool(IS_ANOTHER_BUG.search(" ".join(prose[:MOST_CHARACTERS].lower().split())))


def _may_say_something(lower: str) -> bool:
    if TELLS_BY_ITSELF.search(lower):
        return True
    return bool(MAY_NAME_PLACE.search(lower) and TELLS_OF_A_VERSION.search(lower))


def _claims(sentence: str) -> Iterator[tuple[Said, str, bool]]:
    if MAY_REFUSE.search(sentence) and NO_BACKPORT.search(sentence) and not sentence.endswith("?"):
        yield Said.NO_BACKPORT, "", False
    if ON_OTHER_PLATFORM.search(sentence) and "gcc" not in sentence:
        return
    if MAY_SAY_FIXED.search(sentence):
        yield from _fixed(sentence)
        if IS_PARTIAL.search(sentence):
            yield Said.STILL_FAILS, "", False
    # "Still fails, will look at it tomorrow" states its first half.
    stated = sentence if not (unsure := UNSURE.search(sentence)) else sentence[: unsure.start()]
    if sentence.endswith("?"):
        return
    yield from _failing(stated)
    if not MAY_NAME_PLACE.search(sentence):
        return
    if not (unsure or SUPPOSES.search(sentence) or QUALIFIES.search(sentence)):
        for found in SAYS_WORKS.finditer(sentence):
            yield from ((Said.WORKS, *at) for at in _places(found["after"] or found["before"]))
    if (began := SAYS_BEGAN.search(stated)) and not NEGATED.search(stated[: began.start()]):
        said = Said.FAILS if began["at_least"] else Said.BEGAN
        yield from ((said, version, False) for version, _ in _places(began["place"]))


def _fixed(sentence: str) -> Iterator[tuple[Said, str, bool]]:
    if (has := SAYS_HAS_FIX.search(sentence)) and not SUPPOSES.search(sentence.replace("will", "")):
        yield from ((Said.FIXED, *at) for at in _places(has["after"] or has["before"]))
    found = SAYS_FIXED.search(sentence)
    if not found or sentence.endswith("?") or SUPPOSES.search(sentence[: found.end()]):
        return
    if IS_NO_REPORT.search(sentence) or NEGATED.search(sentence[: found.start()]):
        return
    where = END_OF_FIX.split(sentence[found.end() :])[0]
    if SUPPOSES.search(where) or UNCOMMITTED.search(where):
        return
    places = _places(where)
    if "port" in found[0] and not (places or EVERYWHERE.search(where)):
        return
    yield from ((Said.FIXED, version, is_of_tip) for version, is_of_tip in places)
    if EXCEPTS.search(sentence, found.end()) and (EVERYWHERE.search(where) or not places):
        yield Said.NO_BACKPORT, "", False
        yield from () if "trunk" in sentence[found.end() :] else [(Said.FIXED, TRUNK, True)]
    elif EVERYWHERE.search(where):
        yield Said.FIXED, EVERY_BRANCH, True
    elif not places or AND_LATER.search(where):
        yield Said.FIXED, "", False


def _failing(sentence: str) -> Iterator[tuple[Said, str, bool]]:
    if DID_NOT_HELP.search(sentence):
        yield Said.STILL_FAILS, "", False
    still = MAY_SAY_STILL.search(sentence) and STILL_FAILS.search(sentence)
    if not (still or MAY_NAME_PLACE.search(sentence)) or OTHER_FAILURE.search(sentence):
        return
    if still:
        if NEGATED.search(sentence[: still.start()]) and still[0].startswith("still"):
            return
        lead = CLAUSE_BREAK.split(sentence[: still.start()])[-1]
        places = _places(lead + CLAUSE_BREAK.split(sentence[still.start() :])[0])
        yield from ((Said.FAILS, version, is_of_tip) for version, is_of_tip in places)
        if not places and not ON_SOME_BRANCH.search(sentence):
            yield Said.STILL_FAILS, "", False
        return
    for found in SAYS_FAILS.finditer(sentence):
        if not NEGATED.search(sentence[: found.start()]):
            yield from ((Said.FAILS, *at) for at in _places(found["after"] or found["before"]))


def _places(words: str) -> list[tuple[str, bool]]:
    """Each version that the words name, and whether they mean its branch as it then was."""
    words = OTHER_NUMBERS.sub(" ", words.replace("gcc-", "gcc "))
    on_branch = "branch" in words
    places = []
    for trunk, number in ONE_PLACE.findall(words)[:MOST_VERSIONS]:
        if trunk:
            places.append((TRUNK, True))
        elif version := read_version(number.removesuffix(".x")):
            places.append((version.label, on_branch and version.release is None))
    return places
