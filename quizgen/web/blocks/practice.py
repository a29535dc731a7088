"""`/// practice | family`: a checked problem with Check, Hint, Step by step, Solution and Another."""

from quizgen.web.html import render_fragment
from quizgen.web.lesson_parser import Directive
from quizgen.web.page_context import PageContext
from quizgen.web.practice.course_progress import render_course_progress
from quizgen.web.practice.exercise import read_exercise, read_exercises
from quizgen.web.practice.variant_bundles import publish_exercise
from quizgen.web.practice.worksheets import publish_worksheet


def render_block(block: Directive, page: PageContext) -> str:
    """Render a practice card that contains the first variant."""
    exercise = publish_exercise(read_exercise(block, page), page)
    page.add_script("practice.js")
    return render_fragment("practice", "render_block", exercise, page.path)


def render_footer(blocks: list[Directive], page: PageContext) -> str:
    """Render the end of any page: the course's progress, and the PDFs of the `practice` blocks among `blocks`."""
    return "".join([_render_worksheet_links(blocks, page), render_course_progress(page)])


def _render_worksheet_links(blocks: list[Directive], page: PageContext) -> str:
    if not (exercises := read_exercises(blocks, page)):
        return ""
    title = next((lesson.title for lesson in page.site.lessons if lesson.path == page.path), page.site.name)
    urls = publish_worksheet(title, exercises, page, page)
    return render_fragment("worksheets", "render_footer", title, urls) if urls else ""
