"""A German course shows no English word of quizgen's, and gets the variants that an English one gets."""

import csv
import html
import re
import zipfile
from xml.etree import ElementTree

import pytest
from pypdf import PdfReader

from quizgen.services.build import build_site
from quizgen.services.export import export_bank
from quizgen.services.make import make_exam
from quizgen.services.reprint import reprint_papers
from quizgen.templates.display_registry import FIGURE_SIGNATURES
from quizgen.web.blocks.registry import BLOCK_RENDERERS
from tests.languages.german_course import FIGURES, FILES, LATIN_WORD, list_author_words, write_german_course

pytestmark = pytest.mark.slow

# Babel's conjunction, and names that are the same in every language.
INTERNATIONAL_WORDS = {"und", "Beta", "PDF", "exp"}
DECIMAL_POINT = re.compile(r"\b0\.[0-9]+|[0-9]\.[0-9]{1,2}\b")
COLLECT_TEXT = """() => {
  const texts = [];
  const visitNode = (node) => {
    if (node.nodeType === Node.TEXT_NODE) return texts.push(node.data);
    if (node.matches?.("script, style, pre, code")) return;
    if (node.localName === "noscript") return texts.push(node.textContent.replace(/<[^>]*>/g, " "));
    if (node.nodeType === Node.ELEMENT_NODE) {
      for (const name of ["aria-label", "aria-valuetext", "alt", "title", "placeholder"]) {
        texts.push(node.getAttribute(name) ?? "");
      }
      for (const side of ["::before", "::after"]) {
        texts.push(/^"(.*?)"/.exec(getComputedStyle(node, side).content)?.[1] ?? "");
      }
    }
    (node.localName === "template" ? node.content : node).childNodes.forEach(visitNode);
  };
  document.querySelectorAll("article, .qg-peek").forEach(visitNode);
  return texts.join(" ");
}"""
CLICK_NEXT_BUTTON = """() => {
  const buttons = [...document.querySelectorAll("article button:enabled:not([data-clicked])")];
  const button = buttons.find((each) => each.checkVisibility());
  button?.setAttribute("data-clicked", "");
  button?.click();
  return Boolean(button);
}"""


def find_english(text, allowed_words=()):
    """Return each word of `text` in Latin letters that the author did not write, and each number with a point."""
    assert re.search("[а-я]", text), "The text has no translated message."
    text = re.sub(r"https?://\S+|\w+\.md", "", text)
    words = set(LATIN_WORD.findall(text)) - list_author_words() - INTERNATIONAL_WORDS - set(allowed_words)
    return sorted(words) + DECIMAL_POINT.findall(text)


def read_pdf_text(path):
    """Return the text of the pages, the title, and the alternative texts of formulas and figures."""
    reader = PdfReader(path)
    texts = [reader.metadata.title or "", *(page.extract_text() for page in reader.pages)]
    elements = [reader.root_object["/StructTreeRoot"]]
    while elements:
        element = elements.pop().get_object()
        if isinstance(element, list):
            elements += element
        elif isinstance(element, dict):
            texts.append(element.get("/Alt", ""))
            elements += [element["/K"]] if "/K" in element else []
    assert reader.root_object["/Lang"] == "de"
    return "\n".join(texts)


def read_bank_text(path):
    """Return the texts and image descriptions that an LMS shows to students, without names and categories."""
    if path.suffix == ".zip":
        with zipfile.ZipFile(path) as archive:
            roots = [ElementTree.fromstring(archive.read(name)) for name in archive.namelist() if name.endswith(".xml")]
        elements = [element for root in roots for element in root.iterfind(".//{*}mattext")]
    else:
        elements = ElementTree.parse(path).findall("question[@type!='category']//*[@format='html']/text")
    markup = " ".join(element.text or "" for element in elements)
    # A cloze field's syntax and keys are for Moodle's parser. The feedback after each `#` stays.
    markup = re.sub(r"(\{[0-9]*:[A-Z_]+:|~)(=|%[0-9.]+%)?(-?[0-9.]+:[0-9.e-]+)?", " ", markup)
    text = html.unescape(" ".join([re.sub("<[^>]*>", " ", markup), *re.findall(r' alt="([^"]*)"', markup)]))
    return re.sub(r"\\[a-zA-Z]+", " ", text)


def read_keys(directory):
    with (directory / "key.csv").open(encoding="utf-8-sig") as file:
        return [{name: cell for name, cell in row.items() if name != "answer"} for row in csv.DictReader(file)]


@pytest.fixture(scope="module")
def pseudo_course(tmp_path_factory):
    config_file = write_german_course(tmp_path_factory.mktemp("course"), has_pseudo_catalogue=True)
    build_site(str(config_file))
    return config_file.parent


