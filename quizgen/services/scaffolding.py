"""Create a new course or a new family. No existing file is overwritten."""

import re
from pathlib import Path

from quizgen.core.errors import QuizgenError, SourceLocation, UsageError
from quizgen.core.file_io import create_files
from quizgen.problems.family_loader import list_family_directories, list_family_files, open_family
from quizgen.scaffold.wheel_builder import build_wheel

_SCAFFOLD_DIRECTORY = Path(__file__).parents[1] / "scaffold"
# These are stored without their leading dots, so that they do not affect quizgen's own repository.
_DOTFILES = ("gitattributes", "gitignore", "github")


def init_course(directory: Path) -> None:
    """Write a small working course to `directory`, with a wheel of this version of quizgen for its workflow."""
    template, contents = _SCAFFOLD_DIRECTORY / "course", {}
    for path in sorted(filter(Path.is_file, template.rglob("*"))):
        name = path.relative_to(template).as_posix()
        contents["." + name if name.startswith(_DOTFILES) else name] = path.read_bytes()
    wheel_name, wheel = build_wheel()
    contents |= {f"tools/{wheel_name}": wheel, "requirements.txt": f"./tools/{wheel_name}\n".encode()}
    create_files({directory / name: data for name, data in contents.items()})


def create_family(name: str, original: str | None = None, *, exam_only: bool = False) -> Path:
    """Write the family `name` in the current course, blank or as a copy of `original`, and return its path."""
    name = name.removesuffix(".md")
    if not re.fullmatch(r"\w[\w-]{0,99}", name):
        raise UsageError(f"NAME may contain only letters, digits and hyphens, as in two-cards, not `{name}`.")
    data = open_family(original).source.text.encode() if original else (_SCAFFOLD_DIRECTORY / "blank.md").read_bytes()
    *_, exam_directory, public_directory = list_family_directories(Path())
    if existing := (list_family_files(exam_directory) | list_family_files(public_directory)).get(name):
        raise QuizgenError("This file exists already, so nothing was written.", SourceLocation(str(existing)))
    path = (exam_directory if exam_only else public_directory) / f"{name}.md"
    contents = {path: data}
    if exam_only and not (exam_directory / ".gitignore").exists():
        contents[exam_directory / ".gitignore"] = b"*\n"
    create_files(contents)
    return path
