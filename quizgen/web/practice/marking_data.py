"""Serializes the marking rules of numeric parts for answers.js and expression-follow-through.js."""

from collections.abc import Sequence

from quizgen.answers.numeric import Part, Rule
from quizgen.core.number_formatting import format_fraction
from quizgen.problems.checker import Problem
from quizgen.problems.follow_through import serialize_dependencies


def serialize_part(part: Part) -> dict[str, object]:
    """Serialize the marking rules of `part`."""
    rules = [_serialize_rule(rule, part) for rule in part.iter_rules()]
    marking: dict[str, object] = {"kind": part.kind, "probability": part.is_probability, "rules": rules}
    return marking if part.allows_expressions else marking | {"expressions": False}


def serialize_sequence(parts: Sequence[Part], problem: Problem) -> dict[str, dict[str, object]]:
    """Serialize `parts` by name, each with how it depends on those before it, for follow-through."""
    markings = {part.name: serialize_part(part) for part in parts}
    if len(parts) > 1:
        work = problem.family.work
        names = [name for name in markings if name in work.lines]
        for part in parts:
            markings[part.name]["key"] = str(part.key)
        for name, dependency in serialize_dependencies(work, problem.params, names).items():
            markings[name]["dependency"] = dependency
    return markings


def _serialize_rule(rule: Rule, part: Part) -> list[object]:
    """Return `[type, low, high, detail]` without the trailing items that have their default. See `parseRule`."""
    low, high = map(format_fraction, rule.band)
    if rule.is_key_rounding:
        return ["rough", low]
    if rule.mistake:
        return ["mistake", low, high, part.mistakes.index(rule.mistake)]
    rule_type = "right" if rule.verdict == "right" else "working"
    return [rule_type, low, high, True] if rule.band.excludes_high else [rule_type, low, high]
