"""The text that both exporters add to a question: notices, labels, instructions, keys and hints."""

from collections.abc import Mapping, Sequence
from typing import Any

from quizgen.answers.base import BasePart
from quizgen.answers.labels import format_option_letter, list_part_labels
from quizgen.answers.numeric import Part, format_instruction
from quizgen.answers.selection import SelectAllPart
from quizgen.answers.written import WrittenPart
from quizgen.core.catalogues import cache_per_language, translate_text, translate_to_parts
from quizgen.core.number_formatting import format_significant
from quizgen.core.number_localization import get_percent_affixes, localize_number
from quizgen.document.nodes import Element, Node, Nodes
from quizgen.document.placeholders import PLACEHOLDER_PATTERN, make_placeholder, substitute_placeholders
from quizgen.export.lms.html_renderer import Html, LmsHtmlRenderer, escape_html
from quizgen.export.lms.responses import ResponseKind, get_response_kind, render_value
from quizgen.problems.checker import Problem

_ASKED_STYLE = "border: 2px solid; padding: 0 6px; white-space: nowrap"


def get_visible_labels(problem: Problem) -> dict[str, str]:
    """Return the label of each part by name, or nothing if the author gave no label."""
    if not any(part.label for part in problem.parts):
        return {}
    return dict(zip(problem.keys, list_part_labels(problem.parts), strict=True))


def format_title_suffix(problem: Problem, parts: Sequence[BasePart[Any]]) -> str:
    """Return the end of the name of the question that asks `parts`, which is empty if those are all parts."""
    if len(parts) == len(problem.parts):
        return ""
    labels, names = get_visible_labels(problem), list(problem.keys)
    identifiers = ", ".join(labels.get(part.name) or str(names.index(part.name) + 1) for part in parts)
    return f", part{'s' * (len(parts) > 1)} {identifiers}" + ("" if labels else f" of {len(names)}")


def fill_blanks(problem: Problem, question: Html, fields: Mapping[str, str | None], renderer: LmsHtmlRenderer) -> Html:
    """Return `question` with the inline control in `fields` at the blank of each part that is asked.

    A field of None means that the control follows the text. A part that is not in `fields` is marked as not asked.
    """
    labels, is_split = get_visible_labels(problem), len(fields) < len(problem.parts)

    def format_blank(index: int) -> str:
        part = problem.parts[index]
        label = renderer.render_text(f"({labels[part.name]}) ") if labels else ""
        if part.name not in fields:
            return f"{label}<em>{escape_html(translate_text('(not asked here)'))}</em>"
        if (field := fields[part.name]) is None and is_split:
            field = f'<strong style="{_ASKED_STYLE}">{escape_html(translate_text("your answer"))}</strong>'
        elif field is None:
            is_trailing = f"{make_placeholder(index)}</p>" in question.text
            field = "" if is_trailing and not isinstance(part, Part) else "______"
        options = renderer.render(_list_lettered_options(part)).text if isinstance(part, SelectAllPart) else ""
        return options + label + field

    notice = _format_notice(problem, fields) if is_split else ""
    return Html(notice + substitute_placeholders(question.text, format_blank), question.files)


def _list_lettered_options(part: SelectAllPart) -> Nodes:
    nodes: list[Node] = []
    for index, option in enumerate(part.options):
        nodes += [Element("br"), Element("strong", (f"{format_option_letter(index)}.",)), " ", *option.render_nodes()]
    return (*nodes, Element("br"), translate_text("Letters of all the right options:"), " ")


def _format_notice(problem: Problem, fields: Mapping[str, str | None]) -> str:
    """Return the paragraph that opens a question that asks only some parts of `problem`."""
    heading, sentences = "", []
    if not problem.family.is_fixed:
        sentences.append(translate_text("Numbers may differ between parts, so read afresh."))
    if None in fields.values():
        sentences.append(
            translate_text("Answer only the part marked “{marker}”.", marker=translate_text("your answer"))
        )
    else:
        sentences.append(translate_text("The other parts are asked in separate questions."))
    if len(fields) == 1:
        (name,) = fields
        if labels := get_visible_labels(problem):
            heading = translate_text("Part ({label}).", label=labels[name])
        else:
            number = list(problem.keys).index(name) + 1
            heading = translate_text("Part {number} of {total}.", number=number, total=len(problem.parts))
    return f"<p>{heading and f'<strong>{escape_html(heading)}</strong> '}{escape_html(' '.join(sentences))}</p>"


