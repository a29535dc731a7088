"""Draws checked variants from one partition of a family: the practice variants, or those for papers."""

from collections.abc import Callable, Container, Iterator, Mapping
from functools import cached_property, lru_cache, partial
from itertools import chain, islice
from typing import Literal

from quizgen.core.errors import QuizgenError, SourceLocation
from quizgen.language.values import Environment, format_canonical
from quizgen.problems.checker import Checker, ExclusionReason, Problem
from quizgen.problems.parameters import ParameterFilter, ValueChooser, compute_stable_hash, iterate_stable_choosers
from quizgen.problems.variant_enumeration import enumerate_variants
lazy from quizgen.problems.fingerprints import FingerprintIndex, fingerprint_problem

type Partition = Literal["practice", "papers", "any"]
_MAX_FAILED_ATTEMPTS = 100
"""After this many consecutive random attempts fail, few variants remain, so the sampler enumerates them."""


class VariantSampler:
    """Draws the variants in one `partition` of a family, except those that match a fingerprint in `excluded`."""

    def __init__(
        self,
        checker: Checker,
        partition: Partition,
        parameter_filter: ParameterFilter | None = None,
        excluded: FingerprintIndex | None = None,
    ) -> None:
        self.checker = checker
        self.family = checker.family
        self.partition = partition
        self.parameter_filter = parameter_filter
        self.excluded = excluded
        self._problems_by_code: dict[str, Problem | None] = {}

    def draw_variant(self, seed: str, avoid: Container[str] = ()) -> Problem | None:
        """Return the first variant in the order of `seed` whose `code` and `wording_hash` are not in `avoid`."""
        attempts = map(self._try_chooser, islice(iterate_stable_choosers(seed), _MAX_FAILED_ATTEMPTS))
        for problem in chain(attempts, self._iterate_exhaustively(seed)):
            if problem and problem.code not in avoid and problem.wording_hash not in avoid:
                return problem
        return None

    def iterate_distinct(
        self, seed: str, iterate_choosers: Callable[[str], Iterator[ValueChooser]] = iterate_stable_choosers
    ) -> Iterator[Problem]:
        """Yield variants with different wordings, in the order that `seed` gives, until none remains."""
        seen: set[str] = set()
        choosers, failure_count = iterate_choosers(seed), 0
        while failure_count <= _MAX_FAILED_ATTEMPTS:
            failure_count += 1
            if (problem := self._try_chooser(next(choosers))) and problem.wording_hash not in seen:
                seen.add(problem.wording_hash)
                failure_count = 0
                yield problem
        for problem in self._iterate_exhaustively(seed):
            if problem.wording_hash not in seen:
                seen.add(problem.wording_hash)
                yield problem

    def _try_chooser(self, choose: ValueChooser) -> Problem | None:
        values = self.family.parameters.build_variant(choose, self.parameter_filter)
        if values is None or not self._is_in_partition(values):
            return None
        return self._get_problem(self.family.compute_variant_code(values), values)

    def _iterate_exhaustively(self, seed: str) -> Iterator[Problem]:
        codes = [code for code in self._variants_by_code if self._problems_by_code.get(code, True)]
        for code in sorted(codes, key=partial(compute_stable_hash, seed)):
            if problem := self._get_problem(code, self._variants_by_code[code]):
                yield problem
        if self.partition == "practice" and not self.parameter_filter and not any(self._problems_by_code.values()):
            yield from filter(None, (self._check_available(example.values) for example in self.family.examples))

    @cached_property
    def _variants_by_code(self) -> dict[str, Environment]:
        variants = filter(self._is_in_partition, enumerate_variants(self.family, self.parameter_filter).variants)
        return {self.family.compute_variant_code(values): values for values in variants}

    def _is_in_partition(self, values: Environment) -> bool:
        if self.partition == "any" or self.family.is_fixed:  # Only `excluded` keeps a fixed question from both uses.
            return True
        return self.family.is_practice(values) == (self.partition == "practice")

    def _get_problem(self, code: str, values: Environment) -> Problem | None:
        if code not in self._problems_by_code:
            problem = self._problems_by_code[code] = self._check_available(values)
            if problem:
                problem.code = code
        return self._problems_by_code[code]

    def _check_available(self, values: Environment) -> Problem | None:
        """Return the checked variant, or None if the checker excludes it or its answer is public or reserved."""
        problem = self.checker.check_variant(values)
        if isinstance(problem, ExclusionReason):
            return None
        if self.partition == "papers" and problem.wording_hash in _hash_practice_wordings(self.checker):
            return None
        return None if self.excluded and self.excluded.find_match(fingerprint_problem(problem)) else problem


@lru_cache(maxsize=100)
def _hash_practice_wordings(checker: Checker) -> set[str | None]:
    """A parameter that does not affect the wording could otherwise put one question in both partitions."""
    family = checker.family
    variants = [*enumerate_variants(family).variants, *(example.values for example in family.examples)]
    return {checker.try_hash_wording(values) for values in variants if family.is_practice(values)}


def build_parameter_filter(
    checker: Checker, settings: Mapping[str, tuple[list[str], SourceLocation | None]], *, examples: bool = False
) -> ParameterFilter:
    """Validate `settings`, which gives each parameter's values as typed, and their location.

    A value must be in the parameter's list or, if `examples` is set, in one of the family's examples.
    """
    family, parameters = checker.family, checker.family.parameters
    parameter_filter = {}
    for name, (texts, location) in settings.items():
        parameters.validate_choice(name, location)
        if parameters.has_dependent_options(name):
            enumerate_variants(family)
        allowed = parameters.get_known_values(name)
        if examples:
            allowed |= {format_canonical(example.values[name]): example.values[name] for example in family.examples}
        values = [parameters.parse_value(name, text, allowed, location) for text in texts]
        parameter_filter[name] = list(map(format_canonical, values))
    return parameter_filter


def build_settings_filter(checker: Checker, settings: Mapping[str, str]) -> ParameterFilter:
    """Build the filter for `--set`, which gives one value for each parameter and accepts the values of examples."""
    location = checker.family.parameters.location
    return build_parameter_filter(checker, {name: ([text], location) for name, text in settings.items()}, examples=True)


def choose_variant(checker: Checker, settings: Mapping[str, str], seed: str = "") -> Problem:
    """Return a variant with the parameters in `settings`, preferring a practice variant. Raise QuizgenError if none."""
    family, allowed = checker.family, build_settings_filter(checker, settings)
    for partition in ("practice", "any"):
        if problem := VariantSampler(checker, partition, allowed).draw_variant(seed):
            return problem
    examples = [example.values for example in family.examples]
    variants = [values for values in examples if all(format_canonical(values[key]) in allowed[key] for key in allowed)]
    reasons = set()
    for result in map(checker.check_variant, variants + enumerate_variants(family, allowed).variants):
        if isinstance(result, Problem):
            return result
        reasons.add(result.value)
    reason = "; ".join(sorted(reasons)) or "`require` or the lists rule out that combination"
    assignments = ", ".join(map("=".join, settings.items()))
    raise QuizgenError(f"No usable variant has these parameters: {reason}.", family.parameters.location, assignments)
