import pytest

from ontoshelf import Workspace
from tests.crawler.conftest import serve, site  # noqa: F401
from tests.workers.cluster.launch import Cluster


@pytest.fixture(scope="package")
def scheduler(tmp_path_factory):
    with Cluster(tmp_path_factory.mktemp("dask")) as started:
        yield started


@pytest.fixture
def cluster(scheduler):
    """With two workers, however many the last test killed."""
    scheduler.fill()
    return scheduler


@pytest.fixture
def moved():
    """Opens a workspace again, with the one setting that moves its work to a cluster."""

    def reopen(workspace, address, more=""):
        settings = f'[workers]\ncluster = "{address}"\n{more}'
        (workspace.folder / "ontoshelf.toml").write_text(settings, "utf-8")
        return Workspace(workspace.folder)

    return reopen
