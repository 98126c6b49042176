import inspect
import os
import shutil
from itertools import chain
from pathlib import Path

import pytest
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings

hypothesis_settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
hypothesis_settings.load_profile("seeded")

ROOT = Path(__file__).resolve().parent.parent
DATABASE_FIXTURES = {"db", "transactional_db", "live_server", "installation"}


@pytest.fixture(scope="session")
def corpus():
    """Other people's real mail, which is kept beside the checkout and never in it."""
    folder = ROOT.parent / "shared" / "corpus"
    if not folder.is_dir():
        pytest.skip("no corpus of real mail beside the checkout")
    return folder


@pytest.fixture
def archive(db, settings, tmp_path):
    """An empty archive with a data folder of its own. `archive.add(*mails)` ingests and indexes."""
    from tests.support.archive import ArchiveUnderTest

    settings.DATA_DIR = tmp_path / "data"
    settings.DATA_DIR.mkdir()
    return ArchiveUnderTest()


@pytest.fixture(params=["tantivy", "whoosh"])
def each_engine(request, settings):
    settings.SEARCH_ENGINE = request.param


@pytest.fixture
def installation(tmp_path):
    """The real `bugarchive` command on a data folder and database of its own."""
    from tests.support.installation import Installation

    with Installation(tmp_path / "installed") as installed:
        yield installed


@pytest.fixture(scope="module")
def chromium():
    """Not for the whole session: Django refuses database calls beside Playwright's event loop."""
    from playwright.sync_api import sync_playwright

    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not installed")
    offline = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=offline)


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="a skipped test is a failed one")


def touches_database(item):
    """Whether the test, or a fixture of it, uses Django's test database or an `Installation`."""
    if item.get_closest_marker("django_db") or DATABASE_FIXTURES & set(item.fixturenames):
        return True
    fixtures = chain(*item._fixtureinfo.name2fixturedefs.values())
    modules = [item.module, *(inspect.getmodule(fixture.func) for fixture in fixtures)]
    return any(hasattr(module, "Installation") for module in modules)


def belongs_to_this_run(item):
    if not os.environ.get("TEST_DATABASE_URL"):
        return not item.get_closest_marker("on_postgresql")
    if item.get_closest_marker("on_sqlite"):
        return False
    return bool(item.get_closest_marker("on_postgresql")) or touches_database(item)


def pytest_collection_modifyitems(config, items):
    """The PostgreSQL run repeats only what touches the database. What is left out is no skip."""
    config.hook.pytest_deselected(items=[item for item in items if not belongs_to_this_run(item)])
    items[:] = filter(belongs_to_this_run, items)


def pytest_sessionfinish(session):
    if hasattr(session.config, "workerinput"):  # Each worker's skips reach the main process.
        return
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if session.config.getoption("--no-skips") and reporter.stats.get("skipped"):
        reporter.write_line("\nTests were skipped, which --no-skips forbids.", red=True)
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
