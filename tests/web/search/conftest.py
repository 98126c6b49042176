from tests.search.conftest import sample

__all__ = ["sample"]
