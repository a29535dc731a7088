"""Values follow the current language, in prose and in formulas."""

import re
from fractions import Fraction
from pathlib import Path

import material
import pytest

from quizgen.core.catalogues import Language, use_language
from quizgen.core.errors import SourceText
from quizgen.document.nodes import render_plain_text
from quizgen.document.number_marks import list_numbers
from quizgen.templates.template_compiler import NameScope
from quizgen.templates.text_template import TextTemplate

CODES = ("en", "de", "es", "fr")


def compile_template(text):
    return TextTemplate(SourceText(text, "family.md"), NameScope(()), "question")


def render_in_language(template, code):
    """Return the text with `~` for each no-break space, and with no spaces in its formulas."""
    with use_language(Language(code)):
        text = render_plain_text(template.render_nodes({})).replace("\xa0", "~").replace("\u202f", "~")
    return text.replace(" ", "")[2:-2] if text.startswith("\\(") else text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("<<-0.25>>", ("−0.25", "−0,25", "−0,25", "−0,25")),
        ("<<money(1250, '€')>>", ("€1,250", "1.250~€", "1.250~€", "1~250~€")),
        ("<<money(-2.5)>>", ("−$2.50", "−2,50~$", "−2,50~$", "−2,50~$")),
        ("<<percent(1/8)>>", ("12.5%", "12,5~%", "12,5~%", "12,5~%")),
        ("<<odds(3/2)>>, <<odds(1)>>", ("3 to 2, evens", "3 zu 2, 1 zu 1", "3 a 2, 1 a 1", "3 contre 2, 1 contre 1")),
        ("<<[1, 2, 3]>>", ("1, 2 and 3", "1, 2 und 3", "1, 2 y 3", "1, 2 et 3")),
        ("<<[0.5, 1, 2]>>", ("0.5, 1 and 2", "0,5; 1 und 2", "0,5; 1 y 2", "0,5; 1 et 2")),
        ("<<at_least>>", ("at least", "mindestens", "al menos", "au moins")),
        ("<<1 < 2>>", ("true", "wahr", "verdadero", "vrai")),
        ("<<plural(0, 'A', 'B')>>", ("0 B", "0 B", "0 B", "0 A")),
        ("ungefähr <<decimal(1/3)>>", ("ungefähr ≈~0.333", "ungefähr 0,333", "ungefähr ≈~0,333", "ungefähr ≈~0,333")),
        ("$<<money(1250.5, '€')>>$", (r"\text{€}1{,}250.50", *[r"1.250{,}50\,\text{€}"] * 2, r"1\,250{,}50\,\text{€}")),
        ("$<<percent(1/8)>>$", (r"12.5\%", *[r"12{,}5\,\%"] * 3)),
        ("$<<[0.5, 1]>>$", (r"0.5,\1", *[r"0{,}5;\1"] * 3)),
    ],
)
def test_one_template_renders_in_each_language(text, expected):
    template = compile_template(f"\\({text[1:-1]}\\)" if text.startswith("$") else text)
    assert tuple(render_in_language(template, code) for code in CODES) == expected


def test_wording_does_not_depend_on_the_language():
    template = compile_template("<<at_least>> <<money(1250.5)>>, <<[0.5, 2]>>")
    with use_language(Language("de")):
        assert template.format_wording({}) == "at least $1,250.50, 0.5 and 2"


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("en", "1,250.5 or 0.385 or 12.5%"),
        ("de", "1.250,5 oder 0,385 oder 12,5\xa0%"),
        ("de", r"1.250{,}5 + 0.385 + 12{,}5\,\%"),
        ("fr", "1\u202f250,5 ou 0,385 ou 12,5\u202f%"),
    ],
)
def test_typed_numbers_are_read_in_the_language(code, text):
    with use_language(Language(code)):
        assert [mark.value for mark in list_numbers(text)] == [Fraction(2501, 2), Fraction(77, 200), Fraction(1, 8)]


@pytest.mark.slow
def test_every_language_of_material_can_spell_values():
    directory = Path(material.__file__).parent / "templates/partials/languages"
    codes = [path.stem for path in directory.glob("*.html")]
    template = compile_template(r"<<[0.5, 7, 9]>> <<plural(2, 'a')>> \(<<money(1250.5)>> + <<percent(1/8)>>\)")
    assert len(codes) > 60
    for code in codes:
        assert re.sub("[^0-9]", "", render_in_language(template, code)) == "05792125050125", code
