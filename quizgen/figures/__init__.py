"""SVG figures. Each figure function validates its arguments when called, and renders only on demand."""

import re

from quizgen.document.nodes import SvgImage
from quizgen.math.roles import COLOURED_ROLES

_MAX_SCALE = 1.3
_COLOUR_REFERENCE = re.compile(r'"@(\w+)"')  # A quote in a label is escaped, so no label can match.
_THEME_COLOURS = {role: f"var(--qg-{role})" for role in COLOURED_ROLES} | {
    "ink": "currentColor",
    "paper": "var(--md-default-bg-color)",
}
_LITERAL_COLOURS = {name: role.light for name, role in COLOURED_ROLES.items()} | {"ink": "#1c1c1f", "paper": "#fff"}


def apply_colours(image: SvgImage, *, themed: bool) -> str:
    """Return the final SVG. If `themed`, it uses the site's style sheet; otherwise it is standalone, on white."""
    colours = _THEME_COLOURS if themed else _LITERAL_COLOURS
    segments = _COLOUR_REFERENCE.split(image.svg)
    segments[1::2] = [f'"{colours[name]}"' for name in segments[1::2]]
    opening_tag, body = "".join(segments).split(">", 1)
    if themed:
        style = f"display:block;margin:auto;width:100%;max-width:{image.width * _MAX_SCALE:.0f}px;height:auto"
        return f'{opening_tag} style="{style}">{body}'
    return (
        f'{opening_tag} xmlns="http://www.w3.org/2000/svg" width="{image.width:g}" height="{image.height:g}"'
        f' font-family="Helvetica, Arial, sans-serif"><rect width="100%" height="100%" fill="#fff"/>{body}'
    )
