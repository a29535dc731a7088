"""Mutated families and interpolations get a QuizgenError: no traceback, no hang and no code execution."""

import random
from contextlib import suppress

import pytest

from quizgen.core.errors import QuizgenError, SourceText
from quizgen.document.nodes import render_plain_text
from quizgen.problems.family_loader import FamilyFile
from quizgen.problems.model_description import describe_model
from quizgen.problems.variant_sampler import choose_variant
from quizgen.problems.work_block import WorkBlock
from quizgen.templates.text_template import TextTemplate

pytestmark = pytest.mark.slow

FRAGMENTS = [
    *[
        "<<",
        ">>",
        "[[",
        "]]",
        "$",
        "$$",
        "\\(",
        "\\)",
        "\\[",
        "\\]",
        "```",
        "`",
        "|",
        "*",
        "_",
        "#",
        "{",
        "}",
        "(",
        ")",
        "[",
        "]",
        ",",
        "=",
        '"',
        "'",
        "\\",
        "%",
        "<!--",
        "-->",
        "-",
        "0",
        "1e9",
        "None",
        "“",
        "\ufdd0",
    ],
    *("\n", "\n\n", "    ", "<<if heads>>", "<<else>>", "<<end>>", "steps(", "fixed(", "split(prior)", "require("),
    *("mistake(", "example(", "__import__('os')", ".__class__", "## Solution", "> ", "![a](b)", "\x00", "[]", "{}"),
]
FUNCTIONS = [
    "fraction",
    "decimal",
    "percent",
    "money",
    "odds",
    "root",
    "plural",
    "table",
    "steps",
    "sum",
    "sorted",
    "set",
]
ATOMS = [
    "x",
    "xs",
    "xs[0]",
    "d",
    "d[1]",
    "0",
    "-1/3",
    "2.5e-3",
    "'a'",
    "[]",
    "[[1]]",
    "None",
    "True",
    "at_most",
    "10**3000",
]


def mutate_text(text, generator):
    for _ in range(generator.randint(1, 3)):
        index = generator.randrange(len(text))
        text = text[:index] + generator.choice([*FRAGMENTS, ""]) + text[index + generator.choice([0, 0, 1, 5, 40]) :]
    return text


def generate_expression(generator, depth):
    if depth == 0 or generator.random() < 0.25:
        return generator.choice(ATOMS)
    inner = [generate_expression(generator, depth - 1) for _ in range(generator.choice([1, 1, 1, 2, 3]))]
    form = generator.choice(["{}({})", "{}({})", "{}({})", "[{1}]", "({2})"])
    return form.format(
        generator.choice(FUNCTIONS), ", ".join(inner), generator.choice([" + ", " * ", " < "]).join(inner)
    )


def test_mutated_family_renders_or_gets_a_located_error(data, seeds=range(400)):
    text = (data / "families" / "bent-coin.md").read_text(encoding="utf-8")
    rejected_count = 0
    for seed in seeds:
        try:
            problem = choose_variant(
                FamilyFile("fuzz", SourceText(mutate_text(text, random.Random(seed)), "f.md")).get_checker(), {}
            )
            assert render_plain_text([*problem.question, *problem.solution])
            assert describe_model(problem.family.model, problem.params)
            assert all(mistake.hint() for part in problem.parts for mistake in part.mistakes)
        except QuizgenError as error:
            assert str(error).startswith("f.md:")
            rejected_count += 1
    assert 0.7 < rejected_count / len(seeds) < 0.9


def test_random_interpolation_renders_or_gets_an_error(seeds=range(2000)):
    work = WorkBlock(SourceText("x = 1/3 + 1\nxs = [x * k for k in [1, 2]]\nd = {1: 'a' + 'b'}", "f.md"))
    values = work.run({})
    rendered_count = 0
    for seed in seeds:
        generator = random.Random(seed)
        text = generator.choice(["<<{}>>", "\\(p = <<{}>>\\)", "\\(\\text{{<<{}>>}}\\)"]).format(
            generate_expression(generator, 3)
        )
        with suppress(QuizgenError):
            render_plain_text(TextTemplate(SourceText(text, "f.md"), work.name_scope, "solution").render_nodes(values))
            rendered_count += 1
    assert 0.25 < rendered_count / len(seeds) < 0.5


@pytest.mark.parametrize(
    "fragment",
    [
        "<<",
        "<< a ",
        "<<'",
        "$a ",
        "$$a ",
        "\\(",
        "\\[",
        "`",
        "`` ` ",
        "[[",
        "<!--",
        "<code>",
        "> ",
        "*a ",
        "```\n",
        "$<<",
    ],
)
@pytest.mark.timeout(20)
def test_repeated_opening_delimiter_does_not_hang(data, fragment):
    text = (data / "families" / "bent-coin.md").read_text(encoding="utf-8")
    text = text.replace("What is", fragment * (50_000 // len(fragment)) + "\n\nWhat is")
    try:
        assert FamilyFile("fuzz", SourceText(text, "f.md")).get_checker().family.part_specs
    except QuizgenError as error:
        assert str(error).startswith("f.md:")
