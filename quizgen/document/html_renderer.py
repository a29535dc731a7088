"""Renders the document tree as HTML."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from html import escape
from typing import NamedTuple

from quizgen.document.nodes import Blank, Element, Figure, Image, Math, Node


def render_embedded_image(image: Image) -> str:
    """Return an `<img>` element that contains the data of `image`."""
    return (
        f'<img class="qg-image" src="{image.format_data_url()}" alt="{escape(image.description)}"'
        f' width="{image.width:.0f}" height="{image.height:.0f}" style="max-width: 100%; height: auto">'
    )


class HtmlRenderer(NamedTuple):
    """An HTML renderer. The site and each LMS supply their own functions for formulas, blanks, figures and text."""

    render_math: Callable[[Math], str]
    render_blank: Callable[[Blank], str]
    render_figure: Callable[[Figure], str]
    render_text: Callable[[str], str] = escape
    render_image: Callable[[Image], str] = render_embedded_image

    def render_nodes(self, nodes: Iterable[Node]) -> str:
        """Return `nodes` as HTML."""
        html: list[str] = []  # Joined, not added: `+` with a `Markup` operand would escape the other one.
        for node in nodes:
            if isinstance(node, str):
                html.append(self.render_text(node))
            elif isinstance(node, Element):
                tag, children, attributes = node
                html.append(f"<{tag}{_format_attributes(*attributes.items())}>" if attributes else f"<{tag}>")
                if len(children) == 1 and isinstance(children[0], str):  # Most elements, such as table cells.
                    html.append(f"{self.render_text(children[0])}</{tag}>")
                elif tag not in ("br", "hr"):
                    html.append(f"{self.render_nodes(children)}</{tag}>")
            elif isinstance(node, Math):
                html.append(self.render_math(node))
            elif isinstance(node, Image):
                html.append(self.render_image(node))
            else:
                html.append(self.render_blank(node) if isinstance(node, Blank) else self.render_figure(node))
        return "".join(html)


@lru_cache(maxsize=1_000)
def _format_attributes(*pairs: tuple[str, str]) -> str:
    return "".join(
        f' style="text-align: {value}"' if name == "align" else f' {name}="{escape(value)}"' for name, value in pairs
    )
