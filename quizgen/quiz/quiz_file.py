"""The quiz file: a heading, and sections of problems that each name a family."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from quizgen.answers.numeric_types import NUMERIC_KINDS
from quizgen.core.catalogue_files import load_language
from quizgen.core.errors import QuizgenError, SourceLocation
from quizgen.core.file_io import read_source
from quizgen.core.number_formatting import format_exact
from quizgen.core.rational import Fraction
from quizgen.core.yaml_loader import YamlNode, parse_yaml
from quizgen.problems.family_loader import (
    BUILT_IN_DIRECTORY,
    EXAM_FAMILIES,
    FamilyFile,
    collect_family_paths,
    find_family,
    list_family_directories,
)
from quizgen.problems.fingerprints import FingerprintIndex
from quizgen.problems.parameters import ParameterFilter
from quizgen.problems.variant_sampler import VariantSampler, build_parameter_filter
from quizgen.quiz.models import Credit, Heading, ProblemOptions, Section, compute_total
from quizgen.quiz.option_values import (
    MAX_ID_LENGTH,
    drop_empty_options,
    make_value_error,
    parse_boolean,
    parse_count,
    parse_credit,
    parse_instructions,
    parse_line,
    parse_part_points,
    parse_points,
    parse_space,
    read_document,
)

MAX_PROBLEMS = 200
MAX_TITLE_LENGTH = 300

_QUIZ_OPTIONS = (
    "title", "instructions", "paper", "language", "cover", "appendix", "problems", "sections", "shuffle", "credit",
    "expressions",
)  # fmt: skip
_SECTION_OPTIONS = ("title", "instructions", "problems", "shuffle", "draw", "choose")
_PROBLEM_OPTIONS = ("family", "id", "points", "set", "space", "as", "expressions")


class QuizProblem(NamedTuple):
    """One entry of `problems`, worth `points` in all. Variants that match `published` are excluded."""

    id: str
    points: Fraction
    family: FamilyFile
    parameter_filter: ParameterFilter
    location: SourceLocation
    published: FingerprintIndex | None = None
    options: ProblemOptions = ProblemOptions()

    def make_sampler(self) -> VariantSampler:
        """Return a sampler of the variants that papers and exports may use. It caches its checks, so reuse it."""
        return VariantSampler(self.family.get_checker(), "papers", self.parameter_filter or None, self.published)

    def make_no_variant_error(self) -> QuizgenError:
        """Return the error to raise if the sampler has no variant."""
        if self.family.get_checker().family.is_fixed:
            message = f"`{self.id}` is a fixed question whose answer has been published, so no paper can use it."
            return QuizgenError(f"{message} Write a new question in {EXAM_FAMILIES}/.", self.location)
        file = self.family.source.file
        if Path(file).parent == BUILT_IN_DIRECTORY:
            file = f"a copy from `quizgen new NAME --from {self.family.name} --exam-only`"
        remedy = f"add values to the lists under `params` in {file}, or name more in its `split`"
        advice = f"Allow more values under `set`, or {remedy}." if self.parameter_filter else f"To widen it, {remedy}."
        reason = "each one is left out, is set aside for practice, or has had its answer published"
        return QuizgenError(f"`{self.id}` has no variant left for papers: {reason}. {advice}", self.location)


class Quiz(NamedTuple):
    """A parsed quiz file, whose path is `file`."""

    heading: Heading
    problems: tuple[QuizProblem, ...]
    file: str
    credit: Credit = Credit()

    @property
    def max_total(self) -> Fraction:
        """The highest possible total, which allows for `draw` and `choose`."""
        return compute_total((problem.options.section, problem.points) for problem in self.problems)

    @property
    def families(self) -> tuple[FamilyFile, ...]:
        """The family of each problem."""
        return tuple(problem.family for problem in self.problems)

    def exclude_published(self, published: FingerprintIndex) -> Quiz:
        """Return the quiz with samplers that skip every variant that matches `published`."""
        return self._replace(problems=tuple(problem._replace(published=published) for problem in self.problems))


def read_quiz(path: Path, fallback_families: Iterable[FamilyFile] = ()) -> Quiz:
    """Read and validate the quiz file `path`. `fallback_families` replace families whose files no longer exist."""
    document = parse_yaml(read_source(path))
    if document is None:
        message = "This file is empty. A quiz needs a `title` and a list of `problems`."
        raise QuizgenError(message, SourceLocation(str(path)))
    options = drop_empty_options(document.require_mapping("A quiz", _QUIZ_OPTIONS, ("title",)))
    heading = _parse_heading(options, path.parent)
    entries = list(_parse_sections(options, document.location))
    if not 0 < len(entries) <= MAX_PROBLEMS:
        location = options.get("sections", options.get("problems", document)).location
        raise QuizgenError(f"A quiz has 1 to {MAX_PROBLEMS} problems, not {len(entries)}.", location)
    directories = list_family_directories(path.parent)
    on_disk = collect_family_paths(directories)
    families = {family.name: family for family in fallback_families if family.name not in on_disk}
    allows_expressions = parse_boolean(options, "expressions", True)
    problems: dict[str, QuizProblem] = {}
    for section, node in entries:
        problem = _parse_problem(
            node, ProblemOptions(section, allows_expressions=allows_expressions), families, directories
        )
        if (first := problems.setdefault(problem.id.casefold(), problem)) is not problem:
            message = (
                f"The problem on line {first.location.line} is called `{first.id}` too. Give this one its own `id`."
            )
            raise QuizgenError(message, problem.location)
    _require_equal_points(problems.values())
    credit = parse_credit(options["credit"]) if "credit" in options else Credit()
    return Quiz(heading, tuple(problems.values()), str(path), credit)


def _parse_heading(options: dict[str, YamlNode], directory: Path) -> Heading:
    size = options["paper"].require_text("`paper`").casefold() if "paper" in options else "a4"
    if size not in ("a4", "letter", "us letter", "us-letter"):
        raise make_value_error(options["paper"], "paper", "`a4` or `letter`")
    code = parse_line(options["language"], "`language`", MAX_ID_LENGTH) if "language" in options else "en"
    return Heading(
        title=parse_line(options["title"], "`title`", MAX_TITLE_LENGTH),
        instructions=parse_instructions(options),
        paper_size="a4" if size == "a4" else "letter",
        language=load_language(code, directory, options.get("language", options["title"]).location),
        cover=read_document(options, "cover", directory),
        appendix=read_document(options, "appendix", directory),
    )


def _parse_sections(options: dict[str, YamlNode], location: SourceLocation) -> Iterator[tuple[Section, YamlNode]]:
    """Yield the node of each problem with its section."""
    is_shuffled = parse_boolean(options, "shuffle", False)
    if "sections" not in options:
        if "problems" not in options:
            raise QuizgenError("A quiz needs `problems`, or `sections` that contain them.", location)
        yield from ((Section(is_shuffled=is_shuffled), node) for node in options["problems"].require_list("`problems`"))
        return
    if "problems" in options:
        message = "A quiz has either `problems` or `sections`. Move these problems into a section."
        raise QuizgenError(message, options["problems"].location)
    titles: dict[str, YamlNode] = {}
    for section_node in options["sections"].require_list("`sections`"):
        fields = drop_empty_options(section_node.require_mapping("A section", _SECTION_OPTIONS, ("title", "problems")))
        title = parse_line(fields["title"], "`title`", MAX_TITLE_LENGTH)
        if (first := titles.setdefault(title, section_node)) is not section_node:
            message = f"The section on line {first.location.line} has the same `title`. Give each section its own."
            raise QuizgenError(message, fields["title"].location)
        if not (nodes := fields["problems"].require_list("`problems`")):
            raise QuizgenError("A section needs at least one problem.", fields["problems"].location)
        count_description = "the number of problems in this section"
        draw = parse_count(fields, "draw", len(nodes), count_description)
        choose = parse_count(fields, "choose", draw or len(nodes), "the value of `draw`" if draw else count_description)
        section = Section(
            title, parse_instructions(fields), parse_boolean(fields, "shuffle", is_shuffled), draw, choose
        )
        yield from ((section, node) for node in nodes)


def _require_equal_points(problems: Iterable[QuizProblem]) -> None:
    """Under `draw` or `choose`, unequal points would give students different maximum totals."""
    first_by_section: dict[Section, QuizProblem] = {}
    for problem in problems:
        section = problem.options.section
        first = first_by_section.setdefault(section, problem)
        if (section.draw or section.choose) and problem.points != first.points:
            message = (
                f"Under `{'draw' if section.draw else 'choose'}`, every problem of a section needs the same points, so "
                f"that every student can reach the same total. `{first.id}` has {format_exact(first.points)}, but "
                f"`{problem.id}` has {format_exact(problem.points)}."
            )
            raise QuizgenError(message, problem.location)


def _parse_problem(
    node: YamlNode, defaults: ProblemOptions, families: dict[str, FamilyFile], directories: list[Path]
) -> QuizProblem:
    fields = (
        {"family": node}
        if isinstance(node.value, str)
        else drop_empty_options(node.require_mapping("A problem", _PROBLEM_OPTIONS, ("family",)))
    )
    name = parse_line(fields["family"], "A family's name", MAX_ID_LENGTH).removesuffix(".md")
    if name not in families:
        families[name] = find_family(name, directories, fields["family"].location)
    family, points = families[name], Fraction(1)
    options = defaults._replace(
        space=parse_space(fields["space"]) if "space" in fields else None,
        is_choice="as" in fields and _parse_conversion(fields["as"], family),
        allows_expressions=parse_boolean(fields, "expressions", defaults.allows_expressions),
    )
    if "points" in fields and isinstance(fields["points"].value, dict):
        part_points = parse_part_points(fields["points"], family.get_checker().family.part_specs)
        options, points = options._replace(part_points=part_points), sum(dict(part_points).values(), Fraction(0))
    elif "points" in fields:
        points = parse_points(fields["points"])
    problem_id = parse_line(fields["id"], "`id`", MAX_ID_LENGTH) if "id" in fields else name
    parameter_filter = parse_parameter_filter(fields.get("set"), family)
    return QuizProblem(problem_id, points, family, parameter_filter, node.location, options=options)


def _parse_conversion(node: YamlNode, family: FamilyFile) -> bool:
    if node.require_text("`as`").casefold() != "choice":
        raise make_value_error(node, "as", "`choice`")
    if not any(spec.kind in NUMERIC_KINDS for spec in family.get_checker().family.part_specs.values()):
        raise QuizgenError(f"`as: choice` converts numeric parts, but `{family.name}` has none.", node.location)
    return True


def parse_parameter_filter(node: YamlNode | None, family: FamilyFile) -> ParameterFilter:
    """Parse the `set` option of a quiz's problem or of a `practice` block."""
    settings = node.require_mapping("`set`") if node else {}
    texts_by_name = {
        parameter: (_parse_values(values, parameter), values.location) for parameter, values in settings.items()
    }
    return build_parameter_filter(family.get_checker(), texts_by_name) if texts_by_name else {}


def _parse_values(node: YamlNode, parameter: str) -> list[str]:
    values = node.value if isinstance(node.value, list) else [node]
    if not values or node.value == "":
        raise QuizgenError(f"`{parameter}` needs a value, or a list of values.", node.location)
    return [value.value if isinstance(value.value, str) else _format_literal(value) for value in values]


def _format_literal(node: YamlNode) -> str:
    """Format a YAML value as a literal of the model language, restoring the quotes that YAML removed."""
    if isinstance(node.value, list):
        return f"[{', '.join(map(_format_literal, node.value))}]"
    text = node.require_text("A value")
    return text if re.fullmatch(r"[-+]?[0-9./ ]+|True|False", text) else repr(text)
