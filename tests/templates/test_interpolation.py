import pytest

from quizgen.core.errors import QuizgenError, SourceText
from quizgen.document.nodes import render_plain_text
from quizgen.problems.work_block import WorkBlock
from quizgen.templates.text_template import TextTemplate


def render_text(text, work=""):
    block = WorkBlock(SourceText(work, "family.md"))
    return render_plain_text(
        TextTemplate(SourceText(text, "family.md", 10), block.name_scope, "solution").render_nodes(block.run({}))
    )


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("1/5", "1/5"),
        ("0.50", "0.50"),
        ("1/5 + 0", "0.2"),
        ("1 - 2/3", "1/3"),
        ("1 - 3", "−2"),
        ("2**-20", "1/1048576"),
        ("fraction(0.25)", "1/4"),
        ("decimal(5/13)", "≈\xa00.385"),
        ("decimal(5/16)", "≈\xa00.313"),
        ("decimal(1/4)", "0.25"),
        ("decimal(0.09999)", "≈\xa00.100"),
        ("decimal(1234.5)", "≈\xa01235"),
        ("decimal(1/1296)", "≈\xa00.000772"),
        ("decimal(2/3, 5)", "≈\xa00.66667"),
        ("decimal(root(3))", "≈\xa01.73"),
        ("decimal(root(9/4))", "1.5"),
        ("sqrt(2)", "≈\xa01.41"),
        ("sqrt(2)**2 / 3", "2/3"),
        ("-exp(-3)", "≈\xa0−0.0498"),
        ("exp(300)", "≈\xa01.94e130"),
        ("1 - exp(-12)", "≈\xa00.99999"),
        ("[pi, 2]", "≈\xa03.14 and 2"),
        ("decimal(pi, 6)", "≈\xa03.14159"),
        ("decimal(root(pi))", "≈\xa01.77"),
        ("fraction(log(2))", "≈\xa00.693"),
        ("percent(exp(-1))", "≈\xa036.8%"),
        ("money(100 * exp(1))", "≈\xa0$271.83"),
        ("odds(exp(1))", "≈\xa02.72 to 1"),
        ("percent(1/40)", "2.5%"),
        ("percent(5/13)", "≈\xa038.5%"),
        ("money(2401/2)", "$1,200.50"),
        ("money(-10)", "−$10"),
        ("money(-100/51)", "≈\xa0−$1.96"),
        ("money(3, '£')", "£3"),
        ("odds(3/2)", "3 to 2"),
        ("odds(1)", "evens"),
        ("root(3)", r"\(\sqrt{3}\)"),
        ("plural(1, 'toss', 'tosses')", "1 toss"),
        ("plural(0, 'head')", "0 heads"),
        ("at_most", "at most"),
        ("[1, 2, 3]", "1, 2 and 3"),
        ("'a >> b'", "a >> b"),
        ("'it is ' + decimal(1/3)", "it is ≈\xa00.333"),
    ],
)
def test_value_is_formatted_in_prose(expression, expected):
    assert render_text(f"<<{expression}>>") == expected


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("X <<at_most>> <<3>>", r"X \le 3"),
        ("X<<<3>>", "X< 3"),
        ("2^<<12>>", "2^{12}"),
        ("<<1/3>>^2", r"\left(\frac{1}{3}\right)^2"),
        ("1 - <<-2>>", r"1 - \left(-2\right)"),
        ("p = <<decimal(1/3)>>", r"p \approx 0.333"),
        ("p = <<decimal(1/4)>>", "p = 0.25"),
        (r"p = 2 \times <<decimal(1/3)>>", r"p \approx 2 \times 0.333"),
        (r"P(X = 3) \times <<decimal(1/3)>>", r"P(X = 3) \times \approx 0.333"),
        (r"\text{<<'a_b'>>}", r"\text{a{\_}b}"),
        ("<<'50% $'>>", r"\text{50{\%} {\$}}"),
        ("5% + 1", r"5\% + 1"),
    ],
)
def test_value_is_formatted_in_formula(formula, expected):
    assert render_text(rf"\({formula}\)") == rf"\({expected}\)"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("p = <<decimal(1/3)>>", "p ≈ 0.333"),
        ("p = **<<percent(1/3)>>**", "p ≈ 33.3%"),
        (r"\(p =\) <<decimal(1/3)>>", r"\(p \approx\) 0.333"),
        ("about <<decimal(1/3)>>", "about 0.333"),
    ],
)
def test_rounded_value_never_follows_equals_sign(text, expected):
    assert render_text(text) == expected


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("0.5 * (1 - 0.8)", r"0.5 \times (1 - 0.8) = 0.1"),
        ("(1/2)**3", r"\left(\frac{1}{2}\right)^{3} = 0.125"),
        ("1 / (1 + 2)", r"\frac{1}{1 + 2} = \frac{1}{3} \approx 0.333"),
        ("5 - (2 - 4)", "5 - (2 - 4) = 7"),
        ("5 - 2 * -3", r"5 - 2 \times (-3) = 11"),
        ("(-2)**2", "(-2)^{2} = 4"),
        ("-2**2", "-2^{2} = -4"),
        ("(2**3)**2", "(2^{3})^{2} = 64"),
        ("2 * sum([1, 2])", r"2 \times (1 + 2) = 6"),
        ("sum(k * p for k, p in [[2, 0.75], [6, 0.25]])", r"2 \times 0.75 + 6 \times 0.25 = 3"),
        ("prod(1 - k for k in [0.1, 0.2])", r"(1 - 0.1) \times (1 - 0.2) = 0.72"),
        ("sum(span(1, 100))", r"1 + 2 + 3 + \cdots + 100 = 5050"),
        ("1 + 1 if 2 > 3 else 2 * 2", r"2 \times 2 = 4"),
        ("comb(4, 2) * factorial(3)", r"\binom{4}{2} \times 3! = 36"),
        ("max(1, 2) + abs(-1)", r"\max(1,\ 2) + \left|-1\right| = 3"),
        ("len([7, 8])", "2"),
    ],
)
def test_steps_substitute_values(line, expected):
    assert render_text(r"\(<<steps(x)>>\)", f"x = {line}") == rf"\({expected}\)"


