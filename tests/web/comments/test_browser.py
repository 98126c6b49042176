"""Copying, folding, scrolling and colours, in Chromium."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support.bugzilla import Thread, write_mbox
from tests.support.installation import Installation

CODE = f'const char *s = "a"; // {"it is the widget " * 12}again\n' + "int n = 1;\n" * 40 + "int m;"
PATCH = "@@ -1 +1 @@\n-int n;\n+long n;"
# As on a site that is served over plain http.
HIDE_CLIPBOARD = """
    window.realClipboard = navigator.clipboard;
    Object.defineProperty(navigator, "clipboard", {value: undefined});
"""


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    folder = tmp_path_factory.mktemp("comments")
    bug = Thread(4242, "ICE in frob")
    bug.file("2026-03-16 09:00", f"This is it:\n\n{CODE}")
    bug.update("2026-03-17 09:00", f"> This is it:\n\nAs in comment 0, but with\n\n{PATCH}")
    long = Thread(1, "Melts")
    long.file("2026-03-16 09:00", "Hot.")
    for number in range(1, 601):
        long.update("2026-03-17 09:00", f"As in comment {601 - number}.")
    write_mbox(folder / "mail.mbox", [*bug.mails, *long.mails])
    with Installation(folder / "data") as installation:
        installation.run("ingest", folder / "mail.mbox")
        yield f"{installation.serve()}/bugs/4242"


@pytest.fixture
def page(chromium):
    with chromium.new_context(permissions=["clipboard-read", "clipboard-write"]) as context:
        yield context.new_page()


@pytest.mark.parametrize("script", ["window.realClipboard = navigator.clipboard", HIDE_CLIPBOARD])
def test_copy_gives_the_whole_rejoined_block(page, address, script):
    page.add_init_script(script)
    page.goto(address)
    button = page.locator(".listing.code .copy")
    button.click()
    expect(button).to_have_text("Copied")
    assert page.evaluate("realClipboard.readText()") == CODE


def test_copy_can_fetch_its_text(page, address):
    page.goto(address)
    button = page.locator(".listing.code .copy")
    button.evaluate("button => button.dataset.copyFrom = '/bugs/4242/c1/blocks/3'")
    button.click()
    expect(button).to_have_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == PATCH + "\n"


def test_a_long_block_folds_and_scrolls_on_a_phone_without_script(chromium, address):
    phone = {"width": 390, "height": 800}
    with chromium.new_context(viewport=phone, java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(address)
        block = page.locator(".listing.code pre")
        folded = block.bounding_box()["height"]
        page.get_by_text("All 42 lines").click()
        assert 100 < folded < block.bounding_box()["height"] / 2
        assert block.evaluate("pre => pre.scrollWidth > pre.clientWidth")
        assert page.evaluate("document.documentElement.scrollWidth") == phone["width"]
        expect(page.locator(".listing.code .copy")).to_be_hidden()


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_comments_are_accessible(page, address, scheme):
    page.emulate_media(color_scheme=scheme)
    page.goto(address)
    results = Axe().run(page, context=".comment-text")
    assert results.violations_count == 0, results.generate_report()


def test_a_link_arrives_at_its_comment_on_any_page_of_a_long_thread(page, address):
    page.goto(address.replace("4242", "1#c590"))
    expect(page.locator("article#c590")).to_be_in_viewport()
    assert page.locator("article").count() == 101
    page.locator("#c590 .body a").click()
    expect(page.locator("article#c11")).to_be_in_viewport()


def test_without_script_such_a_link_arrives_at_the_line_of_its_page(chromium, address):
    with chromium.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(address.replace("4242", "1#c300"))
        line = page.get_by_role("link", name="Comment 250 to comment 499")
        expect(line).to_be_in_viewport()
        line.click()
        expect(page.locator("article#c300")).to_be_visible()
