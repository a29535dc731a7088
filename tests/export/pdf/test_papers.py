import re

import pytest

from quizgen.export.pdf.exam import ExamRenderer
from quizgen.quiz.models import Heading
from tests.export.pdf.pdf_helpers import HEADING, Pdf, load_builtin_sampler, make_paper, make_problem, render_pdfs

FAMILIES = ("dice-conditional", "coin-posterior", "odds-table")
TALL_TABLE = "| Row | Value |\n|---|---|\n" + "".join(f"| row{n}x | {n} |\n" for n in range(90))


@pytest.fixture(scope="module")
def papers():
    """Papers of several lengths, so that both odd and even page counts occur."""
    sizes = {"Zoe": 1, "Ada": 3, "Max": 6, "Ben": 9}
    return [
        make_paper(
            [load_builtin_sampler(FAMILIES[n % 3]).draw_variant(f"{name}{n}") for n in range(size)],
            name,
            f"s{size}",
            code=f"CODE{size}",
        )
        for name, size in sizes.items()
    ]


@pytest.fixture(scope="module")
def pdfs(papers):
    return render_pdfs(papers)


def split_sections(pdf):
    starts, pages = [page for _, page in pdf.bookmarks], pdf.pages
    return [pages[start:end] for start, end in zip(starts, [*starts[1:], None], strict=True)]


@pytest.mark.slow
def test_first_page_has_title_student_fields_instructions_and_points(pdfs):
    first_page = split_sections(pdfs["papers.pdf"])[1][0]
    rule = (
        "Answer with a fraction, or a decimal with at least 3 significant digits."
        " If a probability would round to 1, give more digits. Give money to the nearest cent."
    )
    for text in ("Quiz 3", "Ada", "s3", "CODE3", "/ 6", f"Show your working. {rule}", "Problem 1 1 point", "2 points"):
        assert text in first_page


@pytest.mark.parametrize("name", ["papers.pdf", "solutions.pdf"])
@pytest.mark.slow
def test_each_student_has_a_bookmark_and_an_even_page_count(pdfs, papers, name):
    assert [title for title, _ in pdfs[name].bookmarks] == ["Zoe (s1)", "Ada (s3)", "Max (s6)", "Ben (s9)"]
    for pages, student_paper in zip(split_sections(pdfs[name]), papers, strict=True):
        assert len(pages) % 2 == 0
        for number, page in enumerate(pages, 1):
            assert set(re.findall(r"CODE\d", page)) == {student_paper.code}
            assert page.endswith(f"page {number} of {len(pages)}")


@pytest.mark.slow
def test_problem_is_not_split_across_pages():
    def make_multiline_problem(lines):
        return make_problem("Opening.\n\n" + "A line.\n\n" * lines + "Closing. [[one]]")

    pages = render_pdfs([make_paper([make_multiline_problem(lines) for lines in (3, 20, 9, 14, 1, 28, 2)])])[
        "papers.pdf"
    ].pages
    counts = [[page.count(word) for word in ("Problem", "Opening", "Closing")] for page in pages]
    assert all(len(set(count)) == 1 for count in counts)
    assert sum(count[0] for count in counts) == 7


@pytest.mark.parametrize("body", [TALL_TABLE, "".join(f"row{n}x\n\n" for n in range(90))], ids=["table", "paragraphs"])
@pytest.mark.slow
def test_problem_taller_than_a_page_is_complete(body):
    pdf = render_pdfs([make_paper([make_problem(f"{body}\nSo? [[one]]")])])["papers.pdf"]
    assert re.findall(r"row(\d+)x", pdf.text) == [str(n) for n in range(90)]
    assert all(30 < y < 800 for _, _, y in pdf.get_text_positions())


def test_wide_table_is_scaled_to_the_text_width():
    table = "| 1234567 " * 16 + "|\n" + "|---" * 16 + "|\n" + "| 7654321 " * 16 + "|\n"
    pdf = render_pdfs([make_paper([make_problem(f"{table}\nSo? [[one]]")])])["papers.pdf"]
    assert pdf.text.split().count("7654321") == 16
    assert all(59 <= x <= 536 for _, x, _ in pdf.get_text_positions())