def test_steps_expand_item_of_list_or_dict():
    work = "weights = [p * 0.5 for p in [0.2, 0.8]]\nnamed = {k: 2 * k for k in [3, 4]}"
    assert render_text("<<steps(weights[1])>>", work) == r"\(0.8 \times 0.5 = 0.4\)"
    assert render_text("<<steps(named[4])>>", work) == r"\(2 \times 4 = 8\)"
    assert r"\(0.2 \times 0.5 = 0.1\)" in render_text("<<table(['w'], [[steps(weights[i])] for i in [0, 1]])>>", work)


def test_steps_end_in_the_chosen_display():
    assert render_text("<<money(steps(x))>>", "x = 200 - 210") == r"\(200 - 210 = -\$10\)"
    assert render_text("<<percent(steps(x))>>", "n = 3\nx = 1 / n") == r"\(\frac{1}{3} \approx 33.3\%\)"


def test_conditional_selects_markdown():
    text = "<<if n == 1>>one<<elif n == 2>>*two*<<if n > 5>>!<<end>><<else>>many<<end>>"
    assert [render_text(text, f"n = {n}") for n in (1, 2, 3)] == ["one", "two", "many"]


def test_conditional_on_own_line_selects_table_rows():
    text = "| a |\n|---|\n| 1 |\n<<if False>>\n| 2 |\n<<end>>\n| 3 |\n"
    assert render_text(text).split() == ["a", "1", "3"]


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        ("\n<<totl>>", 11, "Did you mean `total`"),
        ("<<total", 10, "no closing `>>`"),
        ("\n\n<<if total>> a", 12, "has no `<<end>>`"),
        ("<<else>>", 10, "no `<<if>>` before it"),
        ("<<if 1>><<else>><<elif 1>><<end>>", 10, "cannot follow"),
        ("a\n\\(\\frack\\)", 11, "Unknown command"),
        ("\\(<<if 1>>x<<else>>\\frack<<end>>\\)", 10, "Unknown command"),
        ("\\(x", 10, "no closing"),
        ("<<steps(1 + 2)>>", 10, "name of a line of `work`"),
        ("<<1 / (total - 2)>>", 10, "divides by zero"),
        ("<<decimal('a')>>", 10, "must be a number"),
        ("<<decimal(1/3, 2)>>", 10, "at least 3"),
        ("<<table(['a'], [[1, 2]])>>", 10, "a row has 2"),
        ("\\(<<table(['a'], [[1]])>>\\)", 10, "cannot stand inside a formula"),
        ("<<die(6)>>", 10, "belongs in a `model`"),
        ("[[total]]", 10, "belongs in the question"),
        ("[a](javascript:alert(1))", 10, "https://"),
    ],
)
def test_template_error_names_line_and_cause(text, line, message):
    with pytest.raises(QuizgenError) as caught:
        render_text(text, "total = 2")
    assert f"family.md:{line}: " in str(caught.value)
    assert message in str(caught.value)
