"""Builds small problems and papers, and reads the PDFs rendered from them."""

import io
import re
from functools import cache

import pikepdf
from pypdf import PdfReader

from quizgen.core.errors import SourceText
from quizgen.export.pdf.exam import ExamRenderer
from quizgen.problems.family_loader import FamilyFile, find_family
from quizgen.problems.variant_sampler import VariantSampler
from quizgen.quiz.models import Heading, Paper, PaperItem, Student

FAMILY = """# {title}

```params
n = [6, 7, 8, 9, 11, 12]
```

Roll a die of <<n>> sides.

{question}

```model
one = P(die(n) == 1)
two = P(die(n) <= 2)
```

## Solution

```work
one = 1 / n
two = 2 / n
{work}
```

{solution}

```examples
example(n=4, {example})
```
"""
IDENTITY = pikepdf.Matrix()
HEADING = Heading("Quiz 3", "Show your working.")


def make_problem(question="Chance of a 1? [[one]]", solution="Count.", work="", title="A die", key=""):
    example = "one=1/4, two=1/2" if "[[two]]" in question else "one=1/4"
    text = FAMILY.format(title=title, question=question, solution=solution, work=work, example=example)
    return VariantSampler(FamilyFile("die", SourceText(text, "die.md")).get_checker(), "any").draw_variant(key)


@cache
def load_builtin_sampler(name):
    return VariantSampler(find_family(name, []).get_checker(), "any")


def make_paper(problems, name="Ada", id="s1", section="", code="K7Q2"):
    items = tuple(PaperItem(f"p{n}", n, problem) for n, problem in enumerate(problems, 1))
    return Paper(code, Student(id, name, section), 1, items)


def render_pdfs(papers, heading=HEADING, **options):
    return {name: Pdf(data) for name, data in ExamRenderer(heading, papers, **options).render_files()}


def collapse_whitespace(text):
    return re.sub(r"\s+", " ", text).strip()


class Pdf:
    def __init__(self, data):
        self.data = data
        self.reader = PdfReader(io.BytesIO(data), strict=True)

    @property
    def pages(self):
        return [collapse_whitespace(page.extract_text()) for page in self.reader.pages]

    @property
    def text(self):
        return " ".join(self.pages)

    @property
    def bookmarks(self):
        """The title and page index of each top-level bookmark."""
        top_entries = [entry for entry in self.reader.outline if not isinstance(entry, list)]
        return [(entry.title, self.reader.get_destination_page_number(entry)) for entry in top_entries]

    @property
    def font_names(self):
        with pikepdf.open(io.BytesIO(self.data)) as pdf:
            dictionaries = [each for each in pdf.objects if isinstance(each, pikepdf.Dictionary)]
            return {str(font.BaseFont) for font in dictionaries if font.get("/Subtype") == "/Type0"}

    def walk_tags(self, tag_type=None):
        """Yield the structure elements in reading order."""
        pending = list(self.reader.trailer["/Root"]["/StructTreeRoot"]["/K"])
        while pending:
            tag = pending.pop(0).get_object()
            if isinstance(tag, dict) and "/S" in tag:
                pending[:0] = tag["/K"]
                if tag_type in (None, tag["/S"][1:]):
                    yield tag

    def get_alt_texts(self, tag_type="Formula"):
        return [tag["/Alt"] for tag in self.walk_tags(tag_type)]

    def get_text_positions(self):
        """Return the page index, x and y at which each run of text starts."""
        with pikepdf.open(io.BytesIO(self.data)) as pdf:
            return [(index, x, y) for index, page in enumerate(pdf.pages) for x, y in walk_text_origins(page.obj)]


def walk_text_origins(container, matrix=IDENTITY):
    """Yield the x and y at which each run of text starts in a page or form, including the forms that it draws."""
    saved_matrices, text_matrix = [], IDENTITY
    for operands, operator in pikepdf.parse_content_stream(container):
        match str(operator):
            case "q":
                saved_matrices.append(matrix)
            case "Q":
                matrix = saved_matrices.pop()
            case "cm":
                matrix = pikepdf.Matrix(*map(float, operands)) @ matrix
            case "Tm":
                text_matrix = pikepdf.Matrix(*map(float, operands))
            case "Tj" | "TJ":
                yield (text_matrix @ matrix).transform((0, 0))
            case "Do" if (form := container.Resources.XObject[operands[0]]).Subtype == "/Form":
                yield from walk_text_origins(form, matrix)
