"""Splits a family file into its title, fenced blocks, question and solution."""

import re
from typing import NamedTuple

from quizgen.core.errors import QuizgenError, SourceLocation, SourceText, format_suggestion
from quizgen.document.code_blocks import CodeBlock, find_code_blocks

_BLOCKS = ("params", "model", "work", "examples", "symbols")
_TITLE = re.compile(r" {0,3}# +(\S.*?)( +#+)?")
_SOLUTION = re.compile(r" {0,3}## +solution:?( +#+)?", re.IGNORECASE)
_NO_TITLE = "A family starts with its title, as in `# Which coin was it?`."
_NO_SOLUTION = "A family needs the heading `## Solution` between its question and its worked solution."


class FamilySections(NamedTuple):
    """The sections of a family file. `blocks` are by name, and are absent from `question` and `solution`."""

    title: str
    blocks: dict[str, SourceText]
    question: SourceText
    solution: SourceText
    missing_block_location: SourceLocation

    def require_block(self, name: str) -> SourceText:
        """Return the block `name`. Raise QuizgenError if it is absent, at any code block that may be meant for it."""
        if name not in self.blocks:
            message = f"This family needs a fenced `{name}` block. Its first line is ```{name}."
            raise QuizgenError(message, self.missing_block_location)
        return self.blocks[name]


def parse_sections(source: SourceText) -> FamilySections:
    """Split `source` into sections. Raise QuizgenError if one is missing, repeated or misspelt."""
    lines = source.text.split("\n")
    blocks: dict[str, SourceText] = {}
    code_indexes: set[int] = set()
    code_locations: list[SourceLocation] = []
    for block in find_code_blocks(source, must_close=True):
        name = (block.info or "").lower()
        location = SourceLocation(source.file, source.line + block.start, None, lines[block.start])
        _check_fences(block, location)
        if name in blocks:
            raise QuizgenError(f"A family has one `{name}` block, and this is a second.", location)
        if name in _BLOCKS:
            blocks[name] = block.body
            lines[block.start : block.stop] = [""] * (block.stop - block.start)  # Later lines keep their numbers.
        elif name and (hint := format_suggestion(name, _BLOCKS)):
            raise QuizgenError(f"Unknown block `{name}`.{hint}", location)
        else:
            code_indexes.update(range(block.start, block.stop))
            code_locations.append(location)

    def find_heading(pattern: re.Pattern[str], message: str, approximate_pattern: str) -> int:
        prose = [(index, line) for index, line in enumerate(lines) if index not in code_indexes]
        for index, line in prose:
            if pattern.fullmatch(line):
                return index
        nearest_index = next((index for index, line in prose if re.match(approximate_pattern, line)), 0)
        raise QuizgenError(message, source.locate_line(source.line + nearest_index))

    title_index = find_heading(_TITLE, _NO_TITLE, r"\s*\S")
    solution_index = find_heading(_SOLUTION, _NO_SOLUTION, r"(?i)##|\W*solution")
    if solution_index < title_index:
        raise QuizgenError("The title must come before `## Solution`.", source.locate_line(source.line + title_index))
    location = code_locations[0] if code_locations else SourceLocation(source.file, source.line)
    title, lines[title_index] = _TITLE.sub(r"\1", lines[title_index]), ""
    question = SourceText("\n".join(lines[:solution_index]), source.file, source.line)
    solution = SourceText("\n".join(lines[solution_index + 1 :]), source.file, source.line + solution_index + 1)
    return FamilySections(title, blocks, question, solution, location)


def _check_fences(block: CodeBlock, location: SourceLocation) -> None:
    """Detect a missing fence, which makes a block contain the opening fence of the next one."""
    match = re.search(rf"^```({'|'.join(_BLOCKS)})$", block.body.text, re.MULTILINE)
    if match and re.match("```(?!`)", location.text or ""):
        advice = "End it with ```." if block.info else "Check the fence above it, such as ```model."
        line = block.body.get_line_number(match.start())
        raise QuizgenError(f"This block runs into the `{match[1]}` block on line {line}. {advice}", location)
