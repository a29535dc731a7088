"""Allocates variants to the problems of one family: all distinct, and all of which the LMS can mark."""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice, repeat
from random import Random
from typing import NamedTuple

from quizgen.answers.numeric import Part
from quizgen.core.errors import QuizgenError
from quizgen.core.message_formatting import format_count
from quizgen.problems.checker import Problem
from quizgen.problems.parameters import ValueChooser
from quizgen.quiz.quiz_file import QuizProblem

type ExclusionCheck = Callable[[Problem], str | None]

_GUESS_SAMPLE_SIZE = 200
# Exclusions may not both make one answer right in a majority of variants and add more than this to its success rate.
_MAX_GUESS_RATE_INCREASE = 0.05


class Allocation(NamedTuple):
    """One problem's variants. `exclusions` is by reason, and `shared_count` variants are in another problem too."""

    variants: list[Problem]
    exclusions: Counter[str]
    shared_count: int


class Shortage(NamedTuple):
    """A problem has too few variants. The caller raises the `error` with the lowest `available_count`."""

    available_count: int
    error: QuizgenError


def _iter_random_choosers(seed: str) -> Iterator[ValueChooser]:
    """Unlike papers, a bank need not be stable when a parameter list changes. Python keeps `random()` stable."""
    next_float = Random(seed.encode(errors="surrogatepass")).random
    return repeat(lambda name, options: options.items[int(next_float() * len(options.items))])


class _Candidates:
    """The variants available to the problems with one family and one `set`, in the order that `seed` gives."""

    def __init__(self, problem: QuizProblem, seed: str, check: ExclusionCheck) -> None:
        self.problem, self.seed, self.check = problem, seed, check
        self.sampled: list[Problem] = []
        self.exclusions: Counter[str] = Counter()
        self.remaining = self._iter_supported()

    def _iter_supported(self) -> Iterator[Problem]:
        for variant in self.problem.make_sampler().iterate_distinct(self.seed, _iter_random_choosers):
            # Under `as: choice`, the LMS compares no numbers.
            if not self.problem.options.is_choice and (reason := self.check(variant)):
                self.exclusions[reason] += 1
            else:
                self.sampled.append(variant)
                yield variant

    def require_unbiased_exclusions(self) -> None:
        """Raise QuizgenError if excluding the unsupported variants lets one guess win in most of the others."""
        variants = self.problem.make_sampler().iterate_distinct(self.seed, _iter_random_choosers)
        sample = list(islice(variants, _GUESS_SAMPLE_SIZE))
        supported = [variant for variant in sample if not self.check(variant)] or self.sampled
        for part in supported[0].parts:
            if not isinstance(part, Part):  # Only a numeric key can be unsupported.
                continue
            rate, guess = _find_best_guess(_list_numeric_parts(supported, part.name))
            original_rate, _ = _find_best_guess(_list_numeric_parts(sample, part.name))
            if rate > max(0.5, original_rate + _MAX_GUESS_RATE_INCREASE):
                message = (
                    f"In `{self.problem.id}`, the guess {guess} would be right for `{part.name}` in {rate:.0%} of the "
                    f"exported variants, since others are left out: {', '.join(self.exclusions)}. "
                    f"Change the lists under `params` in {self.problem.family.source.file}, or set it on paper."
                )
                raise QuizgenError(message, self.problem.location)


def _list_numeric_parts(variants: list[Problem], name: str) -> list[Part]:
    return [part for variant in variants for part in variant.parts if isinstance(part, Part) and part.name == name]


def _find_best_guess(parts: list[Part]) -> tuple[float, str]:
    """Return the greatest proportion of `parts` for which one of their keys is right, and that key."""
    bands = [part.band for part in parts]
    return max(
        (sum(band.contains(part.key) for band in bands) / len(bands), part.format_decimal(part.key)) for part in parts
    )


