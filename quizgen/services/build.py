"""Build a course's site strictly: every family that it uses is validated, and a broken link is an error."""

import logging
from pathlib import Path
from typing import NamedTuple

lazy from mkdocs.commands.build import build
lazy from mkdocs.config import load_config
lazy from mkdocs.exceptions import Abort, MkDocsException
lazy from mkdocs.structure.files import get_files

from quizgen.core.errors import QuizgenError, SourceLocation
lazy from quizgen.plugin import QuizgenPlugin
lazy from quizgen.web.prebuild import prepare_build
lazy from quizgen.web.static_assets import write_static_assets
lazy from quizgen.web.zensical import build_pages


class BuildResult(NamedTuple):
    """A built site. `checked_counts` maps each family to the number of its variants that were checked."""

    site_directory: Path
    page_count: int
    checked_counts: dict[str, int]


class _WarningCollector(logging.Handler):
    """Collects the messages that MkDocs logs before it aborts."""

    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.messages: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        message = record.getMessage()
        if not (message.startswith("Error reading page") and message.endswith(":")):  # The actual error follows.
            self.messages.append(message)


def build_site(config_file: str = "mkdocs.yml", builder: str = "mkdocs") -> BuildResult:
    """Build the site of `config_file` with `builder`, which is `mkdocs` or `zensical`."""
    if not Path(config_file).is_file():
        message = "There is no such file. Run this in a course's directory, or start one with `quizgen init DIR`."
        raise QuizgenError(message, SourceLocation(config_file))
    collector, logger = _WarningCollector(), logging.getLogger("mkdocs")
    logger.addHandler(collector)
    try:
        return _run_builder(config_file, builder)
    except MkDocsException as error:
        messages = collector.messages if isinstance(error, Abort) else []
        raise QuizgenError("\n".join(messages) or f"{config_file}: {error}") from None
    finally:
        logger.removeHandler(collector)


def _run_builder(config_file: str, builder: str) -> BuildResult:
    config = load_config(config_file, strict=builder == "mkdocs")
    plugin = next((plugin for plugin in config.plugins.values() if isinstance(plugin, QuizgenPlugin)), None)
    if plugin is None:
        message = "Add `quizgen` to `plugins`, as in `plugins: [search, quizgen]`."
        raise QuizgenError(message, SourceLocation(config_file))
    if builder == "zensical":
        plugin.on_config(config)
        plugin.find_pages(get_files(config), config)
        with prepare_build(plugin.site):
            build_pages(plugin.site, config.config_file_path)
        write_static_assets(plugin.site, Path(config.site_dir))
    else:
        config.plugins.on_startup(command="build", dirty=False)
        try:
            build(config)
        finally:
            config.plugins.on_shutdown()
    return BuildResult(Path(config.site_dir), len(plugin.site.pages), plugin.site.checked_counts)
