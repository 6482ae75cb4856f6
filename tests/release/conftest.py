import pytest

from tests.end_to_end.conftest import new_site, postgres_url, serve  # noqa: F401


@pytest.fixture(params=["data folder on sqlite", "backup on postgresql"])
def open_release(request, new_site):  # noqa: F811
    """Gives a function that serves a release's stored site with today's code."""
    if "sqlite" in request.param:
        return lambda release: release.upgrade_data_folder(new_site())
    environment = {"DATABASE_URL": request.getfixturevalue("postgres_url")}
    return lambda release: release.restore_backup(new_site(environment=environment))
