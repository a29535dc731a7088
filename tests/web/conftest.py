import markdown
import pytest

from quizgen.web.build_context import BuildContext
from quizgen.web.extension import QuizgenExtension


@pytest.fixture
def convert(tmp_path):
    """Markdown in, HTML out. `course` is the text of symbols.yml, and any other arguments name extensions."""

    def convert(text, *extensions, course=""):
        (tmp_path / "symbols.yml").write_text(course, encoding="utf-8")
        extension = QuizgenExtension(BuildContext(tmp_path, tmp_path / "docs"))
        return markdown.markdown(
            text, extensions=[extension, "tables", "toc", "admonition", "fenced_code", *extensions]
        )

    return convert
