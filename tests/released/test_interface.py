"""The Python names that a release offered keep working, from the same paths."""

import json
import pkgutil
import re
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

from tests.conftest import ROOT
from tests.released.interface import breaks, describe

RELEASED = json.loads(Path(__file__).with_name("interface.json").read_text())
MANUAL = (ROOT / "docs" / "python.md").read_text()


@pytest.mark.parametrize("name", RELEASED)
def test_a_released_name_takes_the_same_arguments(name):
    assert list(breaks(RELEASED[name], describe(pkgutil.resolve_name(name)))) == []


def test_each_package_still_exports_what_it_did():
    for name in RELEASED:
        module, _, attribute = name.partition(":")
        assert attribute in getattr(pkgutil.resolve_name(module), "__all__", [attribute]), name


@pytest.mark.parametrize(
    ("later", "is_break"),
    [
        (lambda text, limit=5, *, gcc=None: None, False),
        (lambda text, limit=5, more=1, *, target=None, gcc=None: None, False),
        (lambda text="", limit=5, *, gcc=None, **options: None, False),
        (lambda log, limit=5, *, gcc=None: None, True),
        (lambda text, more=1, limit=5, *, gcc=None: None, True),
        (lambda text, limit=6, *, gcc=None: None, True),
        (lambda text, limit, *, gcc=None: None, True),
        (lambda text, *, limit=5, gcc=None: None, True),
        (lambda text, limit=5: None, True),
        (lambda text, limit=5, *, gcc=None, target: None, True),
        ("no function", True),
    ],
)
def test_which_changes_of_a_function_are_breaks(later, is_break):
    released = describe(lambda text, limit=5, *, gcc=None: None)
    assert bool(list(breaks(released, describe(later)))) == is_break


def test_the_manual_names_each_released_module():
    modules = {name.partition(":")[0] for name in RELEASED}
    assert modules <= set(re.findall(r"`(bugarchive[\w.]+)`", MANUAL))


def test_the_manuals_example_prints_what_the_manual_says(installation, tmp_path):
    blocks = map(
        textwrap.dedent, re.findall(r"(?m)(?:^    .*\n)(?:^    .*\n|^\n(?=    ))*", MANUAL)
    )
    _, example, output = blocks
    installation.run("ingest", ROOT / "demo" / "demo.mbox")
    environment = installation.env | {"DJANGO_SETTINGS_MODULE": "bugarchive.settings"}
    printed = subprocess.check_output([sys.executable, "-c", example], cwd=ROOT, env=environment)
    assert printed.decode() == output
