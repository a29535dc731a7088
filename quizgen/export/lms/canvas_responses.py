"""The QTI elements for the control, the grading and the hints of one part in Canvas."""

from collections.abc import Callable, Iterator
from decimal import Decimal
from typing import Any, NamedTuple

from quizgen.answers.base import BasePart
from quizgen.answers.numeric import Band, Part
from quizgen.answers.true_false import TrueFalsePart
from quizgen.core.catalogues import cache_per_language, translate_text
from quizgen.core.number_localization import localize_number
from quizgen.document.nodes import Element, Nodes, render_plain_text
from quizgen.export.lms.floats import close_band, is_in_float_range, subtract_band
from quizgen.export.lms.html_renderer import Html, escape_xml, wrap_cdata
from quizgen.export.lms.question_text import format_rough_hint, render_hint_paragraph, render_mistake_hints
from quizgen.export.lms.responses import ResponseKind, get_response_kind, get_share, list_choices
from quizgen.quiz.models import Credit

type RenderHtml = Callable[[Nodes], Html]

_DROPDOWN_ID = "quizgen_selection"
_TEXT_RESPONSE = '<response_str ident="response1" rcardinality="Single">{}</response_str>'
_ESSAY_CONTROL = '<render_fib><response_label ident="answer1" rshuffle="No"/></render_fib>'
_NUMBER_CONTROL = '<render_fib fibtype="Decimal"><response_label ident="answer1"/></render_fib>'


class Response(NamedTuple):
    """A part's Canvas `question_type`, its QTI response `element`, its `conditions`, and its `feedback` elements.

    `field` is the text for its blank, or None if the control follows the question.
    """

    question_type: str
    element: str
    conditions: str
    feedback: Html
    field: str | None = None


def render_response(part: BasePart[Any], credit: Credit, render_html: RenderHtml) -> Response:
    """Return the response to `part`. Canvas has no partial credit, so only a share of 1 in `credit` earns marks."""
    if isinstance(part, Part):
        return _render_numerical_response(part, credit, render_html)
    match get_response_kind(part):
        case ResponseKind.RADIO:
            return _render_radio_response(part, credit, render_html)
        case ResponseKind.DROPDOWN:
            return _render_dropdown_response(part, credit, render_html)
    return Response("essay_question", _TEXT_RESPONSE.format(_ESSAY_CONTROL), "", Html("", {}))


def _render_radio_response(part: BasePart[Any], credit: Credit, render_html: RenderHtml) -> Response:
    choices = list_choices(part, credit)
    labels, hint_conditions, right_conditions, feedback = "", "", "", Html("", {})
    for index, (nodes, share, hint) in enumerate(choices):
        ident = f"option_{index}"
        is_selected = f'<varequal respident="response1">{ident}</varequal>'
        labels += f'<response_label ident="{ident}">{format_material(render_html(nodes).text)}</response_label>'
        right_conditions += _format_right_condition(is_selected) if share == 1 else ""
        if hint:
            html = render_html(hint)
            condition, element = format_feedback(f"{ident}_fb", html.text, is_selected)
            hint_conditions, feedback = hint_conditions + condition, feedback.concatenate(Html(element, html.files))
    # Canvas's own type has exactly these two English options.
    is_true_false = isinstance(part, TrueFalsePart) and [choice.nodes for choice in choices] == [("True",), ("False",)]
    return Response(
        "true_false_question" if is_true_false else "multiple_choice_question",
        f'<response_lid ident="response1" rcardinality="Single"><render_choice>{labels}</render_choice></response_lid>',
        hint_conditions + right_conditions,
        feedback,
    )


def _render_dropdown_response(part: BasePart[Any], credit: Credit, render_html: RenderHtml) -> Response:
    """The importer recognizes a right entry by `action="Add"`, and keeps no feedback on single entries."""
    labels = conditions = ""
    for index, (nodes, share, _) in enumerate(list_choices(part, credit)):
        material = (
            f'<material><mattext texttype="text/plain">{escape_xml(render_plain_text(nodes))}</mattext></material>'
        )
        labels += f'<response_label ident="option_{index}">{material}</response_label>'
        if share == 1:
            conditions += (
                f'<respcondition><conditionvar><varequal respident="response_{_DROPDOWN_ID}">option_{index}</varequal>'
                '</conditionvar><setvar action="Add" varname="SCORE">100</setvar></respcondition>'
            )
    element = (
        f'<response_lid ident="response_{_DROPDOWN_ID}"><material><mattext>{_DROPDOWN_ID}</mattext></material>'
        f"<render_choice>{labels}</render_choice></response_lid>"
    )
    hints_condition, feedback = _render_hint_list(render_mistake_hints(part), render_html)
    return Response("multiple_dropdowns_question", element, conditions + hints_condition, feedback, f"[{_DROPDOWN_ID}]")


