"""Keeps a course's published and issued questions disjoint, by recording both in its ledger."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from itertools import chain, islice
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

from quizgen.core.cache import get_or_compute
from quizgen.core.errors import QuizgenError, SourceLocation
from quizgen.core.file_io import read_bytes
from quizgen.exams.issued_exams import (
    IssuedExam,
    IssuedQuestion,
    find_records,
    fingerprint_question,
    read_exam,
)
from quizgen.problems.family_loader import FamilyFile
from quizgen.problems.fingerprints import FingerprintIndex, fingerprint_problem
from quizgen.problems.ledger import LEDGER_FILE, Ledger, read_built_in_publications, read_ledger, update_ledger
from quizgen.problems.variant_sampler import VariantSampler
from quizgen.quiz.quiz_file import QuizProblem
lazy from quizgen.exams.issue_record_json import MAX_RECORD_BYTES

# Fewer new questions of one family than this are reserved together with decoys, so the ledger does not single them out.
MIN_RESERVED_VARIANTS = 64


class _LocalExam(NamedTuple):
    """An exam whose record is in the course. `missing` are its fingerprints that the ledger does not list."""

    exam_id: str
    missing: set[str]


class Reservations:
    """One command's view of a course: its ledger, the records that lie in it, and what its sources publish.

    `publications` is filled by the caller. A command that `is_issuing` publishes nothing, so it may ignore a damaged
    record, and need not compare the records of listed exams with the ledger.
    """

    def __init__(self, course_directory: Path, *, is_course: bool = True, is_issuing: bool = False) -> None:
        self.course_directory = course_directory
        self.ledger = read_ledger(course_directory)
        self.publications: set[str] = set()
        self.has_changed_ledger = False
        self._is_issuing = is_issuing
        self._local_exams: dict[Path, _LocalExam] = {}
        for path in find_records(course_directory) if is_course else ():
            try:
                self._local_exams[path] = self._load_local_exam(path)
            except QuizgenError:
                if not is_issuing:
                    raise

    @cached_property
    def reserved(self) -> FingerprintIndex:
        """The fingerprints that the site must not publish."""
        unlisted = (exam.missing for exam in self._local_exams.values())
        return FingerprintIndex(chain(self.ledger.get_values("reserved"), *unlisted))

    @cached_property
    def published(self) -> FingerprintIndex:
        """The fingerprints that no exam may issue. Read it only once `publications` is complete."""
        return FingerprintIndex(self.ledger.get_values("published") | self.publications, read_built_in_publications())

    def describe_release(self, fingerprint: str) -> str:
        """Return the commands that release a reserved `fingerprint`."""
        exam_ids = self.ledger.find_owners("reserved", fingerprint)
        exam_ids += [exam.exam_id for exam in self._local_exams.values() if fingerprint in exam.missing]
        paths = {exam.exam_id: path for path, exam in self._local_exams.items()}
        targets = [paths.get(exam_id, exam_id) for exam_id in dict.fromkeys(exam_ids)]
        return " and ".join(f"`quizgen release {target}`" for target in targets)

    def save_publications(self) -> None:
        """Record `publications`, and reserve the questions of local records that the ledger does not list."""
        self._save_entries(self._plan_publications(self._plan_local_exams(self.ledger)).entries - self.ledger.entries)

    @contextmanager
    def reserve_exam(
        self, exam: IssuedExam, new_questions: Collection[IssuedQuestion], problems: Sequence[QuizProblem] = ()
    ) -> Iterator[Iterator[IssuedQuestion]]:
        """Reserve `exam` before the block writes it, and undo that if the block fails with a `QuizgenError`.

        `new_questions` are reserved even if the exam has been released. Yields a lazy iterator of the newly reserved
        questions that are already published, which only a correction or a record older than the ledger can hold.
        """
        exam_id = exam.resolve_id(self.ledger)
        questions = _find_unlisted(self.ledger, exam_id, exam.questions, new_questions)
        with_exam = self._plan_reservation(self.ledger, exam_id, exam.seed, questions, problems)
        planned = self._plan_publications(self._plan_local_exams(with_exam))
        self._save_entries(planned.entries - self.ledger.entries)
        try:
            yield (question for question in questions if self.published.find_match(fingerprint_question(question)))
        except QuizgenError:
            added = with_exam.entries - self.ledger.entries
            update_ledger(self.course_directory, lambda ledger: Ledger(ledger.entries - added))
            raise

    def _load_local_exam(self, path: Path) -> _LocalExam:
        data = read_bytes(path, MAX_RECORD_BYTES)

        def load_cached(name: str, extract: Callable[[IssuedExam], Iterable[str]]) -> list[str]:
            return get_or_compute([name, data], lambda: " ".join(extract(read_exam(path))).encode()).decode().split()

        exam_id = IssuedExam("", load_cached("exam ids", attrgetter("candidate_ids")), []).resolve_id(self.ledger)
        if self._is_issuing and exam_id in self.ledger.exam_ids:
            return _LocalExam(exam_id, set())
        fingerprints = load_cached("exam", lambda exam: chain.from_iterable(map(fingerprint_question, exam.questions)))
        listed = self.ledger.get_values("reserved", exam_id) | self.ledger.get_values("released", exam_id)
        return _LocalExam(exam_id, set(fingerprints) - listed)

    def _plan_publications(self, ledger: Ledger) -> Ledger:
        if self.publications <= read_built_in_publications():  # quizgen's own site
            return ledger
        # A lesson that answers a reserved question fails the build, so it is not published.
        return ledger.add_values(
            "published", "site", [new for new in self.publications if not self.reserved.find_match([new])]
        )

    def _plan_local_exams(self, ledger: Ledger) -> Ledger:
        for path in (path for path, local in self._local_exams.items() if local.missing):
            exam = read_exam(path)
            exam_id = exam.resolve_id(ledger)
            ledger = self._plan_reservation(ledger, exam_id, exam.seed, _find_unlisted(ledger, exam_id, exam.questions))
        return ledger

    def _plan_reservation(
        self,
        ledger: Ledger,
        exam_id: str,
        seed: str,
        questions: Iterable[IssuedQuestion],
        problems: Sequence[QuizProblem] = (),
    ) -> Ledger:
        by_family: dict[FamilyFile, set[frozenset[str]]] = {}
        for question in questions:
            by_family.setdefault(question.family, set()).add(frozenset(fingerprint_question(question)))
        listed, fingerprints = ledger.get_values("reserved", exam_id), set[str]()
        for family, variants in by_family.items():
            if len(variants) < MIN_RESERVED_VARIANTS:
                parameter_filters = [problem.parameter_filter for problem in problems if problem.family == family] or [
                    {}
                ]
                for parameter_filter in parameter_filters:
                    variants.update(self._draw_decoys(family, parameter_filter, seed, listed))
            fingerprints.update(*variants)
        return ledger.add_values("reserved", exam_id, fingerprints)

    def _draw_decoys(
        self, family: FamilyFile, parameter_filter: Mapping[str, list[str]], seed: str, listed: set[str]
    ) -> list[frozenset[str]]:
        """Unissued variants, drawn like issued ones. A small remainder is included, so that no later batch is small."""
        sampler = VariantSampler(family.get_checker(), "papers", parameter_filter or None, self.published)
        limit = 2 * MIN_RESERVED_VARIANTS
        sampler = VariantSampler(family.get_checker(), "papers", parameter_filter or None, self.published)
        limit = 2 * MIN_RESERVED_VARIANTS
        variants = (
            frozenset(fingerprint_problem(problem)) for problem in sampler.iterate_distinct(f"{seed}\x00decoys")
        )
        decoys = list(islice((variant for variant in variants if not variant <= listed), limit))
        return decoys if len(decoys) < limit else decoys[:MIN_RESERVED_VARIANTS]

    def _save_entries(self, entries: frozenset[str]) -> None:
        def merge_entries(current: Ledger) -> Ledger:
            ours, theirs = Ledger(entries), Ledger(current.entries - self.ledger.entries)
            for our_kind, their_kind in (("reserved", "published"), ("published", "reserved")):
                if FingerprintIndex(theirs.get_values(their_kind)).find_match(ours.get_values(our_kind)):
                    message = f"Another quizgen process has {their_kind} some of the same questions. Run this again."
                    raise QuizgenError(message, SourceLocation(str(self.course_directory / LEDGER_FILE)))
            return Ledger(current.entries | entries)

        if entries:
            update_ledger(self.course_directory, merge_entries)
            self.has_changed_ledger = True


def _find_unlisted(
    ledger: Ledger, exam_id: str, questions: Iterable[IssuedQuestion], new_questions: Collection[IssuedQuestion] = ()
) -> list[IssuedQuestion]:
    """The `questions` that the exam has neither reserved nor released. A release does not cover `new_questions`."""
    reserved = ledger.get_values("reserved", exam_id)
    listed = reserved | ledger.get_values("released", exam_id)
    return [
        question
        for question in dict.fromkeys(questions)
        if not (reserved if question in new_questions else listed).issuperset(fingerprint_question(question))
    ]
