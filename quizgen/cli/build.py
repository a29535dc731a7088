"""Build the site strictly: every family that it uses is checked, and a broken link is an error."""

import argparse
import time

from quizgen.core.message_formatting import format_count
from quizgen.services.build import build_site


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the arguments of `quizgen build`."""
    parser.add_argument("--builder", choices=("mkdocs", "zensical"), default="mkdocs", help="(default: mkdocs)")
    parser.add_argument("-f", "--config-file", metavar="FILE", default="mkdocs.yml", help="(default: mkdocs.yml)")


def run_command(arguments: argparse.Namespace) -> None:
    """Build the site, and print a summary."""
    start_time = time.monotonic()
    directory, page_count, counts = build_site(arguments.config_file, arguments.builder)
    checked = f"{format_count(sum(counts.values()), 'variant')} of {format_count(len(counts), 'family', 'families')}"
    seconds = time.monotonic() - start_time
    print(f"Built {format_count(page_count, 'page')} into {directory}, with {checked} checked, in {seconds:.1f} s.")