def format_instructions(parts: Sequence[BasePart[Any]], lms_name: str, separator_advice: str) -> str:
    """Return the paragraph that tells students how to type their answers to the numeric `parts`, if there are any."""
    kinds = frozenset(part.kind for part in parts if isinstance(part, Part))
    return _format_number_instructions(kinds, lms_name, separator_advice) if kinds else ""


@cache_per_language
def _format_number_instructions(kinds: frozenset[str], lms_name: str, separator_advice: str) -> str:
    sentences = [
        format_instruction(kinds, decimals_only=True),
        translate_text("{lms} reads only a plain number.", lms=lms_name),
        separator_advice,
        translate_text("Type no fraction, per cent sign, currency sign or thousands separator."),
    ]
    return f"<p><em>{escape_html(' '.join(sentences))}</em></p>"


def sort_by_blank[P: BasePart[Any]](problem: Problem, question: Html, parts: Sequence[P]) -> list[P]:
    """Return `parts` in the order of their blanks in `question`, which a branch of the template may change."""
    names = [problem.parts[int(index)].name for index in PLACEHOLDER_PATTERN.findall(question.text)]
    return sorted(parts, key=lambda part: names.index(part.name))


def render_key_summary(problem: Problem, parts: Sequence[BasePart[Any]]) -> Nodes:
    """Return the blocks before the worked solution: the keys of `parts`, or the rubric of a written part."""
    if isinstance(parts[0], WrittenPart):
        return _render_rubric(parts[0])
    labels = get_visible_labels(problem)
    heading = translate_text("Answer:") if len(parts) == 1 else translate_text("Answers, in order:")
    nodes: list[Node] = [Element("strong", (heading,))]
    for index, part in enumerate(parts):
        nodes += ["; " if index else " ", f"({labels[part.name]}) " if labels else "", *render_value(part, part.key)]
    blocks = [Element("p", tuple(nodes))]
    for part in parts:
        for value, render_reason in part.alternatives:
            prefix = translate_to_parts("Also right: {answer}.", answer=Element("em", render_value(part, value)))
            blocks.append(Element("p", (*prefix, " ", *render_reason())))
    if get_response_kind(parts[0]) is ResponseKind.ESSAY:
        blocks += render_mistake_hints(parts[0])
    return tuple(blocks)


def _render_rubric(part: WrittenPart) -> Nodes:
    prefix, suffix = get_percent_affixes()
    items = tuple(
        Element("li", (f"{prefix}{localize_number(format_significant(100 * share)[0])}{suffix}: ", *render_nodes()))
        for share, render_nodes in part.rubric
    )
    heading = Element("p", (Element("strong", (translate_text("Marking scheme:"),)),))
    return (heading, Element("ul", items)) if items else ()


def render_hint_paragraph(answer: Nodes, hint: Nodes) -> Element:
    """Return a paragraph that gives `hint` to the students whose response was `answer`."""
    nodes: list[Node] = []
    for segment in _split_hint_message():
        nodes += (segment,) if isinstance(segment, str) else (answer, hint)[segment]
    return Element("p", tuple(nodes))


@cache_per_language
def _split_hint_message() -> list[str | int]:
    return translate_to_parts("If you got {answer}: {hint}", answer=0, hint=1)


def render_mistake_hints(part: BasePart[Any]) -> list[Element]:
    """Return a paragraph for each known mistake, for a control that has no feedback on single answers."""
    return [
        render_hint_paragraph(
            (localize_number(part.format_decimal(value)),) if isinstance(part, Part) else render_value(part, value),
            render_hint(),
        )
        for _, value, render_hint in part.mistakes
    ]


def format_rough_hint(*, is_key_rounding: bool) -> str:
    """Return the hint for a coarse rounding of the key, or else for working with rounded intermediate values."""
    if is_key_rounding:
        return translate_text("That is rounded too far. Give more digits.")
    return translate_text("A value may have been rounded too early. Keep more digits in your working.")
