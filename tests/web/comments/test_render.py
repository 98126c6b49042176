import html
import re

import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st

from bugarchive.archive.models import Bug
from bugarchive.fold.thread import ThreadComment
from bugarchive.gcc.blocks import split_blocks
from bugarchive.web.comments import render_comments
from bugarchive.web.comments.highlight import (
    LONGEST_LINE,
    MOST_PER_BLOCK,
    MOST_PER_PAGE,
    SYNTAXES,
    SyntaxHighlighter,
)
from tests.support.bugzilla import Thread, wrap_comment

pytestmark = pytest.mark.django_db

GCC_BUG = Bug(key=4242, number=4242, tracker="gcc.gnu.org", title="Frob", component="c")
OTHER_BUG = Bug(key=1 << 40, number=7, tracker="bugs.example.org", title="Frob")
UNTRACKED_BUG = Bug(key=1 << 41, number=7, tracker="unknown", title="Frob")
BUGZILLA = "https://gcc.gnu.org/bugzilla/"
HASH = "0123456789abcdef0123456789abcdef01234567"


def render(*texts, bug=GCC_BUG):
    comments = [
        ThreadComment(number, f"c{number}", None, None, text, split_blocks(text))
        for number, text in enumerate(map(wrap_comment, texts))
    ]
    return BeautifulSoup("".join(render_comments(comments, bug=bug)), "html.parser")


def links_in(page):
    return [(link.text, link["href"]) for link in page.select("p a, pre a")]


@pytest.mark.parametrize(
    ("text", "shown", "address"),
    [
        ("As said in comment #0.", "comment #0", "#c0"),
        ("(In reply to Bo from comment #0)", "comment #0", "#c0"),
        ("See #c0 for it.", "#c0", "#c0"),
        ("See comment 9.", "comment 9", f"{BUGZILLA}show_bug.cgi?id=4242#c9"),
        ("Like PR c++/5000.", "PR c++/5000", f"{BUGZILLA}show_bug.cgi?id=5000"),
        ("See bug 5000 comment 0.", "bug 5000 comment 0", f"{BUGZILLA}show_bug.cgi?id=5000#c0"),
        ("See comment 0 of PR5000.", "comment 0 of PR5000", f"{BUGZILLA}show_bug.cgi?id=5000#c0"),
        ("It started with r13-3358.", "r13-3358", "/revisions/r13-3358"),
        ("Try attachment 512.", "attachment 512", f"{BUGZILLA}attachment.cgi?id=512"),
        ("(see https://example.org/a_(b)).", *["https://example.org/a_(b)"] * 2),
        ("See <https://example.org/PR5000?a=1&b=2>", *["https://example.org/PR5000?a=1&b=2"] * 2),
        (
            "See https://example.org/1-ada@example.org/",
            *["https://example.org/1-ada%40example.org/"] * 2,
        ),
        (
            f"It is https://gcc.gnu.org/g:{HASH}",
            f"https://gcc.gnu.org/g:{HASH}",
            f"/revisions/g:{HASH}",
        ),
    ],
)
def test_a_mention_becomes_a_link(text, shown, address):
    assert links_in(render(text)) == [(shown, address)]


def test_bugs_are_looked_up_in_one_query(archive, django_assert_num_queries):
    closed, still_open = Thread(5000, 'ICE on "<b>"'), Thread(5001, "Slow")
    closed.file("2026-03-16 09:00", "It crashes.")
    closed.update("2026-03-17 09:00", status="RESOLVED", resolution="FIXED")
    still_open.file("2026-03-16 09:00", "It is slow.")
    archive.add(closed, still_open)
    with django_assert_num_queries(1):
        page = render("Like PR5000.", f"Or {BUGZILLA}show_bug.cgi?id=5001#c2", "Or PR5002.")
    first, second, third = page.select("p a")
    assert (first["href"], first["class"]) == ("/bugs/5000", ["closed"])
    assert first["title"] == 'RESOLVED FIXED: ICE on "<b>"'
    assert (second["href"], second.get("class")) == ("/bugs/5001#c2", None)
    assert third["href"] == f"{BUGZILLA}show_bug.cgi?id=5002"


def test_other_trackers_do_not_link_to_gcc_by_number():
    text = f"See bug 12, PR 5000, r13-3358 and r13-3359-g{HASH[:12]}."
    assert links_in(render(text, bug=OTHER_BUG)) == [
        ("bug 12", "https://bugs.example.org/show_bug.cgi?id=12"),
        (f"r13-3359-g{HASH[:12]}", "/revisions/r13-3359"),
    ]
    assert links_in(render("See bug 12, comment 9 and attachment 3.", bug=UNTRACKED_BUG)) == []


def test_a_commit_links_to_its_revision_and_out_to_git():
    page = render(
        "The master branch has been updated by Bo Tern <bo@example.org>:\n\n"
        f"https://gcc.gnu.org/g:{HASH}\n\ncommit r13-3358-g{HASH}\n"
    )
    addresses = [address for _, address in links_in(page)]
    assert addresses == [f"https://gcc.gnu.org/g:{HASH}", "/revisions/r13-3358"]
    assert "<bo at example dot org>" in page.pre.text


def test_an_attachment_notice_is_one_line():
    page = render(f"Created attachment 512\n  --> {BUGZILLA}attachment.cgi?id=512&action=edit\nlog")
    assert page.text == "Created attachment 512: log"
    assert links_in(page) == [("attachment 512", f"{BUGZILLA}attachment.cgi?id=512")]


