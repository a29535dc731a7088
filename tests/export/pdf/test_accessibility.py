"""PDF/UA-1 conformance: veraPDF's verdict where it is installed, and the structure that it checks."""

import io
import shutil
import subprocess
from itertools import pairwise

import pikepdf
import pytest

from quizgen.export.pdf.assembly import document_builder
from quizgen.export.pdf.exam import ExamRenderer
from quizgen.export.pdf.worksheet import render_solutions, render_worksheet
from quizgen.problems.family_loader import collect_family_paths
from tests.export.pdf.midterm import MIDTERM_HEADING, make_midterm_paper
from tests.export.pdf.pdf_helpers import HEADING, Pdf, load_builtin_sampler, make_paper, make_problem, render_pdfs

pytestmark = pytest.mark.slow

PAINTING_OPERATORS = {"Tj", "TJ", "f", "f*", "S", "s", "B", "B*", "b", "b*", "Do", "sh"}
ALL_MARKUP = """### Subheading

*Emphasis*, **strong**, `code` and a [link](https://example.com).

> A quotation with \\(\\frac{1}{2}\\).

1. First
    - Nested \\(x\\)
2. Second

---

| | B |
|---|---|
| x | |

<<bars([["a", 1], ["b", 2]])>>
"""


@pytest.fixture(scope="module")
def documents():
    """One PDF of each kind, with all markup, blocks taller than a page, and blocks that two papers share."""
    tall = make_problem("| A | B |\n|---|---|\n" + "| x | \\(y\\) |\n" * 50 + "\n" + "Long. " * 1500 + "[[one]]")
    marked_up = make_problem(solution=ALL_MARKUP, work='mistake(one, two, "Not *two*.")')
    shared = [
        load_builtin_sampler("dice-conditional").draw_variant(""),
        load_builtin_sampler("odds-table").draw_variant(""),
        marked_up,
    ]
    papers = [make_paper([*shared, tall], "Zoë (A\\B)"), make_paper(shared, id="s2", section="2", code="AAAA")]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(document_builder, "_MAX_BATCH_SIZE", 2_000)  # So that a page draws on several batches.
        pdfs = render_pdfs(papers)
    pdfs |= {f"midterm-{name}": pdf for name, pdf in render_pdfs([make_midterm_paper()], MIDTERM_HEADING).items()}
    return pdfs | {
        "reprint.pdf": Pdf(ExamRenderer(HEADING, papers[1:], numbered=True).render_reprint()),
        "worksheet.pdf": Pdf(render_worksheet("Sheet", shared)),
        "worksheet-solutions.pdf": Pdf(render_solutions("Sheet", shared)),
    }


EXAM_FILES = [prefix + name for prefix in ("", "midterm-") for name in ("papers", "key", "solutions")]


@pytest.fixture(params=[*EXAM_FILES, "reprint", "worksheet", "worksheet-solutions"])
def pdf(request, documents):
    with pikepdf.open(io.BytesIO(documents[f"{request.param}.pdf"].data), attempt_recovery=False) as opened:
        yield opened


def walk_elements(element):
    yield element
    for child in element.K:
        if not isinstance(child, int) and "/S" in child:
            assert child.P.objgen == element.objgen
            yield from walk_elements(child)


def list_mcids(stream):
    return [operands[1].MCID for operands, _ in pikepdf.parse_content_stream(stream, "BDC") if "/MCID" in operands[1]]


def find_marked_form(page, mcid):
    instructions = pikepdf.parse_content_stream(page, "BDC Do")
    [name] = [
        drawn.operands[0]
        for mark, drawn in pairwise(instructions)
        if str(mark.operator) == "BDC" and mark.operands[1].get("/MCID") == mcid
    ]
    return page.Resources.XObject[name]


@pytest.mark.skipif(not shutil.which("verapdf"), reason="veraPDF is not on PATH")
def test_verapdf_reports_pdf_ua_1_conformance(documents, tmp_path):
    every_family = render_solutions(
        "Course", [load_builtin_sampler(name).draw_variant("") for name in collect_family_paths([])]
    )
    contents = {name: document.data for name, document in documents.items()} | {"course.pdf": every_family}
    for name, data in contents.items():
        (tmp_path / name).write_bytes(data)
    command = [shutil.which("verapdf"), "--flavour", "ua1", "--format", "text", "--verbose", *contents]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=600)
    assert [line.split()[0] for line in result.stdout.splitlines()] == ["PASS"] * len(contents), result.stdout


