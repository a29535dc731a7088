"""Markdown that is the same on every paper: instructions, the cover and the appendix."""

from functools import lru_cache
from typing import NamedTuple

from quizgen.core.errors import SourceText
from quizgen.document.nodes import Element, Node, Nodes
from quizgen.problems.family_source import Asset
from quizgen.templates.template_compiler import NameScope
from quizgen.templates.text_template import TextTemplate


class MarkdownText(NamedTuple):
    """Markdown with formulas, and the image files that it references."""

    text: str
    assets: tuple[Asset, ...] = ()

    @property
    def nodes(self) -> Nodes:
        """The document tree."""
        return parse_markdown_text(SourceText(self.text, "the quiz"), self.assets)


def parse_markdown_text(source: SourceText, assets: tuple[Asset, ...] = ()) -> Nodes:
    """Return the document tree of `source`. Raise QuizgenError if it has an invalid formula, link or image."""
    return _compile_template(source, assets).render_nodes({})


@lru_cache(maxsize=500)
def _compile_template(source: SourceText, assets: tuple[Asset, ...]) -> TextTemplate:
    return TextTemplate(source, NameScope(()), "solution", assets=dict(assets))


def convert_plain_text(text: str) -> Nodes:
    """Return `text` as one paragraph with its line breaks, and without interpreting any markup."""
    children: list[Node] = [node for line in text.split("\n") for node in (Element("br"), line)]
    return (Element("p", tuple(children[1:])),) if text else ()
