import pytest

from tests.support import sandbox_settings


@pytest.fixture(params=sandbox_settings.SETTINGS)
def setting(request):
    sandbox_settings.require_setting(request.param)
    return request.param


@pytest.fixture
def directory():
    with sandbox_settings.create_shared_directory() as directory:
        yield directory
