"""Rejects an output path for an exam if it is inside a directory that a site publishes."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from quizgen.core.errors import QuizgenError, SourceLocation
from quizgen.core.mkdocs_config import iter_config_files, read_published_directories


def reject_published_path(output_path: Path, *input_paths: Path) -> None:
    """Raise QuizgenError if a site above `output_path`, the working directory or an input would publish the output."""
    aliases = _list_aliases(output_path)
    input_aliases = (alias for path in input_paths for alias in _list_aliases(path))
    for config_file in iter_config_files(*aliases, Path.cwd(), *input_aliases):
        for option, directory in read_published_directories(config_file).items():
            if any(_is_inside(alias, target) for target in _iter_link_targets(directory) for alias in aliases):
                message = (
                    f"This lies inside {directory}, the `{option}` of {config_file}, so the site would publish the "
                    "keys. Choose a path outside it, such as `exams/` beside that file."
                )
                raise QuizgenError(message, SourceLocation(str(output_path)))


def _list_aliases(path: Path) -> list[Path]:
    """Return the resolved `path`, and the location of each symbolic link among its components."""
    path = path.absolute()
    return [path.resolve(), *(link.parent.resolve() / link.name for link in (path, *path.parents) if link.is_symlink())]


def _is_inside(path: Path, directory: Path) -> bool:
    """Return whether `path` is in `directory`. `samefile` covers case-insensitive file systems."""
    return path.is_relative_to(directory) or (
        directory.is_dir() and any(parent.is_dir() and parent.samefile(directory) for parent in path.parents)
    )


def _iter_link_targets(directory: Path) -> Iterator[Path]:
    """Yield the resolved `directory` and, recursively, the targets of its symbolic links, which MkDocs follows."""
    pending, visited = [directory.resolve()], set()
    while pending:
        if (directory := pending.pop()) not in visited:
            visited.add(directory)
            yield directory
            with suppress(OSError):
                pending += [path.resolve() for path in directory.rglob("*") if path.is_symlink()]