class _Allocator:
    """A bipartite matching of problems, by index, to variants, by wording."""

    def __init__(self, candidates: list[_Candidates], variant_count: int) -> None:
        self.candidates, self.variant_count = candidates, variant_count
        self.allocations: list[dict[str, Problem]] = [{} for _ in candidates]
        self.owners: dict[str, int] = {}
        self.use_counts: Counter[str] = Counter()

    def allocate_unused(self, index: int) -> Counter[str]:
        """Give problem `index` variants that no other problem has. Return the exclusions that this added."""
        earlier_exclusions = self._count_exclusions()
        while len(self.allocations[index]) < self.variant_count and self._augment(index, {self.candidates[index]}):
            pass
        return self._count_exclusions() - earlier_exclusions

    def allocate_shared(self, index: int) -> None:
        """Complete the allocation of problem `index` with the variants that the fewest other problems have."""
        allocation = self.allocations[index]
        others = [variant for variant in self.candidates[index].sampled if variant.wording_hash not in allocation]
        others.sort(key=lambda variant: self.use_counts[variant.wording_hash])
        for variant in others[: self.variant_count - len(allocation)]:
            allocation[variant.wording_hash] = variant
            self.use_counts[variant.wording_hash] += 1

    def _count_exclusions(self) -> Counter[str]:
        return sum((candidates.exclusions for candidates in dict.fromkeys(self.candidates)), Counter())

    def _augment(self, index: int, visited: set[_Candidates]) -> bool:
        """Add one variant to problem `index`: an unused one, or else one whose owner can get a replacement."""
        candidates = self.candidates[index]
        variant = next((unused for unused in candidates.remaining if unused.wording_hash not in self.owners), None)
        for owned in candidates.sampled if variant is None else ():
            owner = self.owners[owned.wording_hash]
            if self.candidates[owner] not in visited:
                visited.add(self.candidates[owner])
                if self._augment(owner, visited):
                    del self.allocations[owner][owned.wording_hash]
                    variant = owned
                    break
        if variant is not None:
            self.allocations[index][variant.wording_hash] = variant
            self.owners[variant.wording_hash] = index
            self.use_counts[variant.wording_hash] = 1
        return variant is not None


def is_fixed(problem: QuizProblem) -> bool:
    """Return whether `problem` is a fixed question, which has exactly one variant."""
    return problem.family.get_checker().family.is_fixed


def allocate_variants(
    problems: list[QuizProblem], count: int, seed: str, check: ExclusionCheck
) -> list[Allocation] | Shortage:
    """Allocate `count` unpublished variants to each of `problems`, excluding those for which `check` gives a reason."""
    count = 1 if is_fixed(problems[0]) else count
    seeds = [
        f"{seed}\x00{problem.family.name}\x00{sorted(problem.parameter_filter.items())}"
        + "\x00choice" * problem.options.is_choice
        for problem in problems
    ]
    by_seed = {
        problem_seed: _Candidates(problem, problem_seed, check)
        for problem_seed, problem in zip(seeds, problems, strict=True)
    }
    allocator = _Allocator([by_seed[problem_seed] for problem_seed in seeds], count)
    exclusions = [allocator.allocate_unused(index) for index in range(len(problems))]
    problem, scarcest = min(zip(problems, allocator.candidates, strict=True), key=lambda pair: len(pair[1].sampled))
    if len(scarcest.sampled) < count:
        return Shortage(len(scarcest.sampled), _build_shortage_error(problem, scarcest, count))
    for candidates in by_seed.values():
        if candidates.exclusions:
            candidates.require_unbiased_exclusions()
    for index in range(len(problems)):
        allocator.allocate_shared(index)
    return [
        Allocation(list(variants.values()), reasons, sum(allocator.use_counts[wording] > 1 for wording in variants))
        for variants, reasons in zip(allocator.allocations, exclusions, strict=True)
    ]


def format_exclusions(exclusions: Counter[str]) -> str:
    """Format the number of excluded variants for each reason."""
    return "; ".join(f"{count:,} left out because {reason}" for reason, count in exclusions.most_common())


def _build_shortage_error(problem: QuizProblem, candidates: _Candidates, requested_count: int) -> QuizgenError:
    available_count = len(candidates.sampled)
    if not available_count and not candidates.exclusions:
        return problem.make_no_variant_error()
    exclusions = f" ({format_exclusions(candidates.exclusions)})" if candidates.exclusions else ""
    remedies = [f"ask for `--variants {available_count}`"] if available_count else []
    remedies += ["allow more values under `set`"] if problem.parameter_filter else []
    remedies += [f"widen the family: add values to the lists under `params` in {problem.family.source.file}"]
    advice = ", or ".join(remedies)
    message = f"`{problem.id}` has {format_count(available_count, 'different variant')} outside the practice share"
    message += f"{exclusions}, not {requested_count:,}. {advice[0].upper()}{advice[1:]}."
    return QuizgenError(message, problem.location)
