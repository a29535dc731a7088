"""The current language, and the translation of the messages that students see.

A message is identified by its English text. Messages to instructors and authors are not translated.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, lru_cache, wraps
from typing import Any, NamedTuple
lazy from decimal import Decimal

lazy import babel

lazy from quizgen.core.catalogue_files import Translation, load_catalogue

PLACEHOLDER = re.compile(r"\{([a-z_][a-z0-9_]*)\}")


class Language(NamedTuple):
    """A language tag such as `de` or `pt-BR`, and the text of the course's own catalogue for it, if there is one."""

    code: str = "en"
    phrases: str = ""


ENGLISH = Language()

_current_language = ContextVar("language", default=ENGLISH)

get_language: Callable[[], Language] = _current_language.get
"""Return the current language."""


def set_language(language: Language) -> None:
    """Make `language` current until further notice. Prefer `use_language` where the work has one entry point."""
    _current_language.set(language)


@contextmanager
def use_language(language: Language) -> Iterator[None]:
    """Make `language` current. Worker processes inherit it, and it is an input of every disk cache entry."""
    with _current_language.set(ENGLISH if language == ENGLISH else language):  # Hot paths compare by identity.
        yield


def cache_per_language[**Parameters, Result](function: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
    """Like `lru_cache`, for a `function` whose result depends on the current language."""

    @lru_cache(maxsize=10_000)
    def call_cached(language: Language, /, *arguments: Any, **keywords: Any) -> Result:
        return function(*arguments, **keywords)

    @wraps(function)
    def call_in_language(*arguments: Any, **keywords: Any) -> Result:
        return call_cached(get_language(), *arguments, **keywords)

    return call_in_language


def translate_text(message: str, plural: str | None = None, /, *, context: str = "", **values: object) -> str:
    """Return `message` in the current language, with each `{name}` replaced by `str(values[name])`.

    With `plural`, the number `values["count"]` selects the form. `context` tells apart two meanings of one English
    text. All three must be string literals, unless `mark_message` has marked the text elsewhere.
    """
    template = select_template(message, plural, context, values)
    return PLACEHOLDER.sub(lambda match: str(values[match[1]]), template) if values else template


def translate_to_parts[Value](
    message: str, plural: str | None = None, /, *, context: str = "", **values: Value
) -> list[str | Value]:
    """Like `translate_text`, but return the texts and the unconverted `values`, such as nodes, in reading order."""
    segments = PLACEHOLDER.split(select_template(message, plural, context, values))
    return [values[segment] if index % 2 else segment for index, segment in enumerate(segments) if segment]


def mark_message(message: str) -> str:
    """Return `message` unchanged, and mark it for extraction. Use it in constants, and translate at the time of use."""
    return message


def select_template(message: str, plural: str | None, context: str, values: Mapping[str, Any]) -> str:
    """Return the text of a message in the current language, with its placeholders still in it."""
    language = get_language()
    translation: Translation | None = None
    if language != ENGLISH:
        translation = load_catalogue(language).get(format_message_key(message, context))
    count = 1 if plural is None else values["count"]
    if translation is None:
        return plural if plural and count != 1 else message
    if isinstance(translation, str):
        return translation
    return translation.get(get_plural_category(count), translation["other"])


def format_message_key(message: str, context: str) -> str:
    """Return the key of `message` in a catalogue."""
    return f"{message} [{context}]" if context else message


def get_plural_category(count: Any) -> str:
    """Return the CLDR plural category, such as `one` or `other`, of the rational number `count`."""
    if (code := get_language().code) == "en":
        return "one" if count == 1 else "other"
    return get_locale(code).plural_form(Decimal(count.numerator) / count.denominator)


@cache
def get_locale(code: str) -> babel.Locale:
    """Return Babel's conventions for the language `code`, or those of English if Babel does not know it."""
    try:
        return babel.Locale.parse(code, sep="-")
    except ValueError, babel.UnknownLocaleError:
        return babel.Locale("en")
