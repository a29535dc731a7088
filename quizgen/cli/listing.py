"""List the built-in families and this course's own, with the number of usable variants of each."""

import argparse
import json

from quizgen.services.families import list_families


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the arguments of `quizgen list`."""
    parser.add_argument("--json", action="store_true", help="print a list of objects with name, title and variants")


def run_command(arguments: argparse.Namespace) -> None:
    """Print the families as a table or as JSON."""
    families = list_families()
    if arguments.json:
        rows = [{"name": name, "title": family.title, "variants": family.usable} for name, family in families.items()]
        print(json.dumps(rows))
        return
    width = max(map(len, families))
    print(f"{'Family':{width}}  {'Variants':>12}  Title")
    for name, family in families.items():
        count = f"{family.usable:,}" if family.complete else f"about {family.usable:,}"
        print(f"{name:{width}}  {count:>12}  {family.title}")
