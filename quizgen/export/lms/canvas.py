"""Canvas's questions, in QTI 1.2: a pick-one group for each part of each problem."""

from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from quizgen.answers.base import BasePart
from quizgen.answers.numeric import ZERO, Part
from quizgen.core.catalogues import translate_text
from quizgen.core.errors import QuizgenError
from quizgen.core.message_formatting import format_list
from quizgen.document.nodes import Element, Math, Nodes
from quizgen.export.lms.canvas_package import QuizSettings, build_package, format_metadata_field
from quizgen.export.lms.canvas_responses import format_feedback, format_material, render_response
from quizgen.export.lms.floats import is_key_representable
from quizgen.export.lms.html_renderer import Html, LmsHtmlRenderer, convert_for_mathjax, escape_html, escape_xml
from quizgen.export.lms.layout import Pool, list_sections
from quizgen.export.lms.models import Bank, Question, Scoring
from quizgen.export.lms.question_text import fill_blanks, format_instructions, format_title_suffix, render_key_summary
from quizgen.problems.checker import Problem

NAME = "Canvas"
SUFFIX = ".zip"
IMPORT_INSTRUCTIONS = (
    "Import it as a QTI .zip file. The quiz arrives unpublished, with its results hidden until you release them."
)

# Canvas discards a question of over 16,384 characters, and cannot save an edited one with a comment of over 5,120.
# The margins are for the key summary, and for what the importer and the editor add.
_MAX_QUESTION_LENGTH, _MAX_FEEDBACK_LENGTH, _MAX_COMMENT_LENGTH = 16_000, 4_600, 4_800
_MAX_NAME_LENGTH = 255
_MAX_KEY_MAGNITUDE = 10**9  # A precision answer has at most 16 digits.
_DOUBLE_URL_ENCODING = [chr(byte) if chr(byte).isalnum() and byte < 128 else f"%25{byte:02X}" for byte in range(256)]


def get_unsupported_reason(problem: Problem) -> str | None:
    """Return the reason why Canvas cannot mark `problem` correctly, or None if it can."""
    numeric_parts = (part for part in problem.parts if isinstance(part, Part))
    is_supported = all(is_key_representable(part) and abs(part.key) <= _MAX_KEY_MAGNITUDE for part in numeric_parts)
    return None if is_supported else "a key is beyond Canvas's floating-point numbers"


def render_variant(problem: Problem, scoring: Scoring) -> list[Question]:
    """Return a question for each part, since Canvas has no question with several numerical or mixed controls."""
    question, solution = _RENDERER.render(problem.question, list(problem.keys)), _render_feedback(problem.solution)
    return [_render_question(problem, part, scoring, question, solution) for part in problem.parts]


def _render_question(
    problem: Problem, part: BasePart[Any], scoring: Scoring, question: Html, solution: Html
) -> Question:
    response = render_response(part, scoring.credit, _render_feedback)
    text, files = fill_blanks(problem, question, {part.name: response.field}, _RENDERER)
    advice = translate_text("Use the decimal separator of your Canvas language: in English, a point.")
    text += format_instructions([part], NAME, advice)
    if len(text) > _MAX_QUESTION_LENGTH:
        source = problem.family.question.source
        message = f"As HTML, this question is longer than Canvas's limit of {_MAX_QUESTION_LENGTH:,} characters."
        raise QuizgenError(f"{message} Shorten it.", source.locate_line(source.line))
    key_summary = render_key_summary(problem, [part])
    feedback = _render_feedback(key_summary).concatenate(solution)
    if len(feedback.text) > _MAX_COMMENT_LENGTH:
        feedback = _render_feedback(key_summary + problem.solution)
    feedback_condition, feedback_element = format_feedback("general_fb", feedback.text)
    xml = (
        f"<presentation>{format_material(text)}{response.element}</presentation>\n"
        '<resprocessing><outcomes><decvar maxvalue="100" minvalue="0" varname="SCORE" vartype="Decimal"/></outcomes>'
        f"{feedback_condition}{response.conditions}</resprocessing>\n{feedback_element}{response.feedback.text}"
    )
    title_suffix, points = format_title_suffix(problem, [part]), scoring.part_points[part.name]
    files = files | feedback.files | response.feedback.files
    return Question(title_suffix, points, response.question_type, xml.encode(), files)


def _render_feedback(blocks: Nodes) -> Html:
    """Render `blocks` within `_MAX_FEEDBACK_LENGTH`: with shorter formulas if need be, and then with fewer blocks."""
    if html := _render_within(blocks, _MAX_FEEDBACK_LENGTH):
        return html
    notice = Element("em", (translate_text("The rest is too long for Canvas. Ask your instructor for it."),))

    def render_prefix(block_count: int) -> Html:
        return _COMPACT_RENDERER.render((*blocks[:block_count], Element("p", (notice,))))

    counts = range(1, len(blocks))
    return render_prefix(bisect_right(counts, _MAX_FEEDBACK_LENGTH, key=lambda count: len(render_prefix(count).text)))


