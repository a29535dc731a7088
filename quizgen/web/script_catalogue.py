"""Generates the module from which messages.js reads the translations of the scripts' messages."""

import json

from quizgen.core.catalogues import ENGLISH, get_language, get_locale
from quizgen.core.number_localization import get_number_symbols
lazy from quizgen.core.catalogue_files import load_catalogue
lazy from quizgen.core.message_extraction import extract_messages

CATALOGUE_MODULE_NAME = "message-catalogue.js"


def render_catalogue_module() -> bytes:
    """Return the module for the current language. It has no messages for English."""
    language, locale, messages = get_language(), "en", {}
    if language != ENGLISH:
        catalogue, locale = load_catalogue(language), get_locale(language.code).language
        messages = {each.key: catalogue[each.key] for each in extract_messages(".js") if each.key in catalogue}
    content = {"locale": locale, "numberSymbols": get_number_symbols()._asdict(), "messages": messages}
    return f"export default {json.dumps(content, ensure_ascii=False)};\n".encode()
