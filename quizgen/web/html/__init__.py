"""The site's markup and the words that readers see, as Jinja2 macros with autoescape.

Whitespace between inline elements is visible, and some style rules and scripts test for an empty element, so a macro
keeps such elements on one line.
"""

from markupsafe import Markup

from quizgen.core.html_templates import render_macro


def render_fragment(template_name: str, macro_name: str, /, *arguments: object, **keywords: object) -> Markup:
    """Call the macro `macro_name` of `<template_name>.html.jinja`, escaping each argument that is not `Markup`."""
    return render_macro(f"web/html/{template_name}.html.jinja", macro_name, *arguments, **keywords)
