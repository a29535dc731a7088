"""Render the Jinja2 templates that ship inside the package."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

lazy import jinja2
lazy from markupsafe import Markup

from quizgen.core.catalogues import translate_to_parts
from quizgen.core.number_localization import format_integer, localize_number


def render_template(name: str, /, **context: object) -> str:
    """Render the template `name`, a path relative to the package, such as `grading/report.html.jinja`.

    Every value is escaped unless it is a `markupsafe.Markup`, and an undefined variable is an error.
    """
    return _get_environment().get_template(name).render(context)


def render_macro(name: str, macro_name: str, /, *arguments: object, **keywords: object) -> Markup:
    """Call the macro `macro_name` of the template `name`. Arguments are escaped as in `render_template`."""
    return Markup(_load_macro(name, macro_name)(*arguments, **keywords))


@cache
def _load_macro(name: str, macro_name: str) -> Callable[..., str]:
    macro: Callable[..., str] = getattr(_get_environment().get_template(name).module, macro_name)
    return macro


def _translate_markup(message: str, plural: str | None = None, /, *, context: str = "", **values: object) -> Markup:
    """Return a translated message in which the phrase, and every value but a `Markup`, is escaped."""
    return Markup().join(translate_to_parts(message, plural, context=context, **values))  # type: ignore[arg-type]


@cache
def _get_environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parents[1]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
    environment.globals.update(
        translate_text=_translate_markup, localize_number=localize_number, format_integer=format_integer
    )
    return environment
