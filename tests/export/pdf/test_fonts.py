import pytest
import typst
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen

from quizgen.core.errors import QuizgenError
from quizgen.export.pdf.assembly import typst_compiler as typesetter
from quizgen.export.pdf.exam import ExamRenderer
from quizgen.quiz.models import Heading
from tests.export.pdf.pdf_helpers import HEADING, Pdf, make_paper, make_problem, render_pdfs

pytestmark = pytest.mark.slow

NON_LATIN_NAMES = ["王小明", "محمد", "कमल"]
# Neither in Typst's fonts nor in the one made here.
UNPRINTABLE = "한"


@pytest.fixture(scope="module")
def font_directory(tmp_path_factory):
    """A directory with one font, which has a triangle glyph for each letter of `NON_LATIN_NAMES`."""
    glyphs = {ord(letter): f"u{ord(letter):X}" for letter in "".join(NON_LATIN_NAMES)}
    names = [".notdef", *glyphs.values()]
    pen = TTGlyphPen(None)
    pen.moveTo((0, 0))
    pen.lineTo((300, 600))
    pen.lineTo((600, 0))
    pen.closePath()
    builder = FontBuilder(1000, isTTF=True)
    builder.setupGlyphOrder(names)
    builder.setupCharacterMap(glyphs)
    builder.setupGlyf(dict.fromkeys(names, pen.glyph()))
    builder.setupHorizontalMetrics(dict.fromkeys(names, (650, 0)))
    builder.setupHorizontalHeader(ascent=800, descent=-200)
    builder.setupNameTable({"familyName": "Triangles", "styleName": "Regular", "psName": "Triangles"})
    builder.setupOS2(fsType=0)
    builder.setupPost()
    directory = tmp_path_factory.mktemp("fonts")
    builder.save(directory / "triangles.ttf")
    return directory


@pytest.fixture
def system_scans(monkeypatch, font_directory):
    """Replace the system fonts with `font_directory`, and record each request for them."""
    scans = []

    def load_fonts(directories, *, include_system):
        scans.extend([directories] * include_system)
        return typst.Fonts(include_system_fonts=False, font_paths=[*directories, *[font_directory] * include_system])

    monkeypatch.setattr(typesetter, "_load_fonts", load_fonts)
    return scans


@pytest.mark.parametrize("name", ["Nguyễn Thị Ánh", "O'Neil & #1 *_$", "Łukasz Ødegård-Şahin", "Дарья Σοφία"])
def test_latin_greek_and_cyrillic_names_print_without_loading_system_fonts(name, system_scans):
    assert all(name in pdf.text for pdf in render_pdfs([make_paper([make_problem()], name)]).values())
    assert system_scans == []


@pytest.mark.parametrize("font_source", ["directory", "system"])
def test_other_scripts_use_a_font_from_a_directory_or_the_system(font_source, font_directory, system_scans):
    directories = [font_directory] if font_source == "directory" else []
    exam = ExamRenderer(
        HEADING, [make_paper([make_problem()], name) for name in NON_LATIN_NAMES], font_directories=directories
    )
    pdf = Pdf(dict(exam.render_files())["papers.pdf"])
    assert exam.warnings == []
    assert all(set(name) <= set(page) for name, page in zip(NON_LATIN_NAMES, pdf.pages[::2], strict=True))
    assert any("Triangles" in font for font in pdf.font_names)
    assert bool(system_scans) == (font_source == "system")


def test_unprintable_name_is_left_blank_with_a_warning(system_scans):
    papers = [
        make_paper([make_problem()], f"Lost{UNPRINTABLE}", "s1", code="AAAA"),
        make_paper([make_problem()], "王小明", "s2"),
    ]
    exam = ExamRenderer(HEADING, papers)
    [warning] = exam.warnings
    assert "AAAA" in warning
    assert "s1" in warning
    for _, data in exam.render_files():
        text = Pdf(data).text
        assert "Lost" not in text
        assert "s1" in text
        assert "王小明" in text


@pytest.mark.parametrize("text", ["Look: {}", r"\(\text{{{}}}\)", '<<bars([["{}", 1]])>>'])
def test_unprintable_character_in_a_family_raises_error_with_line_number(text, system_scans):
    with pytest.raises(QuizgenError, match=r"die\.md:\d+: No installed font can print .*U\+D55C"):
        render_pdfs([make_paper([make_problem(solution=text.format(UNPRINTABLE))])])


def test_unprintable_character_in_the_title_raises_error(system_scans):
    with pytest.raises(QuizgenError, match=r"No installed font can print .*U\+D55C"):
        render_pdfs([make_paper([make_problem()])], Heading(f"Quiz {UNPRINTABLE}"))


def test_missing_font_directory_raises_error_with_its_path(tmp_path):
    with pytest.raises(QuizgenError, match="missing: The font directory does not exist"):
        ExamRenderer(HEADING, [], font_directories=[tmp_path / "missing"])
