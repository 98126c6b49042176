"""GNAT's bug box, which never says "internal compiler error".

+===========================GNAT BUG DETECTED==============================+
| 13.2.0 (x86_64-linux-gnu) Assert_Failure sem_ch3.adb:1234                |
| Error detected at demo.adb:7:4                                           |
"""

import re
from dataclasses import replace

from bugarchive.gcc.crashes.context import front_end_of
from bugarchive.gcc.crashes.crash import Crash
from bugarchive.gcc.crashes.excerpt import LogExcerpt
from bugarchive.gcc.crashes.messages import recognise, site_crash

BOX_LINES = 7
AFTER_TARGET = re.compile(r"\(\w{1,20}(?:-[\w.]{1,20}){1,3}\)")
BOX_END = re.compile(r"Error detected|Please submit|No source file position|Compiling ")
DETECTED_AT = re.compile(r"Error detected (?:at|around) (\S{1,200}?:\d{1,7})")
# Assert_Failure sem_ch3.adb:1234          Program_Error exp_ch4.adb:80 explicit raise
RAISED_AT = re.compile(r"(\w{1,30}_(?:Failure|Error))\b.{0,60}? ([\w-]{1,40}\.ad[bs]):(\d{1,6})")
EXCEPTION = re.compile(r"(?:\w{1,30}_(?:Failure|Error)|Gigi abort|in \w).*")


def read_box(excerpt: LogExcerpt) -> Crash | None:
    rows = " ".join([excerpt.rest, *excerpt.after[:BOX_LINES]])[:1500]
    text = " ".join(rows.replace("|", " ").split()).lstrip("=+ ")
    headline = BOX_END.split(text, maxsplit=1)[0]
    if not (target := AFTER_TARGET.search(headline)) and not EXCEPTION.search(headline):
        return None
    headline = headline[target.end() if target else 0 :].rpartition("GCC error:")[2].strip()
    detected = DETECTED_AT.search(text)
    source = detected[1] if detected and front_end_of(detected[1]) else None
    return replace(read_headline(headline), front_end="ada", source=source)


def read_headline(headline: str) -> Crash:
    if crash := recognise(headline):
        return crash
    if raised := RAISED_AT.search(headline):
        return site_crash(None, raised[2], int(raised[3]), raised[1])
    exception = EXCEPTION.search(headline)
    return Crash((exception[0] if exception else headline)[:200].strip() or "GNAT BUG DETECTED")
