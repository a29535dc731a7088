"""Parse YAML into strings that carry their locations. `safe_load` would read `3:1` as 181 and `no` as false."""

import re
from collections.abc import Collection
from typing import Any, NamedTuple

import yaml

from quizgen.core.errors import MAX_DEPTH, LimitError, QuizgenError, SourceLocation, SourceText, format_suggestion


class YamlNode(NamedTuple):
    """A YAML value. A `require_` method raises a QuizgenError that names `subject` if the type differs."""

    value: str | list[YamlNode] | dict[str, YamlNode]
    location: SourceLocation

    def require_text(self, subject: str) -> str:
        """Return the value as a string."""
        if not isinstance(self.value, str):
            raise QuizgenError(
                f"{subject} must be one piece of text. "
                "If it holds `:` or starts with a bracket, put it in single quotes.",
                self.location,
            )
        return self.value

    def require_list(self, subject: str) -> list[YamlNode]:
        """Return the value as a list."""
        if not isinstance(self.value, list):
            raise QuizgenError(f"{subject} must be a list, with `- ` before each item.", self.location)
        return self.value

    def require_mapping(
        self, subject: str, known: Collection[str] | None = None, required: Collection[str] = ()
    ) -> dict[str, YamlNode]:
        """Return the value as a mapping with the `required` keys. Keys must be in `known`, if given, in any case."""
        if not isinstance(self.value, dict):
            raise QuizgenError(f"{subject} must be lines of `name: value`.", self.location)
        options: dict[str, YamlNode] = {}
        for key, node in self.value.items():
            name = key if known is None else key.lower()
            if known is not None and name not in known:
                hint = format_suggestion(key, known) or f" The options are {', '.join(known)}."
                raise QuizgenError(f"Unknown option `{key}`.{hint}", node.location)
            if name in options:
                raise QuizgenError(f"`{name}` is given twice.", node.location)
            options[name] = node
        for name in required:
            if name not in options or options[name].value == "":
                raise QuizgenError(f"{subject} needs `{name}`.", self.location)
        return options


def parse_yaml(source: SourceText) -> YamlNode | None:
    """Return the only document in `source`, or None if it is empty."""
    # Text pasted from a web page or an email has no-break spaces, which YAML does not count as spaces.
    text = re.sub(r"(?m)^[- \xa0]*(\w+:\xa0+)?", lambda match: match[0].replace("\xa0", " "), source.text)
    lines = text.split("\n")

    def locate_mark(mark: Any) -> SourceLocation:
        line = min(mark.line, len(lines) - 1) if mark else 0
        return SourceLocation(source.file, source.line + line, None, lines[line])

    stack: list[tuple[list[YamlNode], SourceLocation]] = [([], SourceLocation(source.file))]
    try:
        for event in yaml.parse(text, yaml.CBaseLoader):
            if isinstance(event, yaml.AliasEvent):
                raise QuizgenError(
                    "YAML aliases are not read. Write the value out, or quote text that starts with `*`.",
                    locate_mark(event.start_mark),
                )
            if isinstance(event, yaml.ScalarEvent):
                stack[-1][0].append(YamlNode(event.value, locate_mark(event.start_mark)))
            elif isinstance(event, yaml.CollectionStartEvent):
                stack.append(([], locate_mark(event.start_mark)))
                if len(stack) - 1 > MAX_DEPTH:
                    raise LimitError(f"This is nested deeper than the limit of {MAX_DEPTH}.", stack[-1][1])
            elif isinstance(event, yaml.CollectionEndEvent):
                nodes, start = stack.pop()
                value = _build_mapping(nodes) if isinstance(event, yaml.MappingEndEvent) else nodes
                stack[-1][0].append(YamlNode(value, start))
    except yaml.YAMLError as error:
        message = f"This is not valid YAML: {getattr(error, 'problem', 'it holds a control character')}."
        advice = " Indent with spaces, and put single quotes around text that holds `: ` or starts with a sign."
        # A missing colon is noticed only on the next line.
        mark = getattr(error, "context_mark" if "expected ':'" in message else "problem_mark", None)
        raise QuizgenError(message + advice, locate_mark(mark)._replace(column=mark.column if mark else None)) from None
    documents = [document for document in stack[0][0] if document.value != ""]
    if len(documents) > 1:
        raise QuizgenError("A second YAML document starts here. Remove the `---` line.", documents[1].location)
    return documents[0] if documents else None


def _build_mapping(nodes: list[YamlNode]) -> dict[str, YamlNode]:
    mapping: dict[str, YamlNode] = {}
    for key, node in zip(nodes[::2], nodes[1::2], strict=True):
        name = key.require_text("A name before `:`")
        if name in mapping:
            raise QuizgenError(f"`{name}` is given twice.", key.location)
        mapping[name] = YamlNode(node.value, key.location)
    return mapping
