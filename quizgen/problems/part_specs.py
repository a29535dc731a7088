"""Validates a family's blanks against its `model` and `work`, and describes each part."""

from quizgen.answers.base import PartSpec, get_answer_type
from quizgen.answers.selection import SelectionType
from quizgen.core.errors import QuizgenError, SourceLocation, format_suggestion
from quizgen.problems.family_parser import FamilySections
from quizgen.problems.work_block import WorkBlock
from quizgen.solver.model import Model
from quizgen.templates.interpolation import BlankSpec
from quizgen.templates.text_template import TextTemplate


def collect_part_specs(
    sections: FamilySections, question: TextTemplate, model: Model, work: WorkBlock
) -> dict[str, PartSpec]:
    """Return the description of each part by name, in the order of the blanks. Raise QuizgenError if one is invalid."""
    specs: dict[str, PartSpec] = {}
    for blank in question.blanks:
        name, location = blank.part, blank.location
        spec = _describe_blank(blank, name in model.probability_names)
        if spec.kind != "written":
            _validate_routes(spec, sections, model, work)
        elif name in work.lines:
            raise QuizgenError(f"`{name}` is a written part, so it has no key.", work.locate_definition(name))
        if specs.setdefault(name, spec)._replace(location=location) != spec:
            raise QuizgenError(f"`{name}` has blanks of two kinds, or with different `label` or `shuffle`.", location)
        for other in specs.values():
            if spec.label and other.label and other.name != name and other.label.casefold() == spec.label.casefold():
                raise QuizgenError(f"`{name}` and `{other.name}` have the same label, `{spec.label}`.", location)
    if not specs:
        source = question.source
        last_line = source.locate_line(source.get_line_number(len(source.text.rstrip())))
        raise QuizgenError("The question has no blank. Add one, as in `[[answer]]`.", last_line)
    _validate_annotations(specs, work)
    return specs


def _describe_blank(blank: BlankSpec, is_probability: bool) -> PartSpec:
    name, location = blank.part, blank.location
    answer_type = get_answer_type(blank.kind or "number", location)
    if not isinstance(answer_type, SelectionType) and (blank.options or blank.is_shuffled):
        raise QuizgenError("Only `select_one` and `select_all` take options and `shuffle`.", location)
    if isinstance(answer_type, SelectionType) and not blank.options:
        raise QuizgenError(f'This blank needs its options, as in `[[{blank.kind}({name}, ["a", "b"])]]`.', location)
    spec = answer_type.make_spec(name, is_probability, location)
    return spec._replace(label=blank.label, is_shuffled=blank.is_shuffled)


def _validate_routes(spec: PartSpec, sections: FamilySections, model: Model, work: WorkBlock) -> None:
    name, location = spec.name, spec.location
    if name in model.lines and name in work.unverified:
        raise QuizgenError(f"The `model` has a line for `{name}`, so remove `unverified`.", work.unverified[name])
    if name in model.lines and name not in model.answer_names:
        raise QuizgenError(f"The `model` must get `{name}` from a query: `P`, `E`, `Var` or `hedge`.", location)
    for block, lines in (("model", model.lines), ("work", work.lines)):
        if name not in lines and not (block == "model" and name in work.unverified):
            sections.require_block(block)
            raise QuizgenError(
                f"The `{block}` block has no line for `{name}`.{format_suggestion(name, lines)}", location
            )
    if spec.kind == "formula" and not work.work_lines.variables:
        raise QuizgenError("A formula needs a variable in `params`, as in `t = variable([1, 2, 3, 5, 8])`.", location)
    if spec.kind != "formula" and work.work_lines.is_symbolic(work.lines[name]):
        raise QuizgenError(f"`{name}` depends on a variable, so its blank must be `[[formula({name})]]`.", location)


def _validate_annotations(specs: dict[str, PartSpec], work: WorkBlock) -> None:
    def get_spec(name: str, location: SourceLocation) -> PartSpec:
        if name not in specs:
            raise QuizgenError(f"`{name}` has no blank in the question.{format_suggestion(name, specs)}", location)
        return specs[name]

    for name, location in work.unverified.items():
        get_spec(name, location)
    for line in (*work.mistakes, *work.alternatives, *work.rubric):
        kind = get_spec(line.part, line.location).kind
        if (kind == "written") != (line in work.rubric):
            message = f"`{line.part}` is a `{kind}` part. A written part takes `rubric`, and no other part does."
            raise QuizgenError(message, line.location)
        constants = [line.condition] if kind == "formula" else [line.condition, line.expression]
        if any(work.work_lines.is_symbolic(tree) for tree in constants):
            raise QuizgenError("Only the value for a `formula` part can depend on a variable.", line.location)
