"""`steps` with real functions and variables, as LaTeX and as the plain text that is spoken."""

import pytest

from quizgen.core.errors import QuizgenError, SourceText
from quizgen.core.rational import Fraction
from quizgen.document.value_formatting import format_as_latex
from quizgen.math.plain_text import format_latex_as_text
from quizgen.problems.work_block import WorkBlock
from quizgen.templates.step_renderer import Steps, WorkLines


def render_steps(work, variables=()):
    block = WorkBlock(SourceText(work, "family.md"), variables)
    values = block.run(dict.fromkeys(variables, Fraction(1, 2)))
    work_lines = WorkLines(block.source, block.lines, variables)
    return format_as_latex(Steps(work_lines, "x", (), values["x"], values))


@pytest.mark.parametrize(
    ("expression", "expected_latex", "expected_text"),
    [
        ("sqrt(3 + 4)", r"\sqrt{3 + 4} \approx 2.65", "√(3 + 4) ≈ 2.65"),
        ("sqrt(9)", r"\sqrt{9} = 3", "√9 = 3"),
        ("sqrt(2)**2", r"(\sqrt{2})^{2} = 2", "(√2)^2 = 2"),
        ("1 - exp(-3/5)", r"1 - e^{-3/5} \approx 0.451", "1 − e^(−3/5) ≈ 0.451"),
        ("exp(-(1 + 2) / (2 * 3))", r"e^{-(1 + 2)/(2 \times 3)} \approx 0.607", "e^(−(1+2)/(2×3)) ≈ 0.607"),
        ("3 * exp(1)", r"3 e \approx 8.15", "3e ≈ 8.15"),
        ("8**(1/3)", r"8^{1/3} = 2", "8^(1/3) = 2"),
        ("log(2)", r"\ln(2) \approx 0.693", "ln(2) ≈ 0.693"),
        ("log(8, base=2)", r"\log_{2}(8) = 3", "log_2(8) = 3"),
        ("sqrt(2 * pi)", r"\sqrt{2 \pi} \approx 2.51", "√(2π) ≈ 2.51"),
        (
            "floor(2.5) + ceil(pi)",
            r"\left\lfloor 2.5\right\rfloor + \left\lceil \pi\right\rceil = 6",
            "⌊2.5⌋ + ⌈π⌉ = 6",
        ),
        ("1 - normal_cdf(2)", r"1 - \Phi(2) \approx 0.0228", "1 − Φ(2) ≈ 0.0228"),
        ("normal_quantile(0.975)", r"\Phi^{-1}(0.975) \approx 1.96", "Φ^(−1)(0.975) ≈ 1.96"),
        ("round(2 * 0.666, 2)", r"2 \times 0.666 \approx 1.33", "2 × 0.666 ≈ 1.33"),
        ("round(2 * 0.66, 2)", r"2 \times 0.66 = 1.32", "2 × 0.66 = 1.32"),
        ("normal_cdf(round(4/3, 2))", r"\Phi(1.33) \approx 0.908", "Φ(1.33) ≈ 0.908"),
    ],
)
def test_real_function_is_typeset(expression, expected_latex, expected_text):
    latex = render_steps(f"x = {expression}")
    assert (latex, format_latex_as_text(latex)) == (expected_latex, expected_text)


def test_rounded_operand_makes_an_exact_result_approximate():
    assert render_steps("root = sqrt(2)\nx = root * root") == r"1.41421 \times 1.41421 \approx 2"


@pytest.mark.parametrize(
    ("work", "expected"),
    [
        ("x = exp(-t / 4)", "e^{-t/4}"),
        ("rate = 1 + 2\ntail = exp(-rate * t)\nx = 1 - tail", "1 - e^{-3 t}"),
        ("x = 3 * theta**2 * (1 - theta)", r"3 \theta^{2} \times (1 - \theta)"),
    ],
)
def test_variable_stays_a_letter(work, expected):
    assert render_steps(work, ["t", "theta"]) == expected


def test_branch_that_depends_on_a_variable_is_rejected():
    with pytest.raises(QuizgenError, match=r"family.md:1: .* depends on a variable"):
        render_steps("x = t if t < 1 else 1", ["t"])
