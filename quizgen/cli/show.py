"""Show one checked variant of a family with its keys and solution, or a page of several."""

import argparse
from collections.abc import Iterator
from pathlib import Path
from typing import Any
lazy import json
lazy import webbrowser

from quizgen.answers.base import BasePart
from quizgen.answers.numeric import Part
from quizgen.answers.written import WrittenPart
from quizgen.cli.output import convert_to_json
from quizgen.core.errors import UsageError
from quizgen.core.number_formatting import format_fraction
from quizgen.document.nodes import render_plain_text
from quizgen.problems.checker import Problem
from quizgen.problems.family_loader import open_family
from quizgen.problems.part_summary import format_question, get_plain_keys, summarize_parts
from quizgen.problems.variant_sampler import choose_variant
lazy from quizgen.services.families import write_preview_page


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the arguments of `quizgen show`."""
    parser.add_argument("family", metavar="FAMILY", help="a family's name or file")
    parser.add_argument("--set", metavar="NAME=VALUE", action="append", default=[], help="fix one parameter")
    parser.add_argument("--seed", metavar="TEXT", default="", help="any text; another seed gives another variant")
    formats = parser.add_mutually_exclusive_group()
    formats.add_argument("--question", action="store_true", help="print the question alone")
    formats.add_argument("--json", action="store_true", help="print params, question, keys, parts and solution as JSON")
    formats.add_argument(
        "--page",
        metavar="FILE",
        nargs="?",
        const="",
        help="open a page of variants, each beside a reading of its model; with FILE, write the page there instead",
    )


def run_command(arguments: argparse.Namespace) -> None:
    """Print one variant, or write a page of several."""
    settings, checker = _parse_settings(arguments.set), open_family(arguments.family).get_checker()
    if arguments.page is not None:
        path = write_preview_page(checker, settings, arguments.seed, Path(arguments.page) if arguments.page else None)
        print(f"Wrote {path}")
        if not arguments.page:
            webbrowser.open(path.as_uri())
        return
    problem = choose_variant(checker, settings, arguments.seed)
    if arguments.json:
        print(json.dumps(_serialize_problem(problem)))
    else:
        print(format_question(problem) if arguments.question else _format_problem(problem))


def _parse_settings(assignments: list[str]) -> dict[str, str]:
    settings = {}
    for assignment in assignments:
        name, _, value = map(str.strip, assignment.partition("="))
        if not (name and value) or name in settings:
            raise UsageError(f"--set needs NAME=VALUE, once for each name, not `{assignment}`.")
        settings[name] = value
    return settings


def _serialize_problem(problem: Problem) -> dict[str, object]:
    return {
        "params": {name: convert_to_json(value) for name, value in problem.params.items()},
        "question": format_question(problem),
        "keys": {name: convert_to_json(key) for name, key in get_plain_keys(problem).items()},
        "parts": [
            dict(zip(part._fields, map(convert_to_json, part), strict=True)) for part in summarize_parts(problem)
        ],
        "solution": render_plain_text(problem.solution),
    }


def _format_problem(problem: Problem) -> str:
    family = problem.family
    partition = "practice" if family.is_practice(problem.params) else "papers"
    variant = f"{family.parameters.format_assignments(problem.params)} (for {partition})"
    lines = [f"# {family.title}", "A fixed question" if family.is_fixed else variant, ""]
    lines += [format_question(problem), "", "## Keys", ""]
    lines += [line for part in problem.parts for line in _format_key(part)]
    return "\n".join([*lines, "", "## Solution", "", render_plain_text(problem.solution)])


def _format_key(part: BasePart[Any]) -> Iterator[str]:
    name = f"({part.label}) {part.name}" if part.label else part.name
    if isinstance(part, WrittenPart):
        yield f"{name} is marked by hand"
        yield from (f"  {format_fraction(share)}: {render_plain_text(render())}" for share, render in part.rubric)
        return
    key_text = f"{name} = {part.format_display(part.key)}".replace("= ≈", "≈")
    low, high = part.format_accepted_range() if isinstance(part, Part) else ("", "")
    yield key_text + (f", accepting {low} to {high}" if low != high else "")
    if part.is_unverified:
        yield "  unverified: this key rests on its author alone"
    if isinstance(part, Part) and (rough_range := part.format_rough_range()):
        yield f"  rough from {rough_range[0]} to {rough_range[1]}, which rounded working can give"
    for value, reason in part.alternatives:
        yield f"  also {part.format_display(value)}: {render_plain_text(reason())}"
    for _, value, hint in part.mistakes:
        yield f"  if {part.format_display(value)}: {render_plain_text(hint())}"
