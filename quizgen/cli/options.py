"""Options that several commands share."""

import argparse
from pathlib import Path


def add_font_option(parser: argparse.ArgumentParser) -> None:
    """Declare `--fonts`."""
    parser.add_argument(
        "--fonts", metavar="DIR", type=Path, action="append", default=[], help="more fonts, for names in other scripts"
    )


def add_table_options(parser: argparse._ActionsContainer) -> None:
    """Declare `--sheet` and `--encoding`, which control how a table is read."""
    parser.add_argument(
        "--sheet", metavar="NAME", action="append", default=[], help="read only this sheet; may be repeated"
    )
    parser.add_argument("--encoding", metavar="NAME", help="for text that is not Unicode or Western, such as cp1250")
