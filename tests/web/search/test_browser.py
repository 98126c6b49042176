"""Completion, keys and accessibility of the search pages, in Chromium."""

import shutil
from urllib.parse import urlencode

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.search.sample import ICE_LINE, sample_mails
from tests.support.bugzilla import write_mbox
from tests.support.installation import Installation, fetch, wait_until


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    folder = tmp_path_factory.mktemp("search")
    with Installation(folder / "data") as installation:
        installation.run("ingest", write_mbox(folder / "mail.mbox", sample_mails()[:-2]))
        yield installation, installation.serve()


@pytest.fixture
def page(chromium, served):
    errors = []
    with chromium.new_context(base_url=served[1]) as context:
        page = context.new_page()
        page.on("pageerror", errors.append)
        page.on("console", lambda message: message.type == "error" and errors.append(message.text))
        yield page
    assert errors == []


def test_a_field_and_its_value_are_completed_by_keyboard(page):
    page.goto("/search")
    box, options = page.get_by_role("combobox"), page.get_by_role("option")
    page.keyboard.type("/wrong compo")
    expect(options).to_have_text(["component:Its component"])
    page.keyboard.press("ArrowDown")
    expect(box).to_have_attribute("aria-activedescendant", "completion-0")
    page.keyboard.press("Enter")
    expect(options).to_have_text(["c++", "tree-optimization"])
    page.keyboard.press("ArrowUp")
    page.keyboard.press("Tab")
    expect(box).to_have_value("wrong component:tree-optimization ")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("1 bug")
    page.wait_for_load_state()
    page.keyboard.press("j")
    page.keyboard.press("Enter")
    page.wait_for_url("**/bugs/102")


def test_escape_closes_a_click_accepts_and_enter_alone_searches(page):
    page.goto("/search")
    box, options = page.get_by_role("combobox"), page.get_by_role("option")
    box.press_sequentially("is:")
    expect(options).to_have_count(3)
    box.press("Escape")
    expect(options).to_have_count(0)
    expect(box).to_be_focused()
    box.press_sequentially("cl")
    options.click()
    box.press_sequentially("re")
    expect(options).to_have_count(4)
    box.press("Enter")
    page.wait_for_url("**/search?q=is%3Aclosed+re")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_pages_are_accessible_and_fit_a_phone(page, scheme):
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": 390, "height": 800})
    for path in ("/search?q=tsubst_copy+is:open", f"/search?q={'x' * 300}", "/help"):
        page.goto(path)
        page.fill("#q", "status:")
        expect(page.get_by_role("listbox")).to_be_visible()
        page.keyboard.press("ArrowDown")
        violations = Axe().run(page).response["violations"]
        assert [one["id"] for one in violations if one["impact"] in ("serious", "critical")] == []
        assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_the_server_mends_an_index_that_is_deleted_under_it(served):
    installation, site = served
    shutil.rmtree(installation.folder / "index" / "tantivy")

    def answers():
        status, body = fetch(f"{site}/api/search?q=lambda")
        assert status in (200, 503)
        return status == 200 and body

    assert '"total": 2' in wait_until(answers)


LONG_LOG = "make[2]: Entering directory '/build/src'\n" * 500 + ICE_LINE


def test_a_pasted_log_is_matched_with_its_line_breaks(page):
    page.context.grant_permissions(["clipboard-write"])
    page.goto("/search")
    page.evaluate("text => navigator.clipboard.writeText(text)", LONG_LOG)
    page.get_by_role("combobox").press("Control+V")
    page.keyboard.press("Enter")
    expect(page.locator("a[href^='/bugs/101']").first).to_be_visible()
    expect(page.locator("textarea")).to_have_value(LONG_LOG)


def test_a_log_in_the_address_is_matched(page):
    page.goto(f"/search?{urlencode({'q': LONG_LOG})}")
    expect(page.locator("a[href^='/bugs/101']").first).to_be_visible()
