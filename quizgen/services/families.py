"""List, check and preview the families of the current course and the built-in ones."""

from collections.abc import Mapping
from itertools import islice
from pathlib import Path
from typing import NamedTuple
lazy import tempfile

from quizgen.core.errors import QuizgenError, SourceLocation
from quizgen.core.file_io import write_atomic
from quizgen.problems.checker import Checker
from quizgen.problems.family_loader import (
    collect_family_paths,
    list_family_directories,
    list_family_files,
    open_family,
    read_family,
)
from quizgen.problems.family_validation import Sweep, validate_family, validate_family_uncached
from quizgen.problems.variant_sampler import VariantSampler, build_settings_filter, choose_variant
lazy from quizgen.core.output_kinds import OutputKind, require_replaceable
lazy from quizgen.exams.publish_guard import reject_published_path
lazy from quizgen.problems.lint import lint_family
lazy from quizgen.web.preview import render_preview_page

_VARIANTS_PER_PAGE = 8


class CheckResult(NamedTuple):
    """The variant counts of a family that passed, and the linter's notes about it."""

    name: str
    counts: Sweep
    notes: list[str]
    is_fixed: bool


def list_families() -> dict[str, Sweep]:
    """Return the title and the variant counts of every family, by name."""
    paths = collect_family_paths(list_family_directories(Path()))
    return {name: validate_family(read_family(path)) for name, path in paths.items()}


def expand_family_names(names: list[str]) -> list[str]:
    """Replace each directory in `names` with its family files. Return every family's file if `names` is empty."""
    if not names:
        return list(map(str, collect_family_paths(list_family_directories(Path())).values()))
    return [file for name in names for file in (_expand_directory(Path(name)) if Path(name).is_dir() else [name])]


def _expand_directory(directory: Path) -> list[str]:
    if not (files := list_family_files(directory / "families") or list_family_files(directory)):
        raise QuizgenError("This directory contains no family files.", SourceLocation(str(directory)))
    return [str(path.absolute() if path.parent == Path() else path) for path in files.values()]


def check_family(name_or_path: str) -> CheckResult:
    """Check every variant of a family, without the cache. Raise QuizgenError if one fails."""
    file = open_family(name_or_path)
    counts, problems = validate_family_uncached(checker := file.get_checker())
    notes = [f"{location}: note: {note}" for location, note in lint_family(checker.family, problems)]
    notes += [
        f"{location}: note: `{name}` is unverified, so its key rests on its author alone."
        for name, location in checker.family.work.unverified.items()
    ]
    return CheckResult(file.name, counts, notes, checker.family.is_fixed)


def write_preview_page(checker: Checker, settings: Mapping[str, str], seed: str, path: Path | None) -> Path:
    """Write an HTML page of variants that match `settings` to `path`, or to a temporary file, and return its path."""
    fallback = choose_variant(checker, settings, seed)  # This explains the error if no variant matches.
    if path:
        if path.suffix.lower() not in (".html", ".htm"):
            raise QuizgenError("The page needs a name that ends in .html.", SourceLocation(str(path)))
        reject_published_path(path, Path(checker.family.source.file))
        require_replaceable(path, OutputKind.PREVIEW_PAGE)
    sampler = VariantSampler(checker, "any", build_settings_filter(checker, settings))
    problems = list(islice(sampler.iterate_distinct(seed), _VARIANTS_PER_PAGE)) or [fallback]
    path = path or Path(tempfile.mkdtemp(prefix="quizgen-")) / f"{checker.family.name}.html"
    write_atomic(path, render_preview_page(checker, problems).encode())
    return path
