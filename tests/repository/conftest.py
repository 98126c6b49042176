import shutil

import pytest

from bugarchive.archive.ingest.git_sync import sync_repository
from bugarchive.archive.models import RepositoryCommit
from tests.support.gcc_repository import GccRepository
from tests.support.gcc_years import Years


@pytest.fixture(autouse=True, scope="package")
def _needs_git():
    if not shutil.which("git"):
        pytest.skip("git is not installed")


@pytest.fixture(scope="package")
def years(tmp_path_factory):
    """GCC 9 to 13 in a few hundred commits. No test may change it."""
    played = Years(GccRepository(tmp_path_factory.mktemp("years") / "gcc.git"), 9, 13, commits=400)
    played.repository.write()
    return played


@pytest.fixture
def gcc(tmp_path):
    """A repository in which GCC 13 has branched and been released. Its last commit is r14-1."""
    repository = GccRepository(tmp_path / "gcc.git")
    repository.basepoint("2022-04-01", 13)
    repository.early = repository.commit("2022-10-01", "c++: rework the frobber")
    repository.branch("13")
    repository.basepoint("2023-04-01", 14)
    repository.commit("2023-04-10", "Update for GCC 13.1", "13")
    repository.release("13.1.0")
    repository.late = repository.commit("2023-05-01", "vect: widen the frobber")
    repository.write()
    return repository


@pytest.fixture
def sync(archive):
    """Does what `sync-git` does, to a repository or an address, and returns the counts."""

    def run(source):
        counts = sync_repository(str(source.write() if hasattr(source, "write") else source))
        archive.add()
        return counts

    return run


def stored_names():
    return dict(RepositoryCommit.objects.values_list("hash", "name"))
