"""Locates the MkDocs configuration file of a course, and reads the directories that the site publishes."""

import os
from collections.abc import Iterator
from pathlib import Path

lazy import yaml

from quizgen.core.errors import QuizgenError, SourceLocation
from quizgen.core.file_io import read_source

CONFIG_FILE_NAMES = ("mkdocs.yml", "mkdocs.yaml")

_DEFAULT_DIRECTORIES = {"docs_dir": "docs", "site_dir": "site"}
_MAX_INHERITANCE_DEPTH = 10


def iter_config_files(*paths: Path) -> Iterator[Path]:
    """Yield the configuration files in or above each of the absolute `paths`, nearest first."""
    directories = dict.fromkeys(directory for path in paths for directory in (path, *path.parents))
    return filter(Path.is_file, (directory / name for directory in directories for name in CONFIG_FILE_NAMES))


def find_config_file(*paths: Path) -> Path | None:
    """Return the nearest configuration file in or above the first of `paths` that has one."""
    return next(iter_config_files(*map(Path.resolve, paths)), None)


def read_published_directories(config_file: Path) -> dict[str, Path]:
    """Return the `docs_dir` and the `site_dir` of `config_file`, keyed by option name."""
    options = _DEFAULT_DIRECTORIES | _read_options(config_file, _MAX_INHERITANCE_DEPTH)
    return {option: config_file.parent / options[option] for option in _DEFAULT_DIRECTORIES}


def _read_options(config_file: Path, max_depth: int) -> dict[str, str]:
    """Read the directory options from the YAML node tree, since MkDocs's own loader executes `!!python` tags."""
    try:
        root = yaml.compose(read_source(config_file).text, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        message = "This is not valid YAML, so the directories that the site publishes are unknown. Correct it first."
        raise QuizgenError(message, SourceLocation(str(config_file), mark.line + 1 if mark else None)) from None
    options = {}
    for key, node in root.value if isinstance(root, yaml.MappingNode) else ():
        if key.value not in ("INHERIT", *_DEFAULT_DIRECTORIES):
            continue
        texts = [item.value for item in node.value] if isinstance(node, yaml.SequenceNode) else [node.value]
        texts = [text for text in texts if isinstance(text, str)]
        if node.tag == "!ENV":  # Variable names, of which the last is a default value if there are several.
            names, default = (texts[:-1], texts[-1:]) if len(texts) > 1 else (texts, [])
            texts = [os.environ[name] for name in names if name in os.environ] + default
        if texts and texts[0]:
            options[key.value] = texts[0]
    if "INHERIT" in options and max_depth:
        return _read_options(config_file.parent / options["INHERIT"], max_depth - 1) | options
    return options
