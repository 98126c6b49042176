import pytest

from tests.search.sample import sample_mails


@pytest.fixture
def sample(each_engine, archive):
    archive.add(*sample_mails())
    return archive
