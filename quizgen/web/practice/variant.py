"""A checked problem as the site shows it."""

from copy import replace
from typing import NamedTuple

from quizgen.answers.numeric import Part
from quizgen.document.nodes import Blank, Figure, Nodes, walk_nodes
from quizgen.problems.arrangement import shuffle_options
from quizgen.problems.checker import AnyPart, Problem


class PracticeVariant(NamedTuple):
    """`parts` are in the order of their blanks. Each figure of `solution` is already rendered."""

    problem: Problem
    parts: tuple[AnyPart, ...]
    solution: Nodes
    allows_expressions: bool

    @classmethod
    def create(cls, problem: Problem, seed: str = "", *, allows_expressions: bool = True) -> PracticeVariant:
        """Shuffle the options of `problem` with `seed`, and apply `allows_expressions` to its numeric parts."""
        problem = shuffle_options(problem, f"{seed}\x00{problem.code}")
        parts_by_name = {
            part.name: replace(part, allows_expressions=allows_expressions) if isinstance(part, Part) else part
            for part in problem.parts
        }
        parts = tuple(parts_by_name[node.part] for node in walk_nodes(problem.question) if isinstance(node, Blank))
        solution = tuple(_prerender_figure(node) if isinstance(node, Figure) else node for node in problem.solution)
        return cls(problem, parts, solution, allows_expressions)


def _prerender_figure(figure: Figure) -> Figure:
    image = figure.render_image()
    return Figure(lambda: image)
