"""Embeds the index of lessons from which course-progress.js shows a reader's mastery on every page."""

import re

from quizgen.web.build_context import BuildContext
from quizgen.web.html import render_fragment
from quizgen.web.page_context import PageContext

_REVIEW_BLOCK = re.compile(r"^/// *review *$", re.MULTILINE)
_FENCED_CODE = re.compile(r"^(`{3,}|~{3,}).*?^\1", re.MULTILINE | re.DOTALL)


def render_course_progress(page: PageContext) -> str:
    """Render the element that holds the index, or nothing if no lesson has practice."""
    lessons = [
        {"path": lesson.path, "url": lesson.url, "title": lesson.title, "families": lesson.family_names}
        for lesson in page.site.lessons
        if lesson.family_names
    ]
    if not lessons:
        return ""
    is_home = page.site.get_page_url(page.path) in ("", "index.html")
    review_url = _find_review_url(page.site) if is_home else None
    review = None if review_url is None else {"url": review_url}
    page.add_script("course-progress.js")
    course = {"path": page.path, "isHome": is_home, "review": review, "lessons": lessons}
    return render_fragment("review", "render_course_progress", course)


def _find_review_url(site: BuildContext) -> str | None:
    for path in site.pages:
        if (source := site.read_page_source(path)) and _REVIEW_BLOCK.search(_FENCED_CODE.sub("", source.text)):
            return site.get_page_url(path)
    return None
