import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from quizgen.export.pdf.worksheet import render_solutions
from tests.export.pdf.pdf_helpers import Pdf, make_problem

FORMULAS = [
    r"P(A \mid B) = \frac{1}{2} \times 0.25 \approx -1{,}000.5, \quad P(A|B) \ne P(\text{a} \cap B^c)",
    r"\binom{n}{k} \sqrt[3]{x} \sqrt{y + 1} \tfrac12 \dfrac12 \tbinom12 \cfrac{1}{1 + \cfrac12}",
    r"\hat\theta \widehat{ab} \bar x \overline{AB} \tilde x \vec v \dot x \underline{x} x' x''_1 \overrightarrow{AB}",
    r"\sum_{i=1}^n \int_0^1 x\,dx \prod\limits_i \bigcup_j A_j \max_a Q \lim_{n\to\infty} \operatorname{Var}(X) \log x",
    r"\left(\frac12\right)^2 \left\{\frac xy\middle|y\right\} \left.\frac12\right|_0^1 \big(x\Big] |x| \|y\| [0,1)",
    r"\left\lfloor\frac72\right\rfloor + \left|-\frac12\right| + \lceil x\rceil + \langle a, b\rangle + \{a; b\}",
    r"\begin{aligned} a + b &= \frac12 \\ &= c \end{aligned}",
    r"f(x) = \begin{cases} 1 & \text{if } x > 0 \\ -10 & \text{otherwise}\end{cases}",
    r"\begin{pmatrix}1&2\\3&4\end{pmatrix} \begin{array}{l|r}a&b\\\hline c&d\end{array} \begin{vmatrix}1\end{vmatrix}",
    r"\underbrace{a+b}_{\text{sum}} \overbrace{a}^{b} \overset{?}{=} x \stackrel{iid}{\sim} y \xrightarrow{f + g} z",
    r"\boxed{x = \frac12} \cancel{x} \xcancel{y} a\phantom{xx}b \color{red}{x}",
    r"a\quad b\!c\ d~e \; 7 \bmod 3 \pmod{4} 5! 3\% \$4 a:b \cdots 1, \ldots, n \not\in a/b \# \& \_ * @ ?",
    r"\mathbb{E}[X] \mathbf{x} \mathrm{P} \mathrm{abc} \mathcal{N} \textbf{a b} \textit{c} \texttt{d} \Gamma \varphi",
    r"{}_nC_k \prescript{a}{b}{c} \boldsymbol\theta \arg\max_a x_{i,j} 10^{-3} {\scriptstyle y} \frac{}{} x^{}",
    r"\begin{align} a&=b \\ c&=d \end{align}",
    r"\begin{gather*} a \\ b + c \end{gather*}",
    r"\Pr(X \le 3) \cdot \exp(-\lambda) \implies \neg A \setminus \emptyset \propto \infty \perp \operatorname{E} X",
]
TERMS = " + ".join(rf"\frac{{{n}}}{{{n + 1}}} \times 0.{n}" for n in range(101, 125))
COLUMNS = " & ".join(str(n) for n in range(1001, 1025))
LONG_FORMULAS = {
    "a sum": rf"\[ E = {TERMS} = \frac12 = 0.5 \]",
    "a chain": r"\[ E " + " = 1234 + 5678" * 12 + r" \]",
    "a fraction": rf"\[ p = \frac{{0.3}}{{{TERMS}}} = 0.5 \]",
    "brackets": rf"\[ p = 2 \left({TERMS}\right) \]",
    "a root": rf"\[ s = \sqrt{{{TERMS}}} \]",
    "aligned": rf"\[ \begin{{aligned}} p &= {TERMS} \\ &= 0.5 \end{{aligned}} \]",
    "a matrix": rf"\[ M = \begin{{pmatrix}} {COLUMNS} \end{{pmatrix}} \]",
    "inline": rf"So \(p = \frac{{1}}{{{TERMS}}}\) here.",
    "a cell": f"| Name | Sum |\n|---|---|\n| p | \\({TERMS}\\) |",
    "a list": f"- One\n    - \\({TERMS}\\)",
}


