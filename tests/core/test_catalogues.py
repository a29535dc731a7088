"""Translation, the current language, and the catalogue files of quizgen and of a course."""

import subprocess
import sys
from fractions import Fraction

import pytest

from quizgen.core import message_extraction
from quizgen.core.cache import get_or_compute
from quizgen.core.catalogue_files import LOCALE_DIRECTORY, list_shipped_codes, load_language, validate_catalogue
from quizgen.core.catalogues import ENGLISH, Language, get_language, translate_text, use_language
from quizgen.core.errors import QuizgenError
from quizgen.core.file_io import read_source
from quizgen.core.html_templates import render_macro
from quizgen.core.message_extraction import Message
from quizgen.core.parallel import create_process_pool
from tests.catalogue_report import list_differences


def write_catalogue(directory, code, text):
    (directory / "languages").mkdir(exist_ok=True)
    (directory / "languages" / f"{code}.yml").write_text(text, encoding="utf-8")


def format_presses(count):
    return translate_text("{number} press", "{number} presses", count=count, number=count)


@pytest.mark.slow
@pytest.mark.parametrize("code", ["de", "es", "fr"])
def test_shipped_catalogue_has_exactly_the_messages_of_the_code(code):
    path = LOCALE_DIRECTORY / f"{code}.yml"
    assert list_differences(path) == []
    validate_catalogue(source := read_source(path))
    assert "Model-translated" in source.text.partition("\n")[0]
    assert list_shipped_codes() == ["en", "de", "es", "fr"]


@pytest.mark.slow
def test_report_lists_missing_and_stale_entries(tmp_path):
    write_catalogue(tmp_path, "it", "at least: almeno\nno such message: niente\n")
    differences = list_differences(tmp_path / "languages/it.yml")
    assert "it.yml:2: stale no such message" in differences
    assert any('missing "at most"' in line for line in differences)
    assert not any('"at least"' in line for line in differences)


@pytest.mark.parametrize(
    ("suffix", "source"),
    [
        (".py", 'f(translate_text("a", "b", context="c", count=g("d")), mark_message("e"), translate_text(name))'),
        (".jinja", '{{ translate_text("a", "b", context="c", count=g("d")) }}{{ translate_text("e") }}'),
        (
            ".js",
            'translateText("a", "b", { count: g("d"), context: "c" }); `${translateText("e")}`',
        ),
    ],
)
def test_extraction_finds_plural_and_context(suffix, source):
    assert set(message_extraction._EXTRACTORS[suffix](source)) == {Message("a", "b", "c"), Message("e")}


def test_plural_forms_follow_the_rules_of_the_language():
    assert [format_presses(count) for count in (0, 1, 2)] == ["0 presses", "1 press", "2 presses"]
    with use_language(Language("pl", '"{number} press": {one: raz, few: "{number} F", other: "{number} O"}')):
        assert [format_presses(count) for count in (1, 3, 5, Fraction(3, 2))] == ["raz", "3 F", "5 O", "3/2 O"]
        assert translate_text("{number} press", number=1) == "raz"
    assert get_language() is ENGLISH


def test_context_selects_a_translation_and_values_are_not_expanded():
    with use_language(Language("de", '"Mark {name} [verb]": "Markiere {name}"')):
        assert translate_text("Mark {name}", context="verb", name="{name}") == "Markiere {name}"
        assert translate_text("Mark {name}", name="A") == "Mark A"


def test_phrase_is_escaped_in_a_template():
    with use_language(Language("de", "Try it: <b>Los</b>")):
        html = render_macro("web/html/experiment.html.jinja", "render_card", "name", "id", "", "", {})
    assert "&lt;b&gt;Los&lt;/b&gt;" in html


def test_disk_cache_keeps_languages_and_phrases_apart():
    languages = [ENGLISH, Language("de"), Language("de", "Try it: Los")]
    for language in languages * 2:
        with use_language(language):
            assert get_or_compute(["language test"], repr(get_language()).encode) == repr(language).encode()


@pytest.mark.slow
def test_spawned_worker_inherits_the_language():
    with use_language(Language("de")), create_process_pool(1) as pool:
        assert pool.submit(translate_text, "at least").result() == "mindestens"


@pytest.mark.slow
def test_english_does_not_import_babel():
    program = "import sys; from quizgen.cli import main; main(['show', 'odds-table']); sys.exit('babel' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program], capture_output=True).returncode == 0


@pytest.mark.slow
def test_course_changes_a_phrase_and_keeps_the_others(tmp_path):
    (tmp_path / "mkdocs.yml").write_text("site_name: Kurs\n")
    (tmp_path / "exams").mkdir()
    write_catalogue(tmp_path, "de", "\ufeffat least: wenigstens\r\nat most:\r\n")
    with use_language(load_language("de-AT", tmp_path / "exams")):
        assert (translate_text("at least"), translate_text("at most")) == ("wenigstens", "höchstens")


def test_language_without_a_catalogue_is_an_error_unless_it_may_fall_back(tmp_path):
    with pytest.raises(QuizgenError, match=r"Use en, de, es, fr, or write languages/it\.yml"):
        load_language("it", tmp_path)
    with pytest.raises(QuizgenError, match="must be a code"):
        load_language("../de", tmp_path)
    with use_language(load_language("it", tmp_path, allow_fallback=True)):
        assert translate_text("at least") == "at least"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("entry", "expected"),
    [
        ('"Press {name}": "Drücke {nome}"', "`{nome}` is not a placeholder of this message, which has {name}."),
        ('"Press {name}": "Drücke {name.__class__}"', "`{name.__class__}` is not a placeholder"),
        ('"Press {name}": "Drücke {name"', "`{` is not a placeholder"),
        ('"Press {name}": Drücke', "lacks the placeholder `{name}`"),
        ("at lest: wenigstens", "Did you mean `at least`?"),
        ("at most: [a, b]", "A phrase must be one piece of text"),
        ('"{number} press": {one: einmal}', "needs `other`"),
        ('"{number} press": {several: a, other: "{number}"}', "Unknown option `several`"),
    ],
)
def test_invalid_entry_is_reported_with_file_and_line(tmp_path, entry, expected):
    write_catalogue(tmp_path, "de", f"at least: wenigstens\n{entry}\n")
    with pytest.raises(QuizgenError) as error:
        load_language("de", tmp_path)
    assert str(error.value).startswith(f"{tmp_path / 'languages/de.yml'}:2: ")
    assert expected in error.value.message
