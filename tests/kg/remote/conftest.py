import pytest

from tests.kg.remote import virtuoso


@pytest.fixture(scope="session")
def address(tmp_path_factory):
    with virtuoso.running(tmp_path_factory.mktemp("virtuoso")) as address:
        yield address
