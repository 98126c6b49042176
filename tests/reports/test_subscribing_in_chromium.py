"""From the form to the confirmation, the digest and the end, on a phone."""

import re

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.conftest import ROOT
from tests.support.postbox import SENDER, smtp_server, text_of

# The server's port is not known before it starts.
PUBLIC = "http://localhost"


def check(page):
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert [each["id"] for each in Axe().run(page).response["violations"]] == []


def test_the_whole_way(chromium, installation):
    with (
        smtp_server() as postbox,
        chromium.new_context(viewport={"width": 360, "height": 700}) as phone,
    ):
        installation.env |= {
            "EMAIL_URL": f"smtp://127.0.0.1:{postbox.port}",
            "BUGARCHIVE_FROM": SENDER,
            "BUGARCHIVE_URL": PUBLIC,
            "BUGARCHIVE_SUBSCRIBE": "on",
        }
        installation.run("ingest", ROOT / "demo" / "demo.mbox")
        site, page = installation.serve(), phone.new_page()
        page.goto(f"{site}/digests/?q=is:regression")
        page.get_by_role("link", name="Subscribe").click()
        check(page)
        page.get_by_label("Your e-mail address").fill("kit@example.org")
        page.get_by_role("button", name="Mail me a link").click()
        expect(page.locator("h1")).to_have_text("Check your mail")
        page.goto(site + re.search(r"/subscribe/\S+", text_of(postbox.mails[0]))[0])
        check(page)
        page.get_by_role("button", name="Subscribe").click()
        expect(page.get_by_role("status")).to_contain_text("on its way")
        check(page)
        page.get_by_label("Only the bugs").fill("component:c++")
        page.get_by_role("button", name="Save").click()
        expect(page.get_by_role("status")).to_contain_text("saved")
        installation.run("digest", "--send", "--week", "2026-W50")
        for mail in postbox.mails[1:]:
            page = phone.new_page()
            page.set_content(mail.get_body(("html",)).get_content().replace(PUBLIC, site))
            assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        expect(page.locator("h1")).to_have_text("GCC regressions, 2026-W50 (component:c++)")
        page.get_by_role("link", name="Unsubscribe").click()
        page.get_by_role("button", name="Unsubscribe").click()
        expect(page.locator("main")).to_contain_text("You are unsubscribed")
        page.reload()
        expect(page.locator("main")).to_contain_text(
            "no longer gets the weekly digest of component:c++"
        )
        assert installation.json("subscriptions") == []