def _render_within(blocks: Nodes, max_length: int) -> Html | None:
    """Render `blocks`, with shorter formulas if need be. Return None if even that exceeds `max_length`."""
    candidates = (renderer.render(blocks) for renderer in (_RENDERER, _COMPACT_RENDERER))
    return next((html for html in candidates if len(html.text) <= max_length), None)


def describe_limitations(bank: Bank) -> Iterator[str]:
    """Yield the settings that a Classic Quiz cannot carry."""
    shares = {"`rough`": bank.credit.rough, "`mistake`": bank.credit.mistake}
    if verdicts := [verdict for verdict, share in shares.items() if share and share < 1]:
        yield f"Canvas gives an answer full marks or none, so it gives no `credit` for {format_list(verdicts)}."
    if any(group.options.section.is_shuffled for group in bank.groups):
        yield "Canvas cannot `shuffle` problems: every student gets them in the order of the quiz file."
    if ids := [f"`{group.id}`" for group in bank.groups if len(group.variants) == 1 and group.variants[0].arrangement]:
        yield f"Every student gets the options of {format_list(ids)} in the same order."


def serialize_bank(bank: Bank) -> bytes:
    """Return `bank` as a QTI package."""
    ident, heading, layouts = f"quizgen_{bank.compute_code()}", bank.heading, list_sections(bank)
    entries: list[Pool | tuple[str, Question]] = [*_iter_texts("Cover", heading.cover.nodes if heading.cover else ())]
    for layout in layouts:
        entries += [*_iter_texts(layout.section.title, layout.introduction), *layout.pools]
    entries += _iter_texts("Appendix", heading.appendix.nodes if heading.appendix else ())
    elements: list[bytes] = []
    files: dict[str, bytes] = {}
    for number, entry in enumerate(entries, 1):
        is_pool = isinstance(entry, Pool)
        elements += [_format_group_header(f"{ident}_{number}", entry)] if isinstance(entry, Pool) else []
        for index, (name, question) in enumerate(entry.questions if isinstance(entry, Pool) else [entry], 1):
            elements += [_format_item_header(f"{ident}_{number}_{index}", name, question), question.xml, b"</item>\n"]
            files |= question.files
        elements += [b"</section>\n"] * is_pool
    points = sum((pool.points for layout in layouts for pool in layout.pools), ZERO)
    description = _RENDERER.render(heading.instruction_nodes).text
    return build_package(QuizSettings(ident, heading.title, description, points), elements, files)


def _iter_texts(name: str, blocks: Nodes) -> Iterator[tuple[str, Question]]:
    """Yield `blocks` as questions without a control, halved until each is within `_MAX_QUESTION_LENGTH`."""
    if not blocks:
        return
    if html := _render_within(blocks, _MAX_QUESTION_LENGTH):
        xml = f"<presentation>{format_material(html.text)}</presentation>\n".encode()
        yield name, Question("", ZERO, "text_only_question", xml, html.files)
    elif middle := len(blocks) // 2:
        yield from (*_iter_texts(name, blocks[:middle]), *_iter_texts(name, blocks[middle:]))
    else:
        limit = f"Canvas's limit of {_MAX_QUESTION_LENGTH:,} characters"
        raise QuizgenError(f"As HTML, a paragraph or table of “{name}” is longer than {limit}. Split it.")


def _format_group_header(ident: str, pool: Pool) -> bytes:
    return (
        f'<section ident="{ident}" title="{escape_xml(pool.title)}">\n'
        "<selection_ordering><selection><selection_number>1</selection_number><selection_extension>"
        f"<points_per_item>{float(pool.points)}</points_per_item></selection_extension></selection>"
        "</selection_ordering>\n"
    ).encode()


def _format_item_header(ident: str, name: str, question: Question) -> bytes:
    metadata = format_metadata_field("question_type", question.question_type)
    metadata += format_metadata_field("points_possible", repr(float(question.points)))
    return (
        f'<item ident="{ident}" title="{escape_xml(name[:_MAX_NAME_LENGTH])}">\n'
        f"<itemmetadata><qtimetadata>{metadata}</qtimetadata></itemmetadata>\n"
    ).encode()


@lru_cache(maxsize=20_000)
def _render_math(math: Math, *, is_compact: bool = False) -> str:
    """Return the image that Canvas's equation editor makes, or else delimited LaTeX, which is a fifth as long."""
    latex = "\\displaystyle " * math.display + convert_for_mathjax(math.latex)
    path = latex.encode(errors="replace").decode("latin-1").translate(_DOUBLE_URL_ENCODING)
    escaped_latex = escape_xml(latex)
    image = (
        f'<img class="equation_image" src="/equation_images/{path}?scale=1" alt="LaTeX: {escaped_latex}" '
        f'data-equation-content="{escaped_latex}">'
    )
    html = f"\\( {escaped_latex} \\)" if is_compact else image
    return f'<p style="text-align: center">{html}</p>' if math.display else html


_RENDERER = LmsHtmlRenderer(escape_html, _render_math, "%24IMS-CC-FILEBASE%24/images")
_COMPACT_RENDERER = _RENDERER._replace(render_math=lambda math: _render_math(math, is_compact=True))
