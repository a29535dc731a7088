"""Text is remembered between variants, but never for a value that would read differently."""

import pytest

from quizgen.core.errors import QuizgenError, SourceText
from quizgen.document.nodes import render_plain_text
from quizgen.language.compiler import evaluate_expression
from quizgen.problems.work_block import WorkBlock
from quizgen.templates.text_template import TextTemplate


def compile_solution(work, text):
    block = WorkBlock(SourceText(work, "own.md"), ["a", "b"])
    return block.run, TextTemplate(SourceText(text, "own.md"), block.name_scope, "solution")


def test_cache_distinguishes_equal_values_with_different_literals():
    run, template = compile_solution("c = b", "<<a>>")
    values = [evaluate_expression(SourceText(text, "own.md")) for text in ("0.5", "0.50", "1", "True")]
    assert [render_plain_text(template.render_nodes(run({"a": a, "b": 0}))) for a in values] == [
        "0.5",
        "0.50",
        "1",
        "true",
    ]


def test_interpolation_depends_on_parameters_of_work_lines():
    run, template = compile_solution("c = a + 1\nd = c * b", r"\(<<if b > 2>><<steps(d)>><<else>><<c>><<end>>\)")
    texts = [
        render_plain_text(template.render_nodes(run({"a": a, "b": b})))
        for a, b in [(1, 2), (2, 2), (2, 3), (1, 3), (1, 2)]
    ]
    assert texts == [r"\(2\)", r"\(3\)", r"\(3 \times 3 = 9\)", r"\(2 \times 3 = 6\)", r"\(2\)"]


def test_interpolation_error_is_not_cached():
    run, template = compile_solution("c = a - b", "<<1 / c>>")
    template.validate_values(run({"a": 2, "b": 1}))
    for _ in range(2):
        with pytest.raises(QuizgenError):
            template.validate_values(run({"a": 2, "b": 2}))


def test_nested_conditional_depends_on_own_parameter():
    run, template = compile_solution(
        "c = b", "<<if a>><<if c>>both<<else>>first<<end>><<elif b>>second<<else>>none<<end>>"
    )
    texts = [
        render_plain_text(template.render_nodes(run({"a": a, "b": b})))
        for a, b in [(1, 1), (1, 0), (0, 1), (0, 0), (1, 1)]
    ]
    assert texts == ["both", "first", "second", "none", "both"]
