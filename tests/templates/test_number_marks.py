"""Each interpolated number records its position, its exact value and its line of `work`."""

import pytest

from quizgen.core.errors import SourceText
from quizgen.core.rational import Fraction
from quizgen.document.nodes import Math, walk_nodes
from quizgen.document.number_marks import find_cut_offset, get_marks, list_numbers
from quizgen.problems.work_block import WorkBlock
from quizgen.templates.text_template import TextTemplate

THIRD = Fraction(1, 3)


def render_solution(text):
    work = WorkBlock(SourceText("total = 2 * n\nshare = n / (total + n)\npair = [n, total]", "own.md"), ["n"])
    return TextTemplate(SourceText(text, "own.md"), work.name_scope, "solution").render_nodes(work.run({"n": 2}))


def list_texts(text):
    nodes = walk_nodes(render_solution(text))
    return [node.latex if isinstance(node, Math) else node for node in nodes if isinstance(node, str | Math)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2 of <<n>> and <<total>>", [("2", 2, None), ("4", 4, "total")]),
        ("So <<percent(share)>>, about <<decimal(share)>>", [("33.3%", THIRD, "share"), ("0.333", THIRD, "share")]),
        ("<<money(-total)>> <<pair[1]>>", [("−$4", -4, None), ("4", 4, "pair")]),
        (r"\(  x^2 =  <<n>> + <<decimal(share)>> \)", [("2", 2, None), ("0.333", THIRD, "share")]),
        (r"\(<<total>> =\) <<decimal(share)>>", [("4", 4, "total"), ("0.333", THIRD, "share")]),
        (r"\(\text{all <<total>>}\)", [("4", 4, "total")]),
        ('<<table(["a", "b"], [[n, fraction(share)]])>>', [("2", 2, None), ("1/3", THIRD, None)]),
        ("<<steps(total)>>", [("2", 2, None), ("2", 2, None), ("4", 4, "total")]),
        (
            r"\(p = <<percent(steps(share))>>\)",
            [("2", 2, None), ("4", 4, "total"), ("2", 2, None), (r"33.3\%", THIRD, "share")],
        ),
    ],
)
def test_marks_record_substring_value_and_work_line(text, expected):
    marks = [(each, mark) for each in list_texts(text) for mark in get_marks(each)]
    assert [(each[mark.start : mark.stop], mark.value, mark.work_line) for each, mark in marks] == expected


def test_cut_offset_is_at_last_top_level_equals_sign():
    (latex,) = list_texts(r"\(P(X = <<n>>) = 2 + 2 = <<total>>\)")
    first, last = get_marks(latex)
    assert find_cut_offset(latex, first) is None
    assert latex[: find_cut_offset(latex, last)].strip() == "P(X = 2 ) = 2 + 2"


def test_list_numbers_adds_literals_and_quotients_of_interpolations():
    (latex,) = list_texts(r"\(0.7 \ne \frac{<<n>>}{<<total>>}\)")
    assert [mark.value for mark in list_numbers(latex)] == [Fraction(7, 10), Fraction(1, 2), 2, 4]
