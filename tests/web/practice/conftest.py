import pytest

from tests.web.practice.course import FILES, NAV


@pytest.fixture(scope="session")
def course(build_site):
    return build_site(FILES, nav=NAV)
