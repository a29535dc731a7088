"""The preview page of a family: sample variants beside a description of their model, and a histogram of the keys."""

from collections import Counter
from pathlib import Path

from markupsafe import Markup

from quizgen.answers.labels import format_option_letter
from quizgen.answers.numeric import Part
from quizgen.answers.selection import SelectionPart
from quizgen.document.html_renderer import HtmlRenderer
from quizgen.document.nodes import Blank, Nodes
from quizgen.document.value_formatting import format_as_nodes
from quizgen.figures import apply_colours
from quizgen.math.mathml import convert_to_mathml
from quizgen.problems.checker import Checker, Problem
from quizgen.problems.family_validation import list_usable_problems
from quizgen.problems.lint import find_best_guess, lint_family
from quizgen.problems.model_description import describe_model
from quizgen.web.html import render_fragment
from quizgen.web.symbol_cards import parse_code_spans

_BIN_COUNT = 20
_RENDERER = HtmlRenderer(
    render_math=lambda math: convert_to_mathml(math.latex, math.display),
    render_blank=lambda _: "",
    render_figure=lambda figure: render_fragment(
        "preview", "render_figure", Markup(apply_colours(figure.render_image(), themed=False))
    ),
)


def render_preview_page(checker: Checker, samples: list[Problem]) -> str:
    """Return a standalone HTML page that shows `samples`, with statistics over all usable variants."""
    family, problems = checker.family, list_usable_problems(checker)
    page = render_fragment(
        "preview",
        "render_page",
        family=family,
        style_sheet=Markup(Path(__file__).with_suffix(".css").read_text(encoding="utf-8")),
        warnings=[(location.line, parse_code_spans(text)) for location, text in lint_family(family, problems)],
        variant_count=len(problems),
        histograms=[
            _render_histogram(parts)
            for index in range(len(family.part_specs))
            if (parts := [part for problem in problems if isinstance(part := problem.parts[index], Part)])
        ],
        samples=[(sample, map(parse_code_spans, describe_model(family.model, sample.params))) for sample in samples],
        render_nodes=_render_nodes,
        render_question=_render_question,
        render_value=lambda part, value: _render_nodes(format_as_nodes(part.format_display(value))),
    )
    return str(page)


def _render_nodes(nodes: Nodes) -> Markup:
    return Markup(_RENDERER.render_nodes(nodes))


def _render_question(problem: Problem) -> Markup:
    parts = {part.name: part for part in problem.parts}

    def render_blank(blank: Blank) -> str:
        options = part.options if isinstance(part := parts[blank.part], SelectionPart) else ()
        items = [
            (format_option_letter(index), _render_nodes(each.render_nodes())) for index, each in enumerate(options)
        ]
        return render_fragment("preview", "render_blank", blank.part, part.label, items)

    return Markup(_RENDERER._replace(render_blank=render_blank).render_nodes(problem.question))


def _render_histogram(parts: list[Part]) -> Markup:
    keys = [part.key for part in parts]
    low, high = min(keys), max(keys)
    bin_counts = Counter(min((key - low) * _BIN_COUNT // ((high - low) or 1), _BIN_COUNT - 1) for key in keys)
    heights = [100 * bin_counts[index] / max(bin_counts.values()) for index in range(_BIN_COUNT)]
    bounds = map(parts[0].format_decimal, (low, high))
    best_guess = find_best_guess(parts)
    return render_fragment("preview", "render_histogram", parts[0].name, heights, *bounds, len(set(keys)), *best_guess)