def test_course_has_every_block_and_figure():
    pages = FILES["docs/index.md"] + FILES["docs/zufall.md"]
    assert set(re.findall(r"/// ([a-z-]+)", pages)) == set(BLOCK_RENDERERS)
    assert set(re.findall(r"<<(\w+)", FIGURES)) == {signature.partition("(")[0] for signature in FIGURE_SIGNATURES}


@pytest.mark.parametrize("path", ["", "zufall/"])
def test_pages_and_scripts_show_no_english(pseudo_course, visit, path):
    page = visit(pseudo_course / "site", path, reduced_motion="reduce")
    page.on("dialog", lambda dialog: (texts.append(dialog.message), dialog.accept()))
    page.locator(".qg-practice .qg-controls").first.wait_for()
    texts = [page.evaluate(COLLECT_TEXT)]
    page.evaluate("document.querySelectorAll('article details').forEach((details) => (details.open = true))")
    page.wait_for_load_state("networkidle")
    for response in ("0,123", "1/0", "(("):
        for field in page.locator(".qg-practice input.qg-field:visible:enabled").all():
            field.fill(response)
        page.locator("[name=check]:visible").first.click()
        texts.append(page.evaluate(COLLECT_TEXT))
    if path:
        page.locator(".qg-explore [type=range]").fill("2")
        page.locator("[name=guess]").fill("2,5")
        page.locator(".qg-equation [data-symbol]").first.dispatch_event("click")
    while page.evaluate(CLICK_NEXT_BUTTON):
        page.wait_for_timeout(30)
        texts.append(page.evaluate(COLLECT_TEXT))
    page.wait_for_timeout(500)  # Announcements for screen readers are debounced.
    assert len(texts) > 10
    english = find_english(" ".join([*texts, page.evaluate(COLLECT_TEXT)]))
    assert not english, " ".join(dict.fromkeys(english))


def test_worksheets_show_no_english(pseudo_course):
    paths = list((pseudo_course / "site").rglob("*.pdf"))
    assert len(paths) == 4
    assert find_english("\n".join(map(read_pdf_text, paths))) == []


def test_papers_solutions_and_key_show_no_english(pseudo_course):
    exam = make_exam(pseudo_course / "quiz.yml", pseudo_course / "exam", roster=pseudo_course / "roster.csv", seed="1")
    paths = [path for path in exam.files if path.suffix == ".pdf"]
    assert len(paths) == 3
    code_words = LATIN_WORD.findall(" ".join(exam.paper_codes.values()))
    assert find_english("\n".join(map(read_pdf_text, paths)), code_words) == []


@pytest.mark.parametrize(("target", "name"), [("moodle", "bank.xml"), ("canvas", "bank.zip")])
def test_exports_show_no_english(pseudo_course, target, name):
    export_bank(pseudo_course / "quiz.yml", pseudo_course / name, to=target, variants=1, seed="1")
    text = read_bank_text(pseudo_course / name)
    assert "Eine Lieferung für 1.250\xa0€" in text
    assert find_english(text, ["Moodle", "Canvas", "LaTeX"]) == []


def test_paper_follows_the_language_and_reprints_without_the_catalogue(tmp_path):
    write_german_course(tmp_path)
    (tmp_path / "languages").mkdir()
    (tmp_path / "languages/de.yml").write_text('"Problem {number}": "#Frage *{number}* <b>"\n')
    make_exam(tmp_path / "quiz.yml", tmp_path / "exam", roster=tmp_path / "roster.csv", seed="1")
    (tmp_path / "languages/de.yml").unlink()
    text = " ".join(read_pdf_text(reprint_papers(tmp_path / "exam", ["1001"]).path).split())
    assert "Wie wahrscheinlich ist mindestens ein Defekt?" in text
    assert "Eine Lieferung für 1.250 € enthält" in text
    assert "#Frage *1* <b>" in text


def test_language_changes_neither_variants_nor_ledger(tmp_path):
    outputs = []
    for code in ("en", "de"):
        course = write_german_course(tmp_path / code).parent
        (course / "quiz.yml").write_text(FILES["quiz.yml"].replace("language: de", f"language: {code}"))
        exam = make_exam(course / "quiz.yml", course / "exam", roster=course / "roster.csv", seed="1")
        outputs.append((exam.paper_codes, read_keys(course / "exam"), (course / "quizgen-ledger.txt").read_text()))
        assert ("mindestens" in PdfReader(exam.files[0]).pages[1].extract_text()) == (code == "de")
    assert outputs[0] == outputs[1]
