"""Renders a variant's question, hints and solution for the practice card."""

from typing import NamedTuple

from markupsafe import Markup

from quizgen.answers.formula_part import FormulaPart
from quizgen.answers.labels import list_part_labels
from quizgen.answers.numeric import Part, format_instruction
from quizgen.core.catalogues import translate_text
from quizgen.document.nodes import Blank, Figure, Image, Node, Nodes
from quizgen.problems.checker import AnyPart
from quizgen.web.html import render_fragment
from quizgen.web.page_context import PageContext
from quizgen.web.practice.blank_html import render_input, render_key
from quizgen.web.practice.hints import find_hint_stops, split_into_steps
from quizgen.web.practice.key_matching import figure_shows_key
from quizgen.web.practice.marking_data import serialize_sequence
from quizgen.web.practice.variant import PracticeVariant


class VariantHtml(NamedTuple):
    """`question` includes the hints as `template` elements. `solution` has an element per step, then the keys."""

    question: Markup
    solution: Markup


def render_variant(variant: PracticeVariant, page: PageContext, *, has_steps: bool) -> VariantHtml:
    """Render `variant`, with an input for each blank. `has_steps` enables the button Step by step."""
    parts = variant.parts
    labels = list_part_labels(parts) if any(part.label for part in parts) else [""] * len(parts)
    markings = serialize_sequence([part for part in parts if isinstance(part, Part)], variant.problem)
    inputs = {
        part.name: render_input(part, _name_input(label, index + 1, len(parts)), markings.get(part.name), page)
        for index, (part, label) in enumerate(zip(parts, labels, strict=True))
    }

    def render_blank(blank: Blank) -> str:
        return inputs[blank.part]

    def render_step(nodes: Nodes) -> Markup:
        return Markup("".join(map(render_step_node, nodes)))

    def render_step_node(node: Node) -> Markup:
        # What an image file shows is unknown, so hints omit it.
        if isinstance(node, Image) or (isinstance(node, Figure) and figure_shows_key(node, parts)):
            return render_fragment("practice", "render_key_figure", page.render_html([node]))
        return page.render_html([node])

    steps = split_into_steps(variant.solution)
    question = render_fragment(
        "practice",
        "render_question",
        page.render_html(variant.problem.question, render_blank),
        _format_instructions(parts, allows_expressions=variant.allows_expressions),
        mistake_hints=[
            (part.name, index, page.render_html(part.mistakes[index].hint()))
            for part in parts
            for index in range(len(part.mistakes))
        ],
        step_hints=[(stop.part, stop.step, render_step(stop.opening)) for stop in find_hint_stops(steps, parts)],
        has_steps=has_steps,
    )
    keys = [(label, key) for part, label in zip(parts, labels, strict=True) if (key := render_key(part, page))]
    return VariantHtml(question, render_fragment("practice", "render_solution", map(render_step, steps), keys))


def _name_input(label: str, number: int, total: int) -> str:
    if label:
        return translate_text("Answer ({label})", label=label)
    if total > 1:
        return translate_text("Answer {number} of {total}", number=number, total=total)
    return translate_text("Answer")


def _format_instructions(parts: tuple[AnyPart, ...], *, allows_expressions: bool) -> str:
    sentences = [format_instruction({part.kind for part in parts})]
    if allows_expressions and any(isinstance(part, Part) for part in parts):
        sentences.append(translate_text("You may type a calculation, such as 1 - (5/6)^4."))
    if formula_part := next((part for part in parts if isinstance(part, FormulaPart)), None):
        example = f"2*exp(-{formula_part.variables[0]}/3)"
        sentences.append(translate_text("Type a formula in the form {example}.", example=example))
    return " ".join(filter(None, sentences))
