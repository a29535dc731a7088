import pytest

from quizgen.answers.base import ANSWER_TYPES
from quizgen.core.errors import SourceLocation
from quizgen.export.pdf import part_renderers


@pytest.mark.parametrize("output", [part_renderers])
def test_every_answer_type_has_a_renderer(output):
    location = SourceLocation("family.md")
    kinds = {answer_type.make_spec("x", False, location).kind for answer_type in ANSWER_TYPES.values()}
    assert kinds == output.PART_RENDERERS.keys()