@pytest.mark.parametrize(
    "question",
    [
        "First [[one]] and second [[two]] here.",
        "- First [[one]]\n- second [[two]]",
        "| Which | Chance |\n|---|---|\n| First | [[one]] |\n| second | [[two]] |",
    ],
)
@pytest.mark.slow
def test_answer_boxes_have_the_same_letters_as_the_key(question):
    variant = make_problem(question)
    pdfs = render_pdfs([make_paper([variant])])
    one, two = (part.format_display(part.key) for part in variant.parts)
    assert re.search(r"First\W*\(a\).*second\W*\(b\)", pdfs["papers.pdf"].text)
    assert re.search(f"1a ?{one}.*1b ?{two}", pdfs["key.pdf"].text)
    assert f"(a) {one} (b) {two}" in pdfs["solutions.pdf"].text


@pytest.mark.parametrize(("size", "points"), [("a4", (595, 842)), ("letter", (612, 792))])
def test_page_size_matches_paper_size(size, points):
    for pdf in render_pdfs([make_paper([make_problem()])], Heading("Quiz", "", size)).values():
        assert {(round(page.mediabox.width), round(page.mediabox.height)) for page in pdf.reader.pages} == {points}


def test_papers_contain_no_answers():
    variant = make_problem(solution=r"Hush \(<<steps(one)>>\).", work='mistake(one, two, "Shush.")')
    pdfs = render_pdfs([make_paper([variant])])
    [part] = variant.parts
    answers = ["Hush", "Shush", part.format_decimal(part.key), str(part.key)]
    assert all(answer in pdfs["key.pdf"].text + pdfs["solutions.pdf"].text for answer in answers)
    pdf = pdfs["papers.pdf"]
    all_text = pdf.text + repr([pdf.reader.metadata, pdf.reader.xmp_metadata, pdf.bookmarks, pdf.get_alt_texts()])
    assert [answer for answer in answers if answer in all_text] == []


def test_papers_do_not_depend_on_solutions():
    one, other = (
        render_pdfs([make_paper([make_problem(solution=text)])])["papers.pdf"] for text in ("Count.", "Quite so: 99.")
    )
    assert one.data == other.data


@pytest.mark.slow
def test_output_is_deterministic_and_progress_reaches_its_total(pdfs, papers):
    steps = []
    again = dict(ExamRenderer(HEADING, papers).render_files(lambda done, total: steps.append((done, total))))
    assert again == {name: pdf.data for name, pdf in pdfs.items()}
    assert steps == [(done, len(steps)) for done in range(1, len(steps) + 1)]


@pytest.mark.slow
def test_reprint_has_the_paper_followed_by_its_solutions(pdfs, papers):
    question, solutions = split_sections(Pdf(ExamRenderer(HEADING, papers[1:2]).render_reprint()))
    assert question == split_sections(pdfs["papers.pdf"])[1]
    assert " ".join(solutions).count("Answer") == 3


def test_typst_markup_in_user_text_is_printed_literally():
    text = '#import "x": * $a$ \\n ]) /* <b> @c'
    variant = make_problem(f"<<{text!r}>> [[one]]", f"<<{text!r}>>", "mistake(one, two, 'Oops #x')", text)
    pdfs = render_pdfs([make_paper([variant], text, section=text)], Heading(text, text, has_plain_instructions=True))
    assert pdfs["papers.pdf"].reader.metadata.title == text
    assert pdfs["papers.pdf"].pages[0].count(text) == 5  # Title, name, instructions, question and footer
    assert pdfs["solutions.pdf"].pages[0].count(text) == 5  # Name, both titles, question and working
    assert f"Key: {text}" in pdfs["key.pdf"].text
    assert "Oops #x" in pdfs["key.pdf"].text