def render_solution(solution):
    return Pdf(render_solutions("Sheet", [make_problem(solution=solution)]))


def test_common_latex_renders_with_alt_text():
    pdf = render_solution("\n\n".join(rf"\[ {latex} \]" for latex in FORMULAS))
    alt_text = pdf.get_alt_texts()
    assert len(alt_text) >= len(FORMULAS)
    assert not [text for text in alt_text if "\\" in text or not text.strip()]
    assert not [name for name in ("frac", "attach", "delim", "role", "#h") if name in pdf.text]


@pytest.mark.parametrize(
    ("latex", "alt_text"),
    [
        (r"P(A \mid B) = \frac{1}{2}", "P open bracket A given B close bracket equals 1 over 2"),
        (r"\binom{5}{2} \theta^2 \approx 1{,}000", "5 choose 2 theta squared is about 1,000"),
        (
            r"\frac{a + b}{c} \le \sqrt{x}",
            "the fraction a plus b, over c, end fraction, is at most the square root of x",
        ),
        (r"\sum_{i=1}^n \hat\mu_i", "the sum from i equals 1 to n of mu hat sub i"),
    ],
)
def test_alt_text_is_spoken_english(latex, alt_text):
    assert render_solution(rf"\[ {latex} \]").get_alt_texts() == [alt_text]


@pytest.mark.parametrize("kind", LONG_FORMULAS)
@pytest.mark.slow
def test_long_formula_stays_within_the_margins(kind):
    x_positions = [x for _, x, _ in render_solution(LONG_FORMULAS[kind]).get_text_positions()]
    assert len(x_positions) > 30
    assert min(x_positions) >= 59
    assert max(x_positions) <= 595.3 - 59


def test_long_sum_keeps_every_term():
    text = render_solution(LONG_FORMULAS["a fraction"]).text
    assert [n for n in range(101, 125) if f"0.{n}" not in text] == []


def test_text_in_a_formula_is_not_parsed_as_typst():
    pdf = render_solution(r"""\[ x = <<'#import a *_$ \\ ]'>> \]""")
    assert "#import a *_$ \\ ]" in pdf.text


ATOMS = [
    *"x·½é,;.!(]|-=/",
    *("12", "0.5", "{}", r"\alpha", r"\{", r"\,", r"\!", r"\text{a}", r"\text{}", r"\sum", r"\max", r"\big|"),
    *(r"\%", r"\#", r"\&", r"\_", r"\$"),
]
TEMPLATES = [
    *(r"\frac{%s}{%s}", r"{%s}^{%s}", r"\sqrt[{%s}]{%s}", r"\left(%s\middle|%s\right.", r"\binom{%s}{%s}", "%s %s"),
    *(r"\begin{cases}%s&%s\end{cases}", r"\begin{aligned}%s&%s\end{aligned}", r"\boxed{%s}\hat{%s}"),
]
ANY_FORMULA = st.recursive(
    st.sampled_from(ATOMS), lambda inner: st.builds(str.__mod__, st.sampled_from(TEMPLATES), st.tuples(inner, inner))
)


@settings(max_examples=10)
@given(st.lists(ANY_FORMULA, min_size=15, max_size=15))
@pytest.mark.slow
def test_random_formulas_render(formulas):
    pdf = render_solution("\n\n".join(rf"\[ y {latex} \]" for latex in formulas))
    assert sum(alt_text.startswith("y") for alt_text in pdf.get_alt_texts()) == len(formulas)


def test_aligned_rows_are_on_separate_lines():
    def get_baselines(latex):
        return {round(y) for _, _, y in render_solution(rf"\[ {latex} \]").get_text_positions()}

    assert (
        len(get_baselines(r"\begin{aligned} a &= b \\ &= c \\ &= d \end{aligned}")) == len(get_baselines("a = b")) + 2
    )