def test_metadata_declares_pdf_ua_1_with_a_title_and_a_language(pdf):
    metadata = pdf.open_metadata()
    assert metadata["pdfuaid:part"] == "1"
    assert metadata["dc:title"] == pdf.docinfo.Title != ""
    assert metadata["xmp:CreatorTool"] == pdf.docinfo.Creator == "quizgen"
    assert (pdf.Root.Lang, pdf.Root.MarkInfo.Marked, pdf.Root.ViewerPreferences.DisplayDocTitle) == (
        "en-GB",
        True,
        True,
    )


def test_file_has_no_syntax_errors(pdf):
    assert pdf.check_pdf_syntax() == []


def test_every_mcid_belongs_to_exactly_one_structure_element(pdf):
    owners = []
    for element in walk_elements(pdf.Root.StructTreeRoot.K[0]):
        for child in element.K:
            if isinstance(child, int) or "/MCID" in child:
                page, mcid = (element.Pg, child) if isinstance(child, int) else (child.Pg, child.MCID)
                owners.append((page.StructParents, mcid, element.objgen))
    parent_tree = pikepdf.NumberTree(pdf.Root.StructTreeRoot.ParentTree)
    marks = [(index, mcid) for index, page in enumerate(pdf.pages) for mcid in list_mcids(page)]
    assert marks
    assert sorted(owners) == [(index, mcid, parent_tree[index][mcid].objgen) for index, mcid in marks]


def test_all_content_is_either_tagged_or_an_artifact(pdf):
    for page in pdf.pages:
        stack = []
        for operands, operator in pikepdf.parse_content_stream(page):
            if str(operator) in ("BDC", "BMC"):
                stack.append(operands[0] == "/Artifact" or "/MCID" in operands[-1])
            elif str(operator) == "EMC":
                stack.pop()
            elif str(operator) in PAINTING_OPERATORS:
                assert sum(stack) == 1
        assert stack == []


def test_every_resource_that_a_page_uses_is_defined_and_fonts_are_embedded(pdf):
    categories = {"Tf": "/Font", "cs": "/ColorSpace", "CS": "/ColorSpace", "Do": "/XObject", "gs": "/ExtGState"}
    forms = {form.objgen: form for page in pdf.pages for form in page.Resources.XObject.values()}
    for page in [*pdf.pages, *forms.values()]:
        for operands, operator in pikepdf.parse_content_stream(page, " ".join(categories)):
            assert operands[0] in page.Resources[categories[str(operator)]]
        for font in page.Resources.get("/Font", {}).values():
            assert "/ToUnicode" in font
            assert {"/FontFile2", "/FontFile3"} & font.DescendantFonts[0].FontDescriptor.keys()


def test_formulas_figures_and_table_headers_have_their_required_entries(documents):
    solutions = documents["solutions.pdf"]
    for tag_type in ("Formula", "Figure"):
        assert min(map(len, solutions.get_alt_texts(tag_type))) > 0
    assert {tag["/A"]["/Scope"] for tag in solutions.walk_tags("TH")} == {"/Column"}


def test_repeated_figure_is_one_form_xobject_without_mcids():
    variant = make_problem(solution='<<bars([["a", 1]])>>')
    with pikepdf.open(io.BytesIO(render_solutions("Sheet", [variant] * 8))) as pdf:
        figures = [tag for tag in walk_elements(pdf.Root.StructTreeRoot.K[0]) if tag.S == "/Figure"]
        forms = [find_marked_form(tag.Pg, tag.K[0]) for tag in figures]
        assert (len(forms), len({form.objgen for form in forms})) == (8, 1)
        assert list_mcids(forms[0]) == []


def test_form_xobjects_contain_neither_mcids_nor_artifacts(pdf):
    forms = {form.objgen: form for page in pdf.pages for form in page.Resources.XObject.values()}
    for form in forms.values():
        marks = pikepdf.parse_content_stream(form, "BDC BMC")
        assert [operands for operands, _ in marks if operands[0] == "/Artifact"] == list_mcids(form) == []


def test_tags_follow_the_document_structure():
    pdf = Pdf(render_worksheet("Sheet", [make_problem("| A |\n|---|\n| \\(x\\) |\n\n- So? [[one]]")]))
    tag_types = [tag["/S"][1:] for tag in pdf.walk_tags()]
    expected = ["Document", "H1", "H2", "Table", "TH", "TD", "Formula", "L", "LI"]
    assert [tag_type for tag_type in tag_types if tag_type in expected] == expected


def test_alt_text_that_contains_pdf_syntax_is_preserved():
    label = "/f0 9 Tf <</MCID 7 ) 100% ]/K[3 0 R]/A["
    pdf = Pdf(
        render_solutions("Sheet", [make_problem(solution=f"<<bars([[{label!r}, 1]])>>\n\n\\[ x <<{label!r}>> \\]")])
    )
    assert label in pdf.get_alt_texts("Figure")[0]
    assert pdf.get_alt_texts() == [f"x {label}"]
