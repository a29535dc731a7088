"""The public interface of templates: text that is compiled once and rendered for any variant."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Literal, NamedTuple

from quizgen.core.errors import QuizgenError, SourceLocation, SourceText
from quizgen.document.markdown_parser import build_tree
from quizgen.document.nodes import Nodes
from quizgen.document.placeholders import strip_placeholders
from quizgen.language.values import Environment
from quizgen.templates.interpolation import BlankSpec
from quizgen.templates.memoization import memoize_by_values
from quizgen.templates.resolved_template import make_resolver
from quizgen.templates.scanner import Token, scan_tokens
from quizgen.templates.template_compiler import NameScope, TemplateCompiler, collect_dependencies, sample_branches

type TextSegment = str | Nodes
"""The author's Markdown, or rendered nodes that must not be parsed as Markdown."""


class FilledTemplate(NamedTuple):
    """The text of one variant: Markdown `texts`, with one of `substitutions` between each two of them."""

    texts: tuple[str, ...]
    substitutions: list[Nodes]
    location: SourceLocation

    def build_tree(self) -> Nodes:
        """Parse the Markdown, and return the document tree."""
        try:
            return build_tree(self.texts, self.substitutions)
        except QuizgenError as error:
            error.location = error.location or self.location
            raise

    def list_segments(self) -> list[TextSegment]:
        """Return the non-empty texts and the substitutions in reading order."""
        segments: list[TextSegment] = [self.texts[0]]
        for pair in zip(self.substitutions, self.texts[1:], strict=True):
            segments += pair
        return [segment for segment in segments if segment != ""]


class TextTemplate:
    """A compiled text with interpolations and formulas.

    Only a `question` may have blanks. A `lesson` keeps its comments and `[[brackets]]`. A `hint` is not Markdown.
    `assets` has the content of each image file that a `question` or a `solution` references, by name.
    """

    def __init__(
        self,
        source: SourceText,
        name_scope: NameScope,
        kind: Literal["question", "solution", "lesson", "hint"],
        assets: Mapping[str, bytes] | None = None,
    ) -> None:
        self.source = source
        self._kind = kind
        self._location = SourceLocation(source.file, source.line)
        compiler = TemplateCompiler(source, name_scope, assets or {})
        items = compiler.compile_tokens(list(self._scan_tokens()))
        self.blanks = compiler.blanks
        self.referenced_names = compiler.referenced_names
        self._resolve = make_resolver(items)
        self._render_hint = memoize_by_values(self._render_without_markdown, collect_dependencies(items))
        self.prepare_hint = memoize_by_values(self._prepare_hint, collect_dependencies(items))
        if self.blanks and kind != "question":
            raise QuizgenError("A blank belongs in the question.", self.blanks[0].location)
        if kind in ("question", "solution"):
            for texts in sample_branches(items):
                FilledTemplate(texts, [("",)] * (len(texts) - 1), self._location).build_tree()

    def validate_values(self, values: Environment) -> None:
        """Evaluate every interpolation that `values` reach, without rendering. Raise QuizgenError if one fails."""
        for interpolation in self._resolve(values).interpolations:
            interpolation.evaluate(values)

    def format_wording(self, values: Environment) -> str:
        """Return a text that is equal for variants that read the same, with the options of its blanks."""
        return self._resolve(values).format_wording(values)

    def list_blanks(self, values: Environment) -> list[BlankSpec]:
        """Return the blanks that `values` reach."""
        return self._resolve(values).blanks

    def fill_values(self, values: Environment) -> FilledTemplate:
        """Return the text for `values`, with its Markdown not yet parsed."""
        return FilledTemplate(*self._resolve(values).render_items(values), self._location)

    def render_nodes(self, values: Environment) -> Nodes:
        """Return the document tree for `values`."""
        return self._render_hint(values) if self._kind == "hint" else self.fill_values(values).build_tree()

    def _prepare_hint(self, values: Environment) -> Callable[[], Nodes]:
        """Validate a hint now, and return a function that renders it on demand."""
        self.validate_values(values)
        return partial(self._render_hint, values)

    def _render_without_markdown(self, values: Environment) -> Nodes:
        segments = self.fill_values(values).list_segments()
        return tuple(node for segment in segments for node in ([segment] if isinstance(segment, str) else segment))

    def _scan_tokens(self) -> Iterator[Token]:
        is_family_text = self._kind in ("question", "solution")
        for token in scan_tokens(self.source, markdown=self._kind != "hint", images=is_family_text):
            if not is_family_text and token.kind in ("blank", "unclosed_blank", "comment"):
                yield token._replace(kind="text", text=f"[[{token.text}]]" if token.kind == "blank" else token.text)
            elif token.kind == "text" and self._kind != "lesson":  # A lesson's placeholders stand for its blocks.
                yield token._replace(text=strip_placeholders(token.text))
            elif token.kind != "comment":  # An author's comment may contain the answer.
                yield token