def test_telling_frames_link_to_a_search():
    page = render("0x9fc620 internal_error(char const*, ...)\n0x9fc621 widget::frob(tree_node*)")
    assert links_in(page) == [("widget::frob", "/search?q=frame:%22widget::frob%22")]


def test_where_a_debugger_stopped_is_a_frame_too():
    assert links_in(render("0x00401136 in frob (n=1)")) == [("frob", "/search?q=frame:frob")]


def test_prose_keeps_only_its_authors_line_breaks():
    text = "It is the widget that was frobbed twice. " * 4 + "Sorry.\nThanks,\nAda"
    assert render(text).p.text == text


def test_code_is_highlighted_labelled_and_offered():
    code = f"int frob (void); // {'it is the widget ' * 5}again"
    page = render(f"This is it:\n\n```\n{code}\n```")
    assert page.pre.text == code
    assert page.select_one(".keyword").text == "int"
    assert page.select_one(".tools span").text == "C"
    assert page.button["data-copy-from"] == "#" + page.pre["id"]
    assert page.select_one(".tools a")["href"] == "/bugs/4242/c0/blocks/2"


@pytest.mark.parametrize(
    ("language", "code", "marks"),
    [
        ("c", "#include <a.h>\nint f (int n1) { return 'a' + 1; }",
         "keyword #include|literal <a.h>|keyword int|name f|keyword int|keyword return"
         "|literal 'a'|literal 1"),
        ("c", 'if (class) { g ("/* if */"); } /* a\nfor */',
         'keyword if|literal "/* if */"|remark /* a\nfor */'),
        ("c++", "class integer; // x", "keyword class|remark // x"),
        ("c++", 'f (R"x(a " b /* )" )x"); int', 'literal R"x(a " b /* )" )x"|keyword int'),
        ("c++", "A () : x (n), y (n) {}\nB f () const {", "name f|keyword const"),
        ("fortran", "EndIf (1.eq.I.or.2.5e0)", "keyword EndIf|literal 1|literal 2.5e0"),
        ("fortran", "!$omp do\nC     real\nc = n", "keyword !$omp do|remark C     real"),
        ("ada", "(1..N)", "literal 1"),
        ("assembly", ".L3: nop; tst #(N)", "name .L3:|name nop|name tst"),
        ("assembly", "   b: f3 0f 1e fa  endbr64", "remark    b: f3 0f 1e fa "),
        ("rust", "fn f<'a>(x: &'a u8)", "keyword fn|keyword u8"),
        ("fortran", "PRINT *, 'a!' ! b", "keyword PRINT|literal 'a!'|remark ! b"),
        ("ada", "if A'First = 'x' then -- b", "keyword if|literal 'x'|keyword then|remark -- b"),
        ("assembly", ".L2:\nadd x0, x1, #4 // a\n.size f",
         "name .L2:|name add|literal #4|remark // a|keyword .size"),
        ("diff", "@@ -1 +1 @@\n-a\n+b\n c", "remark @@ -1 +1 @@|removed -a|added +b"),
    ],
)  # fmt: skip
def test_what_is_coloured(language, code, marks):
    spans = re.findall('<span class="(.*?)">([^<]*)', SyntaxHighlighter().html(code, language))
    assert "|".join(f"{name} {html.unescape(text)}" for name, text in spans) == marks


def test_only_long_blocks_fold():
    assert render("int a;\n" * 24).details is None
    assert render("int a;\n" * 25).summary.text == "All 25 lines"
    assert render("> int a;\n" * 25).summary.text == "All 25 lines"


@pytest.mark.parametrize("line", ["Ask {}.", "> {}", "int a; // {}", "$ mail {}", "0x9fc620 f({})"])
def test_addresses_are_hidden_in_every_kind(line):
    page = render(line.format("ada@example.org"))
    assert "ada at example dot org" in page.text
    assert "@" not in str(page)


def test_highlighting_stops_at_its_caps():
    line = "int a;\n"
    highlighter = SyntaxHighlighter()
    counts = [highlighter.html(line * 2000, "c").count("<span") for _ in range(9)]
    assert counts[0] == MOST_PER_BLOCK // len(line)
    assert sum(counts) == MOST_PER_PAGE // len(line)
    long_line = "int <b>;" + " " * LONGEST_LINE
    assert SyntaxHighlighter().html(line + long_line + line, "c").count("<span") == 1


PIECES = ["<script>", "<b onclick='x'>", '"', "&amp;", "https://example.org/", "javascript:x", "\n"]
PIECES += ["int a;", "0x9fc620 f", "> ", "```\n", "PR5000", " comment 0", "r13-3358", " ", "\n\n"]


@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_mail_text_stays_text(text):
    tags = render(text).find_all()
    ours = {"div", "p", "a", "pre", "code", "span", "button", "blockquote", "details", "summary"}
    assert {tag.name for tag in tags} <= ours
    assert not [name for tag in tags for name in tag.attrs if name.startswith(("on", "style"))]
    assert all(tag["href"].startswith(("https://", "/", "#c")) for tag in tags if tag.name == "a")


@given(st.text("a1 \t\r\n\"'/*#<&(){};!\ufeff"), st.sampled_from(sorted(SYNTAXES)))
def test_highlighting_keeps_the_text(text, language):
    assert html.unescape(re.sub("<[^>]*>", "", SyntaxHighlighter().html(text, language))) == text
