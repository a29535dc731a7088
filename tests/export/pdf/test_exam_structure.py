"""Every kind of part, and the cover, sections, appendix and work space of a paper."""

import pytest

pytestmark = pytest.mark.slow
