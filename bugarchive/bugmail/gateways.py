"""Links that a mail gateway has pointed at its own scanner, restored to what was sent.

Besides hiding Bugzilla's link to the bug, such a link holds the recipient's address.
"""

import base64
import re
import string
from html import escape, unescape
from urllib.parse import unquote

MAX_LAYERS = 4

# https://eur01.safelinks.protection.outlook.com/?url=https%3A%2F%2Fgcc.gnu.org%2F&data=05&reserved=0
# https://urldefense.proofpoint.com/v2/url?u=https-3A__gcc.gnu.org_&d=DwMF&e=
# https://urldefense.com/v3/__https://gcc.gnu.org/a*b__;Iw!!AbC!DeF$
REWRITTEN_LINK = re.compile(
    r"""
    https?:// (?:
        urldefense\.(?:proofpoint\.)?(?:com|us) /
        (?: v3/__ (?P<starred>[^\s<>"]{1,4000}?) __; (?P<taken>[\w=-]*+) ! [\w!-]*+ (?:\$|%24)?
          | v2/url\?u= (?P<dashed>[\w.-]++) (?:&(?:amp;)?\w++=[\w%=+-]*+)*+
          | v1/url\?u= (?P<plain>[^\s<>"&]++) (?:&(?:amp;)?\w++=[\w%=+/-]*+)*+ )
      | (?: (?:[\w-]{1,20}+\.)?safelinks\.protection\.(?:outlook\.com|office365\.us)/[\w/-]{0,40}+
          | linkprotect\.cudasvc\.com/url )
        \? (?:\w++=(?!http)[\w%.=+-]*+&(?:amp;)?){0,5} (?:url|a)= (?P<quoted>[^\s<>"&]++)
        (?: &(?:amp;)?\w++= (?:[\w%=+|/-] | [.,]++(?=[\w%&-]))*+ )*+
    )
    (?P<host_note> \ \[ (?:[\w-]++(?:\[\.\]|\.))++ [\w-]++ \] )?       # [gcc[.]gnu[.]org]
    """,
    re.VERBOSE | re.ASCII | re.IGNORECASE,
)
# Outlook writes a link's text and then its target.
SAID_TWICE = re.compile(r"(?<![^\s(<])(https?://[^\s<>]{1,2000}+) ?<\1>")
STARS = re.compile(r"\*(?:\*([\w-]))?", re.ASCII)
# In Proofpoint's third form, `**A` stands for two characters, `**B` for three, and so on.
RUN_LENGTHS = string.ascii_uppercase + string.ascii_lowercase + string.digits + "-_"
NOT_IN_A_LINK = re.compile(r"[\s<>\"\x00-\x1f\x7f-\x9f]")


def restore_links(text: str, *, is_html: bool = False) -> str:
    """The text with the links of Safe Links, Proofpoint and Barracuda as they were sent."""
    if not ("safelinks." in text or "urldefense." in text or "linkprotect." in text):
        return text

    def restored(link: re.Match[str]) -> str:
        target = _target(link, is_html)
        if not target or NOT_IN_A_LINK.search(target):
            return link[0]
        note = link["host_note"] or ""
        is_the_host = note.strip(" []").replace("[.]", ".") in target
        return (escape(target) if is_html else target) + ("" if is_the_host else note)

    for _ in range(MAX_LAYERS):  # Mail may pass several gateways.
        text = REWRITTEN_LINK.sub(restored, text)
    return SAID_TWICE.sub(r"\1", text)


def _target(link: re.Match[str], is_html: bool) -> str | None:
    if link["dashed"]:
        return unquote(link["dashed"].replace("-", "%").replace("_", "/"))
    if link["starred"]:
        return _unstarred(unescape(link["starred"]) if is_html else link["starred"], link["taken"])
    return unquote(link["quoted"] or link["plain"])


def _unstarred(starred: str, taken: str) -> str | None:
    """Each `*` stands for the next of the characters that were taken out, which are in base64."""
    try:
        characters = iter(base64.urlsafe_b64decode(taken + "==").decode())
    except ValueError:
        return None

    def put_back(stars: re.Match[str]) -> str:
        length = RUN_LENGTHS.index(stars[1]) + 2 if stars[1] else 1
        return "".join(next(characters, "*") for _ in range(length))

    # One of the scheme's slashes may be gone.
    return re.sub(r"^(\w+:/)(?!/)", r"\1/", STARS.sub(put_back, starred))
