"""Selects the values of a worked solution that Step by step asks for, from the marks that `work` leaves in it."""

import ast
import re
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from quizgen.answers.key import convert_to_key
from quizgen.answers.numeric import ZERO, Part
from quizgen.core.rational import Number
from quizgen.document.nodes import Math, Nodes, walk_nodes
from quizgen.document.number_marks import NumberMark, get_marks, list_numbers
from quizgen.problems.rounding_ranges import WorkingRanges
from quizgen.web.practice.key_matching import list_key_marks
from quizgen.web.practice.variant import PracticeVariant

_SIDE_START = re.compile(r"(?:^|=|\\approx)[\s&{-]*(?:\\\$)?$")
_SIDE_END = re.compile(r"[\s}.,;]*(?:$|&?\s*(?:=|\\approx)|\\\\|\\end\b|\\q?quad\b|\\text\b)")


class Leaf(NamedTuple):
    """A text node or a formula."""

    text: str
    is_math: bool

    def is_whole_side(self, mark: NumberMark) -> bool:
        """Return whether `mark` is an entire side of an equation, as opposed to an operand or prose."""
        return self.is_math and bool(
            _SIDE_START.search(self.text, 0, mark.start) and _SIDE_END.match(self.text, mark.stop)
        )


class Step(NamedTuple):
    """A value to ask for, at `mark` in the leaf at `leaf_index`. `is_part` is set if the question asks for it too."""

    part: Part
    is_part: bool
    leaf_index: int
    mark: NumberMark

    @property
    def position(self) -> tuple[int, int]:
        """A sort key for reading order."""
        return self.leaf_index, self.mark.start


def list_leaves(nodes: Nodes) -> list[Leaf]:
    """Return the text nodes and formulas of `nodes` in reading order."""
    return [
        Leaf(node, False) if isinstance(node, str) else Leaf(node.latex, True)
        for node in walk_nodes(nodes)
        if isinstance(node, str | Math)
    ]


def collect_given_values(variant: PracticeVariant) -> set[Number]:
    """Return the numbers that the question shows."""
    return {mark.value for leaf in list_leaves(variant.problem.question) for mark in list_numbers(leaf.text)}


def plan_steps(variant: PracticeVariant) -> list[Step]:
    """Return the steps in reading order: the numeric parts that the solution states, and the values before them."""
    leaves = list_leaves(variant.solution)
    steps: dict[tuple[int, int], Step] = {}
    for part in variant.parts:
        if isinstance(part, Part):
            candidates = (step for step in _iterate_part_steps(part, leaves) if step.position not in steps)
            if step := next(candidates, None):
                steps[step.position] = step
    for step in _iterate_intermediate_steps(variant, leaves):
        if step.position in steps:
            continue
        # A part that only restates this value is asked here, where the solution calculates it.
        for later in [each for each in steps.values() if each.is_part and _restates_value(each, step, leaves)][:1]:
            del steps[later.position]
            step = step._replace(part=later.part, is_part=True)
        steps[step.position] = step
    ordered_steps = [steps[position] for position in sorted(steps)]
    # The values after the last part are remarks, unless a part that is not a step may depend on them.
    while sum(step.is_part for step in ordered_steps) == len(variant.parts) and not ordered_steps[-1].is_part:
        ordered_steps.pop()
    return ordered_steps


def _iterate_part_steps(part: Part, leaves: list[Leaf]) -> Iterator[Step]:
    """Yield a step for each occurrence of the key that the part's own line wrote, or else for each other one."""
    matches = [(index, mark) for index, leaf in enumerate(leaves) for mark in list_key_marks(leaf.text, part)]
    own_matches = [(index, mark) for index, mark in matches if mark.work_line == part.name]
    result_matches = [(index, mark) for index, mark in matches if leaves[index].is_whole_side(mark)]
    for index, mark in own_matches or result_matches or matches:
        yield Step(part, True, index, _find_first_form(leaves[index], mark, part))


def _iterate_intermediate_steps(variant: PracticeVariant, leaves: list[Leaf]) -> Iterator[Step]:
    """Yield a step for each value of `work` that the solution states as a result before it shows it anywhere else."""
    work, params = variant.problem.family.work, variant.problem.params
    parameters = variant.problem.family.parameters
    sample_point = parameters.list_sample_points(params)[0] if parameters.variables else {}
    results, ranges = work.run(params | sample_point), WorkingRanges(work.get_rounded_block, params)
    line_names = {name for name, tree in work.lines.items() if not work.work_lines.is_symbolic(tree)}
    line_names -= {part.name for part in variant.parts}
    given_values, seen_values = collect_given_values(variant), set()
    for index, leaf in enumerate(leaves):
        for mark in get_marks(leaf.text):
            line = mark.work_line
            if line is None or line not in line_names or (line, mark.value) in seen_values:
                continue
            seen_values.add((line, mark.value))
            key = convert_to_key(results[line])
            is_calculated = key not in (None, *given_values) and isinstance(work.lines[line], ast.BinOp | ast.Call)
            if not (leaf.is_whole_side(mark) if leaf.is_math else is_calculated):
                continue
            if key is None:  # `line` is a list or a dict, and the mark is one of its items.
                part = Part(f"{line}[{len(seen_values)}]", convert_to_key(mark.value) or ZERO)
            else:
                part = Part(line, key, compute_working_range=partial(ranges.compute_range, line, "number"))
            step = Step(part, False, index, _find_first_form(leaf, mark, part))
            if not _is_shown_earlier(step, leaves):
                yield step


def _find_first_form(leaf: Leaf, mark: NumberMark, part: Part) -> NumberMark:
    """Return the first side of the equation that equals `mark`, such as the unreduced fraction in `8/20 = 2/5`."""
    marks = (each for each in list_key_marks(leaf.text, part) if each.start < mark.start and leaf.is_whole_side(each))
    return next(marks, mark)


def _is_shown_earlier(step: Step, leaves: list[Leaf]) -> bool:
    return any(
        (index, mark.stop) <= step.position
        for index, leaf in enumerate(leaves[: step.leaf_index + 1])
        for mark in list_key_marks(leaf.text, step.part)
    )


def _restates_value(later: Step, step: Step, leaves: list[Leaf]) -> bool:
    is_calculation = leaves[later.leaf_index].is_math and later.mark.start > 0
    return later.part.key == step.part.key and later.position > step.position and not is_calculation
