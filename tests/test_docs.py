"""The manual stays in step with the code."""

import re

import pytest
from django.core.management import load_command_class

from bugarchive.cli.main import APP, our_commands
from bugarchive.web.api.root import api
from tests.conftest import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def doc(name):
    return (ROOT / "docs" / name).read_text()


def parser_of(command):
    return load_command_class(APP, command).create_parser("bugarchive", command)


def test_the_table_of_commands_has_each_with_exactly_its_options():
    rows = re.findall(r"(?m)^\| `([a-z-]+)((?: [^`]*)?)` \| \[.*\|$", doc("commands.md"))
    documented = {name: set(re.findall(r"--[\w-]+", rest)) for name, rest in rows}
    assert documented == {
        name: set(re.findall(r"--[\w-]+", parser_of(name).format_usage()))
        for name in our_commands()
    }


def test_the_table_of_settings_has_exactly_those_that_are_read():
    source = "".join(path.read_text() for path in (ROOT / "bugarchive").rglob("*.py"))
    read = re.findall(r'(?:env\.str\(|environ\.get\(|_VARIABLE = )"([A-Z_]+)"', source)
    assert set(re.findall(r"(?m)^\| `([A-Z_]+)` \|", doc("commands.md"))) == set(read)


def test_the_table_of_routes_has_exactly_those_of_the_api():
    paths = api.get_openapi_schema()["paths"]
    served = {f"{method.upper()} {path}" for path in paths for method in paths[path]}
    assert set(re.findall(r"(?m)^\| `((?:GET|POST) \S+)` \|", doc("api.md"))) == served


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text()
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, fragment in re.findall(r"\]\((?!https?:)([^)#\s]*)(?:#([^)]+))?\)", page.read_text()):
        target = page.parent / name if name else page
        assert target.exists(), name
        if fragment:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text().lower())
            assert fragment in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]
