"""Read and validate message catalogues: those in quizgen/locale, and a course's own `languages/CODE.yml`."""

import re
from functools import cache
from pathlib import Path

from quizgen.core.catalogues import ENGLISH, PLACEHOLDER, Language
from quizgen.core.errors import QuizgenError, SourceLocation, SourceText, format_suggestion
from quizgen.core.file_io import read_source
from quizgen.core.message_formatting import format_list
from quizgen.core.mkdocs_config import find_config_file
from quizgen.core.yaml_loader import YamlNode, parse_yaml
lazy from quizgen.core.message_extraction import Message, extract_messages

type Translation = str | dict[str, str]
"""A phrase, or a phrase for each CLDR plural category."""

LOCALE_DIRECTORY = Path(__file__).parents[1] / "locale"
COURSE_DIRECTORY_NAME = "languages"

_LANGUAGE_TAG = re.compile(r"[A-Za-z]{2,8}(-[A-Za-z0-9]{2,8}){0,2}")
_BRACES = re.compile(r"\{[^{}]*\}|[{}]")
_PLURAL_CATEGORIES = ("zero", "one", "two", "few", "many", "other")


def load_language(
    code: str, start_directory: Path, location: SourceLocation | None = None, *, allow_fallback: bool = False
) -> Language:
    """Return the language `code` with the course's phrases, from `start_directory` or beside its mkdocs.yml.

    A language that has no catalogue is an error at `location`, unless `allow_fallback` lets it use English words.
    """
    code = code.replace("_", "-")
    if not _LANGUAGE_TAG.fullmatch(code):
        if allow_fallback:
            return ENGLISH
        raise QuizgenError(f"`language` must be a code such as de or pt-BR, not `{code}`.", location)
    code = _get_base_code(code) + code[len(_get_base_code(code)) :]
    config_file = find_config_file(start_directory)
    roots = [start_directory, *([config_file.parent] if config_file else [])]
    paths = [root / COURSE_DIRECTORY_NAME / f"{name}.yml" for root in roots for name in (code, _get_base_code(code))]
    if path := next(filter(Path.is_file, paths), None):
        source = read_source(path)
        validate_catalogue(source)
        return Language(code, source.text)
    if not allow_fallback and _get_base_code(code) not in (shipped_codes := list_shipped_codes()):
        advice = f"Use {', '.join(shipped_codes)}, or write {COURSE_DIRECTORY_NAME}/{code}.yml."
        raise QuizgenError(f"There is no catalogue for the language `{code}`. {advice}", location)
    return Language(code)


def list_shipped_codes() -> list[str]:
    """Return the codes of the languages that need no file in the course."""
    return ["en", *sorted(path.stem for path in LOCALE_DIRECTORY.glob("*.yml"))]


@cache
def load_catalogue(language: Language) -> dict[str, Translation]:
    """Return the shipped translations of `language` by key, updated with the course's phrases."""
    path = LOCALE_DIRECTORY / f"{_get_base_code(language.code)}.yml"
    sources = [read_source(path)] if path.is_file() else []
    sources.append(SourceText(language.phrases, f"{COURSE_DIRECTORY_NAME}/{language.code}.yml"))
    return {key: _convert_translation(node) for source in sources for key, node in parse_entries(source).items()}


def parse_entries(source: SourceText) -> dict[str, YamlNode]:
    """Return the entries of a catalogue by key, except those whose phrase is still empty."""
    root = parse_yaml(source)
    return {key: node for key, node in root.require_mapping("A catalogue").items() if node.value} if root else {}


def validate_catalogue(source: SourceText) -> None:
    """Raise QuizgenError at the first entry of `source` that is not a valid translation of a known message."""
    messages = {message.key: message for message in extract_messages()}
    for key, node in parse_entries(source).items():
        if key not in messages:
            raise QuizgenError(f"quizgen has no message `{key}`.{format_suggestion(key, messages)}", node.location)
        if messages[key].plural and isinstance(node.value, dict):
            forms = node.require_mapping("A message with plural forms", _PLURAL_CATEGORIES, ["other"])
        else:
            forms = {"other": node}
        for category, form in forms.items():
            _validate_placeholders(form, messages[key], is_complete=category == "other")


def _validate_placeholders(form: YamlNode, message: Message, *, is_complete: bool) -> None:
    """Check one phrase. Unless it `is_complete`, it may omit placeholders, as "one point" omits its number."""
    phrase = form.require_text("A phrase")
    if not phrase.strip():
        raise QuizgenError("This phrase is empty.", form.location)
    required = set(PLACEHOLDER.findall(message.plural or message.text))
    allowed = required.union(PLACEHOLDER.findall(message.text))
    for token in _BRACES.findall(phrase):
        if token[1:-1] not in allowed and token not in _BRACES.findall(message.text):
            names = format_list([f"{{{name}}}" for name in sorted(allowed)]) or "none"
            raise QuizgenError(f"`{token}` is not a placeholder of this message, which has {names}.", form.location)
    if is_complete and (missing := required.difference(PLACEHOLDER.findall(phrase))):
        raise QuizgenError(f"This phrase lacks the placeholder `{{{min(missing)}}}`.", form.location)


def _convert_translation(node: YamlNode) -> Translation:
    if not isinstance(node.value, dict):
        return node.require_text("A phrase")
    forms = node.require_mapping("A message with plural forms", _PLURAL_CATEGORIES, ["other"])
    return {category: form.require_text("A phrase") for category, form in forms.items()}


def _get_base_code(code: str) -> str:
    return code.partition("-")[0].lower()
