"""The options of the quiz file for sections, points, space and credit."""

from fractions import Fraction

import pytest

from quizgen.core.errors import QuizgenError
from quizgen.document.nodes import Element, Math, render_plain_text
from quizgen.quiz.models import Heading
from quizgen.quiz.quiz_file import read_quiz

SECTION = "sections:\n  - title: A\n    problems: [odds-table, coin-posterior, dice-conditional]\n"
PROBLEM = "problems:\n  - family: odds-table\n"


def parse_quiz(directory, text):
    (directory / "quiz.yml").write_text(f"title: Quiz\n{text}", encoding="utf-8")
    return read_quiz(directory / "quiz.yml")


@pytest.mark.parametrize(
    ("text", "line", "expected_message"),
    [
        (f"{SECTION}    choose: 4", 5, "`choose` must be an integer from 1 to 3, the number of problems"),
        (f"{SECTION}    draw: 0", 5, "`draw` must be an integer from 1 to 3"),
        (f"{SECTION}    draw: 2\n    choose: 3", 6, "from 1 to 2, the value of `draw`"),
        (f"{SECTION}    shuffle: maybe", 5, "`true` or `false`"),
        (f"{SECTION}  - title: A\n    problems: [odds-table]", 5, "line 3 has the same `title`"),
        (f"{SECTION}  - title: B\n    problems: []", 6, "at least one problem"),
        (f"{SECTION}  - problems: [odds-table]", 5, "A section needs `title`"),
        (SECTION + PROBLEM, 5, "either `problems` or `sections`"),
        (SECTION.replace("odds-table", "{family: odds-table, points: 2}") + "    choose: 1", 4, "the same points"),
        (SECTION.replace("odds-table", "{family: odds-table, points: 2}") + "    draw: 2", 4, "the same points"),
        (f"{PROBLEM}    points:\n      totl: 1", 5, "no part `totl`. Did you mean `total`?"),
        (f"{PROBLEM}    points: {{total: 1}}", 4, "lacks `implied` and `profit`"),
        (f"{PROBLEM}    points: {{implied: 1, total: -1, profit: 1}}", 4, "a number from 0"),
        (f"{PROBLEM}    space: 6", 4, "such as `6cm`"),
        (f"{PROBLEM}    space: 90cm", 4, "up to 25cm"),
        (f"{PROBLEM}    as: essay", 4, "`as` must be `choice`"),
        (f"credit: {{rough: 50}}\n{PROBLEM}", 2, "from 0% to 100%"),
        (f"credit: {{wrong: 50%}}\n{PROBLEM}", 2, "Unknown option `wrong`"),
        (f"language: tlh\n{PROBLEM}", 2, "no catalogue"),
        (f"cover: missing.md\n{PROBLEM}", 2, "an existing `.md` file"),
        (f"instructions: Use \\(x\n{PROBLEM}", 2, "`instructions` is not valid Markdown"),
    ],
)
def test_invalid_option_names_its_line_and_cause(tmp_path, text, line, expected_message):
    with pytest.raises(QuizgenError) as raised:
        parse_quiz(tmp_path, text)
    assert expected_message in raised.value.message
    assert raised.value.location[:2] == (str(tmp_path / "quiz.yml"), line)


def test_missing_image_names_its_line_in_the_cover(tmp_path):
    (tmp_path / "cover.md").write_text("Rules\n\n![A plan](plan.png)\n", encoding="utf-8")
    with pytest.raises(QuizgenError, match=r"plan\.png") as raised:
        parse_quiz(tmp_path, f"cover: cover.md\n{PROBLEM}")
    assert raised.value.location[:2] == (str(tmp_path / "cover.md"), 3)


@pytest.mark.parametrize(
    ("options", "expected_total"), [("", 3), ("draw: 2", 2), ("choose: 1", 1), ("draw: 2\n    choose: 1", 1)]
)
def test_max_total_allows_for_draw_and_choose(tmp_path, options, expected_total):
    assert parse_quiz(tmp_path, f"{SECTION}    {options}").max_total == expected_total


@pytest.mark.parametrize(("text", "expected"), [("6cm", 60), ("2 in", 50.8), ("none", 0), ("page", "page")])
def test_space_is_converted_to_millimetres(tmp_path, text, expected):
    assert parse_quiz(tmp_path, f"{PROBLEM}    space: {text}").problems[0].options.space == expected


def test_quiz_options_are_defaults_for_sections_and_problems(tmp_path):
    second_section = "  - {title: B, shuffle: no, problems: [{family: odds-table, id: b, expressions: yes}]}"
    quiz = parse_quiz(tmp_path, f"shuffle: true\nexpressions: false\ncredit: {{rough: 0.5}}\n{SECTION}{second_section}")
    settings = [(problem.options.section.is_shuffled, problem.options.allows_expressions) for problem in quiz.problems]
    assert settings == [(True, False)] * 3 + [(False, True)]
    assert quiz.credit == (Fraction(1, 2), 0, None)


def test_instructions_are_markdown_unless_they_were_issued_as_plain_text():
    text = "*Use* \\(p\\)"
    assert Heading("Quiz", text).instruction_nodes == (Element("p", (Element("em", ("Use",)), " ", Math("p"))),)
    plain_heading = Heading("Quiz", f"{text}\n- <<1>>", has_plain_instructions=True)
    assert render_plain_text(plain_heading.instruction_nodes) == plain_heading.instructions
