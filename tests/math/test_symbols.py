import pytest

from quizgen.core.errors import QuizgenError, SourceText
from quizgen.math.symbols import parse_symbols


def declare_symbols(*latex, role="state"):
    return parse_symbols(
        SourceText("".join(f"- {{symbol: '{x}', role: {role}, meaning: m}}\n" for x in latex), "symbols.yml")
    )


@pytest.mark.parametrize(
    ("symbols", "formula", "expected_symbols", "expected_undeclared"),
    [
        ([r"P(A \mid B)", "P", "A", "B"], r"P(A \mid B)", [r"P(A \mid B)"], []),
        ([r"P(A \mid B)", "P", "A", "B"], r"P(B \mid A)", ["P", "B", "A"], []),
        ([r"P(A \mid B)"], r"\mathrm{P}\left(A|B\right)", [r"P(A \mid B)"], []),
        (["P(A)"], "P(A)^k", ["P(A)"], ["k"]),
        ([r"\operatorname{Beta}", "a", "B"], r"\operatorname{Beta}(a, b)", [r"\operatorname{Beta}", "a"], ["b"]),
        ([r"\operatorname{Var}"], r"\text{Var} + \mathrm{Var}", [r"\operatorname{Var}"], []),
        (["a", "a_0"], "a_{0} + a_0^2", ["a_0"], []),
        (["a", "a_0"], "a_1", ["a"], []),
        (["a_0"], "a", [], ["a"]),
        ([r"\hat\theta", r"\theta"], r"\widehat{\theta}^2", [r"\hat\theta"], []),
        ([r"\sum", "i"], r"\sum_{i=1}^n \frac{1}{\sqrt{i}}", [r"\sum", "i"], ["n"]),
        (["P", "B", "a", "n"], "P(Banana)", ["P"], ["Banana"]),
        (["P", "e"], r"P(Red) + P(\text{red})", ["P"], ["Red"]),
        (["Banana", "a"], "Banana^2 + Bananas", ["Banana"], ["Bananas"]),
        (["n", "p", "q"], "np + npq", ["n", "p", "q"], []),
        ([r"\mid", "A"], r"\frac{|A|}{|A| + 1}", ["A"], []),
        ([r"\mid"], "(1|2) = (2|1)", [r"\mid"], []),
    ],
)
def test_find_symbols_matches_outermost_first(symbols, formula, expected_symbols, expected_undeclared):
    symbols, letters = declare_symbols(*symbols).find_symbols(formula)
    assert ([symbol.latex for symbol in symbols], letters) == (expected_symbols, expected_undeclared)


def test_annotate_formula_groups_multi_token_symbol():
    math = declare_symbols(r"P(A \mid B)").annotate_formula(r"1 - P(A \mid B)")
    (marked,) = math.findall(".//*[@data-symbol]")
    assert "".join(marked.itertext()) == "P(A∣B)"
    assert marked.attrib == {"data-role": "state", "data-symbol": r"P(A \mid B)"}


def test_merge_with_fallback_prefers_own_symbols():
    symbols = declare_symbols("x", role="reward").merge_with_fallback(declare_symbols("{x}", "y"))
    assert [element.get("data-role") for element in symbols.annotate_formula("x + y")] == ["reward", None, "state"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "- symbol: x\n  role: probabilty\n  meaning: m",
            "f:2: Unknown role `probabilty`. Did you mean `probability`?",
        ),
        ("- symbol: x\n  role: state\n  meening: m", "f:3: Unknown option `meening`. Did you mean `meaning`?"),
        ("- symbol: x\n  role: state", "f:1: A symbol needs `meaning`."),
        ("- role: state\n  symbol: \\thetta\n  meaning: m", "f:2: This formula cannot be typeset."),
        ("- {symbol: x, role: state, meaning: m}\n" * 2, "f:2: `x` is already declared on line 1."),
    ],
)
def test_parse_symbols_error_names_line(text, message):
    with pytest.raises(QuizgenError) as caught:
        parse_symbols(SourceText(text, "f"))
    assert str(caught.value).startswith(message)
