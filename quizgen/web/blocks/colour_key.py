"""`/// colour-key`: each role in its colour, with its meaning."""

from quizgen.math.roles import COLOURED_ROLES
from quizgen.web.html import render_fragment
from quizgen.web.lesson_parser import Directive
from quizgen.web.page_context import PageContext


def render_block(block: Directive, page: PageContext) -> str:
    """Render the legend of the coloured roles."""
    block.require_empty()
    return render_fragment("symbols", "render_colour_key", COLOURED_ROLES)
