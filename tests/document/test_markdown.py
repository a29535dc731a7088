import pytest
from markupsafe import Markup

from quizgen.core.errors import QuizgenError, SourceText
from quizgen.core.yaml_loader import parse_yaml
from quizgen.document.html_renderer import HtmlRenderer
from quizgen.document.nodes import Blank
from quizgen.document.placeholders import make_placeholder
from quizgen.templates.template_compiler import NameScope
from quizgen.templates.text_template import TextTemplate

RENDERER = HtmlRenderer(lambda math: f"{{{math.latex}}}", lambda blank: f"[{blank.part}]", lambda figure: "figure")


def render_html(text, kind="question", **values):
    return RENDERER.render_nodes(
        TextTemplate(SourceText(text, "family.md"), NameScope(values), kind).render_nodes(values)
    )


@pytest.mark.parametrize("text", ["$5-$10", "$100/$200", "$5 and $6", "US$3 or US$4", "$ x $"])
def test_dollar_prices_are_not_formulas(text):
    assert render_html(text) == f"<p>{text}</p>"


def test_interpolated_prices_are_not_formulas():
    assert render_html("$<<a>>-$<<a>> and $<<a>>", a=5) == "<p>$5-$5 and $5</p>"


def test_formula_accepts_all_four_delimiters():
    assert render_html(r"\(a\) $b$ costs $5 \[c\] $$d$$") == "<p>{a} {b} costs $5 </p>{c}{d}"


def test_bar_in_formula_does_not_split_table_cell():
    assert render_html("| $P(A|B)$ | x |\n|---|--:|\n| 1 | [[p]] |").count("<th ") == 2


def test_interpolated_table_splits_paragraph():
    assert render_html("Before <<table(['a'], [[1]])>> after").startswith("<p>Before </p><table><thead><tr><th")


def test_code_is_not_interpolated():
    assert render_html("`<<a>> $x$`\n\n```\n<<a>> [[b]]\n```") == (
        "<p><code>&lt;&lt;a&gt;&gt; $x$</code></p><pre>&lt;&lt;a&gt;&gt; [[b]]\n</pre>"
    )


def test_lesson_distinguishes_indented_code_from_admonition():
    text = "Code:\n\n    <<a>>\n\n!!! note\n\n    <<a>>\n\n        <<a>>\n"
    template = TextTemplate(SourceText(text, "lesson.md"), NameScope(["a"]), "lesson")
    segments = template.fill_values({"a": 7}).list_segments()
    filled = "".join(segment if isinstance(segment, str) else segment[0] for segment in segments)
    assert filled == "Code:\n\n    <<a>>\n\n!!! note\n\n    7\n\n        <<a>>\n"


def test_value_is_not_parsed_as_markdown_or_html():
    value = "<script>*a* | [b](c) $x$ <<a>> [[d]]"
    assert render_html("<<a>>", a=value) == "<p>&lt;script&gt;*a* | [b](c) $x$ &lt;&lt;a&gt;&gt; [[d]]</p>"


def test_raw_html_is_escaped_and_comments_are_removed():
    assert render_html("<b>a</b><!-- the answer is 3 -->") == "<p>&lt;b&gt;a&lt;/b&gt;</p>"


def test_hint_is_plain_text_with_formulas_and_interpolations():
    assert render_html(r"*a* \\ ~ } `b` \(x\) <<n>>", "hint", n=2) == r"*a* \\ ~ } `b` {x} 2"


def test_yaml_scalars_are_strings_with_line_numbers():
    options = parse_yaml(SourceText("a: 3:1\nB: 0123\nc: no\n", "quiz.yml")).require_mapping("A quiz", ["a", "b", "c"])
    assert [(entry.value, entry.location.line) for entry in options.values()] == [("3:1", 1), ("0123", 2), ("no", 3)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a: 1\na: 2", "quiz.yml:2: `a` is given twice"),
        ("a: &x [1]\nb: *x", "quiz.yml:2: YAML aliases"),
        ("a: b: c", "quiz.yml:1: This is not valid YAML"),
        ("[" * 51 + "]" * 51, "nested deeper"),
    ],
    ids=["duplicate", "alias", "syntax", "depth"],
)
def test_invalid_yaml_error_names_cause(text, message):
    with pytest.raises(QuizgenError, match=message):
        parse_yaml(SourceText(text, "quiz.yml"))


def test_placeholder_is_kept_in_lesson_and_replaced_in_question():
    text = f"a {make_placeholder(0)} <<1>>"
    lesson = TextTemplate(SourceText(text, "own.md"), NameScope(()), "lesson")
    assert make_placeholder(0) in lesson.fill_values({}).list_segments()[0]
    assert render_html(text) == "<p>a \ufffd0\ufffd 1</p>"


def test_text_beside_markup_blank_is_escaped_once():
    renderer = RENDERER._replace(render_blank=lambda blank: Markup("<input>"))
    assert renderer.render_nodes(["a < b", Blank("x"), "&"]) == "a &lt; b<input>&amp;"
