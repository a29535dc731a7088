"""Assigns variants and paper codes to students. Both are hashes of the seed, so the algorithms must not change."""

from collections import Counter, defaultdict
from collections.abc import Container, Sequence
from dataclasses import dataclass, field, replace
from itertools import count

from quizgen.core.errors import QuizgenError
from quizgen.exams.issue_record import EnrolledStudent, IssueRecord, StoredVariant
from quizgen.exams.issued_options import arrange_problem
from quizgen.exams.roster import normalize_student_id
from quizgen.exams.variant_store import VariantStore
from quizgen.problems.checker import Problem
from quizgen.problems.parameters import compute_stable_hash
from quizgen.problems.variant_sampler import VariantSampler
from quizgen.quiz.quiz_file import QuizProblem

# No two are alike in handwriting. With no vowels, a code is never a word, a date or a number such as 7E3.
_LETTERS = "CDFGHJKMNPRTWXY"
_SYMBOLS = _LETTERS + "34679"
_CHECK_WEIGHTS = (1, 3, 7, 9)
_MAX_SIMILAR_DRAWS = 50


def generate_paper_code(seed: str, student_id: str, attempt: int, used_codes: Container[str]) -> str:
    """Return a code that is not in `used_codes`. Its fifth symbol is a checksum that detects one mistyped symbol."""
    for retry_count in count():
        digest = compute_stable_hash("paper", seed, normalize_student_id(student_id), str(attempt), str(retry_count))
        number, first = divmod(digest, len(_LETTERS))
        indexes = [first, *(number // len(_SYMBOLS) ** power % len(_SYMBOLS) for power in range(3))]
        indexes.append(sum(map(int.__mul__, indexes, _CHECK_WEIGHTS, strict=False)) % len(_SYMBOLS))
        code = "".join(_SYMBOLS[index] for index in indexes)
        if code.casefold() not in used_codes:
            break
    return code


@dataclass
class _Exclusions:
    """The variant codes and wording hashes to skip: `identifiers`, and any with more than `max_uses` uses."""

    identifiers: set[str]
    use_counts: Counter[str] = field(default_factory=Counter)
    max_uses: int = 0

    def __contains__(self, name: object) -> bool:
        return name in self.identifiers or self.use_counts[str(name)] > self.max_uses


class VariantAssigner:
    """Draws the variants of papers.

    A problem that runs out of variants is added to `repeated_ids` if one paper repeats a question, and to `shared_ids`
    if two numbered versions do.
    """

    def __init__(self, record: IssueRecord, problems: Sequence[QuizProblem], variant_store: VariantStore) -> None:
        self._record, self._variant_store = record, variant_store
        keys = {problem.id: (problem.family.name, repr(problem.parameter_filter)) for problem in problems}
        samplers = {keys[problem.id]: problem.make_sampler() for problem in reversed(problems)}
        self._samplers = {problem_id: samplers[key] for problem_id, key in keys.items()}
        self.repeated_ids: dict[str, None] = {}
        self.shared_ids: dict[str, None] = {}
        # For numbered versions: the use count of each variant by family, and the minimum count in each sampler.
        self._use_counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self._min_uses: Counter[VariantSampler] = Counter()
        for _, paper in record.iterate_papers(include_dropped=True) if record.is_numbered else ():
            for item in paper.all_items:
                self._count_use(item.variant)

    def assign_variant(self, enrollment: EnrolledStudent, problem: QuizProblem) -> StoredVariant:
        """Draw a variant of `problem` for the student's latest paper, or raise QuizgenError."""
        *previous_papers, paper = enrollment.papers
        sampler, family = self._samplers[problem.id], problem.family.name
        key = "\x00".join([self._record.seed, enrollment.key, problem.id, str(paper.attempt)])
        if sampler.family.is_fixed:  # Every paper and every attempt has the same question.
            if (fixed := sampler.draw_variant(key)) is None:
                raise problem.make_no_variant_error()
            return self._variant_store.store_problem(arrange_problem(fixed, key, is_choice=problem.options.is_choice))
        previous_variants = [variant for previous in previous_papers for variant in previous.list_variants()]
        previous_identifiers = _collect_identifiers(previous_variants, family)
        excluded = previous_identifiers | _collect_identifiers(paper.list_variants(), family)
        if self._record.is_numbered:
            drawn = self._draw_least_used(sampler, key, excluded, previous_variants)
        else:
            drawn = self._draw_dissimilar(sampler, key, _Exclusions(excluded), previous_variants)
        if drawn is None:
            self.repeated_ids[problem.id] = None
            drawn = sampler.draw_variant(key, previous_identifiers)
        if drawn is None and sampler.draw_variant(key):
            message = (
                f"{enrollment.label} has had every variant of `{problem.id}`, so there is none for a retake. "
                "Allow more values under `set`, or add some to the lists under `params` in "
                f"{problem.family.source.file}."
            )
            raise QuizgenError(message, problem.location)
        if drawn is None:
            raise problem.make_no_variant_error()
        variant = self._variant_store.store_problem(arrange_problem(drawn, key, is_choice=problem.options.is_choice))
        if self._record.is_numbered:
            if self._use_counts[family][variant.wording_hash]:
                self.shared_ids[problem.id] = None
            self._count_use(variant)
        return variant

    def _draw_dissimilar(
        self, sampler: VariantSampler, key: str, exclusions: _Exclusions, previous_variants: list[StoredVariant]
    ) -> Problem | None:
        """Draw a variant, preferring one whose split key differs from those of the student's previous attempts."""
        first = drawn = sampler.draw_variant(key, exclusions)
        same_family = [
            self._variant_store.restore_problem(previous)
            for previous in previous_variants
            if previous.edition.family == sampler.family.name
        ]
        split_keys = {previous.family.compute_split_key(previous.params) for previous in same_family}
        similar_codes: set[str] = set()
        while split_keys and drawn and sampler.family.compute_split_key(drawn.params) in split_keys:
            similar_codes.add(drawn.code)
            others = replace(exclusions, identifiers=exclusions.identifiers | similar_codes)
            drawn = sampler.draw_variant(key, others) if len(similar_codes) < _MAX_SIMILAR_DRAWS else None
        return drawn or first

    def _draw_least_used(
        self, sampler: VariantSampler, key: str, exclusions: set[str], previous_variants: list[StoredVariant]
    ) -> Problem | None:
        """Draw one of the variants that the fewest numbered versions use."""
        use_counts = self._use_counts[sampler.family.name]
        for max_uses in count(self._min_uses[sampler]):
            drawn = self._draw_dissimilar(
                sampler, key, _Exclusions(exclusions, use_counts, max_uses), previous_variants
            )
            if drawn or sampler.draw_variant(key, exclusions) is None:
                break
            if (
                max_uses == self._min_uses[sampler]
                and sampler.draw_variant(key, _Exclusions(set(), use_counts, max_uses)) is None
            ):
                self._min_uses[sampler] += 1
        return drawn

    def _count_use(self, variant: StoredVariant) -> None:
        self._use_counts[variant.edition.family].update([variant.code, variant.wording_hash])


def _collect_identifiers(variants: list[StoredVariant], family: str) -> set[str]:
    """Return the wording hashes of `variants`, and the codes of those in `family`, since a code is local to it."""
    codes = {variant.code for variant in variants if variant.edition.family == family}
    return codes | {variant.wording_hash for variant in variants}
