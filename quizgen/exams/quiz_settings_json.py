"""Converts the settings of a quiz to the JSON data of `issued.json`, and back."""

import base64
from typing import Any

from quizgen.core.catalogues import Language
from quizgen.core.rational import parse_fraction
from quizgen.problems.family_source import Asset
from quizgen.quiz.markdown_text import MarkdownText
from quizgen.quiz.models import Credit, Heading, ProblemOptions, Section

type Json = dict[str, Any]


def serialize_assets(assets: tuple[Asset, ...]) -> Json:
    """Return the `assets` entry of an object, or no entry if there are none."""
    return {"assets": {name: base64.b64encode(content).decode() for name, content in assets}} if assets else {}


def deserialize_assets(data: Json) -> tuple[Asset, ...]:
    """Invert `serialize_assets`."""
    return tuple(Asset(name, base64.b64decode(text)) for name, text in data.get("assets", {}).items())


def serialize_heading(heading: Heading) -> Json:
    """Convert `heading`, with the text and images of its cover and appendix."""

    def serialize_document(document: MarkdownText | None) -> Json | None:
        return None if document is None else {"text": document.text, **serialize_assets(document.assets)}

    return {
        "title": heading.title,
        "instructions": heading.instructions,
        "plain_instructions": heading.has_plain_instructions,
        "paper_size": heading.paper_size,
        "language": heading.language.code,
        "phrases": heading.language.phrases,
        "cover": serialize_document(heading.cover),
        "appendix": serialize_document(heading.appendix),
    }


def deserialize_heading(data: Json) -> Heading:
    """Invert `serialize_heading`."""

    def deserialize_document(document: Json | None) -> MarkdownText | None:
        return None if document is None else MarkdownText(document["text"], deserialize_assets(document))

    return Heading(
        title=data["title"],
        instructions=data["instructions"],
        has_plain_instructions=data["plain_instructions"],
        paper_size=data["paper_size"],
        language=Language(data["language"], data["phrases"]),
        cover=deserialize_document(data["cover"]),
        appendix=deserialize_document(data["appendix"]),
    )


def serialize_options(options: ProblemOptions) -> Json:
    """Convert the `options` of one problem, with its section."""
    section = options.section
    return {
        "section": {
            "title": section.title,
            "instructions": section.instructions,
            "shuffle": section.is_shuffled,
            "draw": section.draw,
            "choose": section.choose,
        },
        "part_points": [[name, str(points)] for name, points in options.part_points],
        "space": options.space,
        "as_choice": options.is_choice,
        "expressions": options.allows_expressions,
    }


def deserialize_options(data: Json) -> ProblemOptions:
    """Invert `serialize_options`."""
    section = data["section"]
    return ProblemOptions(
        section=Section(
            section["title"], section["instructions"], section["shuffle"], section["draw"], section["choose"]
        ),
        part_points=tuple((name, parse_fraction(points)) for name, points in data["part_points"]),
        space=data["space"],
        is_choice=data["as_choice"],
        allows_expressions=data["expressions"],
    )


def serialize_credit(credit: Credit) -> Json:
    """Convert the share of each verdict."""
    return {verdict: None if share is None else str(share) for verdict, share in credit._asdict().items()}


def deserialize_credit(data: Json) -> Credit:
    """Invert `serialize_credit`."""
    return Credit(**{verdict: None if share is None else parse_fraction(share) for verdict, share in data.items()})