def _render_numerical_response(part: Part, credit: Credit, render_html: RenderHtml) -> Response:
    ranges = [_format_range_condition(band) for band in _iter_credited_bands(part, credit)]
    conditions = "".join(map(_format_right_condition, [ranges[0], _format_precision_condition(part), *ranges[1:]]))
    hints_condition, feedback = _render_hint_list(_list_numerical_hints(part, credit), render_html)
    element = _TEXT_RESPONSE.format(_NUMBER_CONTROL)
    return Response("numerical_question", element, conditions + hints_condition, feedback)


def _iter_credited_bands(part: Part, credit: Credit) -> Iterator[Band]:
    """Yield the bands that earn full marks, without the answers that an earlier rule gives less."""
    if 1 not in (credit.rough, credit.mistake):  # This skips the rough range, which is slow to compute.
        yield from map(close_band, part.right_bands)
        return
    uncredited: list[Band] = []
    for rule in part.iter_rules():
        if get_share(rule.verdict, credit) < 1:
            uncredited.append(rule.band)
        elif all(map(is_in_float_range, rule.band)):
            bands = [close_band(rule.band)]
            for removed in uncredited:
                bands = [remainder for band in bands for remainder in subtract_band(band, removed)]
            yield from bands


def _list_numerical_hints(part: Part, credit: Credit) -> list[Element]:
    """Canvas gives full marks for every listed answer, so the other rules become a list, in the same precedence."""
    paragraphs = render_mistake_hints(part)
    if credit.rough == 1:
        return paragraphs
    if roundings := [localize_number(part.format_decimal(value)) for value in part.key_roundings]:
        answer = f" {translate_text('or')} ".join(roundings)
        paragraphs.insert(0, render_hint_paragraph((answer,), (format_rough_hint(is_key_rounding=True),)))
    return [*paragraphs, _render_early_rounding_hint()]


@cache_per_language
def _render_early_rounding_hint() -> Element:
    hint = format_rough_hint(is_key_rounding=False)
    return Element("p", (translate_text("If you got another value close to the answer: {hint}", hint=hint),))


def _render_hint_list(paragraphs: list[Element], render_html: RenderHtml) -> tuple[str, Html]:
    """Return the condition and the element of the comment on any wrong answer, which are empty without `paragraphs`."""
    html = render_html(tuple(paragraphs))
    condition, element = format_feedback("general_incorrect_fb", html.text) if paragraphs else ("", "")
    return condition, Html(element, html.files)


def _format_right_condition(condition: str) -> str:
    return (
        f'<respcondition continue="No"><conditionvar>{condition}</conditionvar>'
        '<setvar action="Set" varname="SCORE">100</setvar></respcondition>'
    )


def _format_range_condition(band: Band) -> str:
    low, high = map(float, band)
    return f'<vargte respident="response1">{low}</vargte><varlte respident="response1">{high}</varlte>'


def _format_precision_condition(part: Part) -> str:
    """Return a precision answer for the rounded key. Without one, the answer box rounds to four decimal places.

    The importer recognizes it by bounds half a power of ten from the value. Canvas compares that many leading digits
    as a string, so with two digits more than the value has, nothing else matches.
    """
    value = Decimal(part.format_decimal(part.key))
    margin = Decimal(5).scaleb(int(value.as_tuple().exponent) - 3)
    return (
        f'<or><varequal respident="response1">{value:f}</varequal><and><vargt respident="response1">{value - margin:f}'
        f'</vargt><varlte respident="response1">{value + margin:f}</varlte></and></or>'
    )


def format_feedback(ident: str, html: str, condition: str = "<other/>") -> tuple[str, str]:
    """Return the element that displays the feedback `html` under `condition`, and the feedback element."""
    return (
        f'<respcondition continue="Yes"><conditionvar>{condition}</conditionvar>'
        f'<displayfeedback feedbacktype="Response" linkrefid="{ident}"/></respcondition>',
        f'<itemfeedback ident="{ident}"><flow_mat>{format_material(html)}</flow_mat></itemfeedback>\n',
    )


def format_material(html: str) -> str:
    """Return the QTI element that displays `html`."""
    return f'<material><mattext texttype="text/html">{wrap_cdata(html)}</mattext></material>'
