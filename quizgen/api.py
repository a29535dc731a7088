"""The Python interface to families and models. Making, grading and exporting come directly from `services`."""

import os
from collections.abc import Mapping
from typing import Any, NamedTuple

from quizgen.core.errors import SourceText
from quizgen.document.nodes import render_plain_text
from quizgen.problems.family_loader import open_family
from quizgen.problems.family_validation import Sweep, validate_family
from quizgen.problems.part_summary import PartSummary, format_question, get_plain_keys, summarize_parts
from quizgen.problems.variant_sampler import choose_variant
from quizgen.services.conversion import StrPath, convert_value
from quizgen.solver.model import Model


class Variant(NamedTuple):
    """A variant whose keys the solver has checked. Its texts are plain, with formulas as LaTeX."""

    params: dict[str, Any]
    question: str
    keys: dict[str, Any]
    solution: str
    is_practice: bool
    parts: tuple[PartSummary, ...] = ()


class Family:
    """A family of problems, whose examples have been checked."""

    def __init__(self, name_or_path: StrPath) -> None:
        self._file = open_family(os.fspath(name_or_path))
        self._checker = self._file.get_checker()
        self.name: str = self._file.name
        self.title: str = self._checker.family.title

    def variant(self, params: Mapping[str, object] | None = None, *, seed: str = "") -> Variant:
        """Return a variant with `params`, preferring the practice variants. `seed` selects the other parameters."""
        problem = choose_variant(self._checker, {name: str(value) for name, value in (params or {}).items()}, seed)
        return Variant(
            {name: convert_value(value) for name, value in problem.params.items()},
            format_question(problem),
            {name: convert_value(key) for name, key in get_plain_keys(problem).items()},
            render_plain_text(problem.solution),
            problem.family.is_practice(problem.params),
            tuple(part._replace(rubric=convert_value(part.rubric)) for part in summarize_parts(problem)),
        )

    def check(self) -> Sweep:
        """Check every variant, as `quizgen check` does."""
        return validate_family(self._file)


def load_family(name_or_path: StrPath) -> Family:
    """Load a family from a file, or by its name in `families/` or among the built-in families."""
    return Family(name_or_path)


def solve(model: str) -> dict[str, Any]:
    """Solve the source text `model`, and return its answers by name."""
    compiled = Model(SourceText(model, "<model>"))
    values = compiled.solve()
    return {name: convert_value(values[name]) for name in compiled.answer_names}
