"""A formula over several lines of a quotation is typeset without the quotation's markers."""

import pytest

from tests.document.test_markdown import render_html
from tests.export.pdf.pdf_helpers import make_paper, make_problem, render_pdfs


@pytest.mark.parametrize("delimiters", [("$$", "$$"), ("\\[", "\\]"), ("\\(", "\\)")])
@pytest.mark.parametrize(
    ("first_prefix", "prefix"),
    [("> ", "> "), (">", ">"), ("> > ", "> > "), (">> ", ">> "), ("- > ", "  > "), ("> 1. ", ">    "),
     ("> - > ", ">   > "), ("> A rule: ", "> "), ("> ", "")],
)  # fmt: skip
def test_quotation_markers_are_not_typeset(first_prefix, prefix, delimiters):
    opening, closing = delimiters
    rendered = render_html(f"{first_prefix}{opening}\n{prefix}a =\n{prefix}<<n>>\n{prefix}{closing}", n=2)
    assert "{a = 2}" in rendered
    assert "<blockquote>" in rendered


@pytest.mark.parametrize("text", ["$$\na\n> b\n$$", "> $$\n> a\n> > b\n> $$", "x > y $$a\n> b$$"])
def test_greater_than_sign_at_line_start_is_kept(text):
    assert "{a > b}" in render_html(text)


def test_interpolation_may_span_quoted_lines():
    assert render_html("> <<n +\n> 1>>", n=2) == "<blockquote><p>3</p></blockquote>"


@pytest.mark.slow
def test_paper_has_no_quotation_markers():
    question = "> A rule:\n>\n> $$\n> 17 + 25 = 42\n> $$\n\nChance of a 1? [[one]]"
    text = render_pdfs([make_paper([make_problem(question)])])["papers.pdf"].text
    assert "42" in text
    assert ">" not in text


@pytest.mark.slow
def test_lesson_has_no_quotation_markers(build_site):
    site = build_site({"docs/index.md": "# Rules\n\n> A rule:\n>\n> $$\n> 17 + 25 = 42\n> $$\n"})
    quotation = (
        (site / "index.html").read_text(encoding="utf-8").partition("<blockquote>")[2].partition("</blockquote>")[0]
    )
    assert "<mn>42</mn>" in quotation
    assert "&gt;" not in quotation
