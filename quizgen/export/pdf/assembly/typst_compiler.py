"""Compiles blocks of Typst source, with fonts that cover every character."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

import typst

from quizgen.core.errors import QuizgenError, SourceLocation
from quizgen.export.pdf.assembly.pagination import PageFormat
from quizgen.export.pdf.typst_syntax import quote_typst_string
from quizgen.math.roles import COLOURED_ROLES

_NON_ASCII = re.compile(r"[^\x00-\x7f]+")


class UnprintableError(QuizgenError):
    """No available font has glyphs for all of `text`."""

    def __init__(self, text: str) -> None:
        code_points = ", ".join(f"U+{ord(character):04X}" for character in text[:4])
        advice = "Install one that can, or pass its directory to `--fonts`."
        super().__init__(f"No installed font can print `{text}` ({code_points}). {advice}")
        self.text = text


class TypstCompiler:
    """Runs Typst with its embedded fonts, then for missing glyphs with `font_directories`, then system fonts."""

    def __init__(self, font_directories: Sequence[Path] = ()) -> None:
        for directory in font_directories:
            if not directory.is_dir():
                raise QuizgenError("The font directory does not exist.", SourceLocation(str(directory)))
        self._directories = tuple(font_directories)

    def find_unprintable(self, texts: Iterable[str]) -> list[str]:
        """Return those of `texts` that contain a character that no font has."""
        return list(self._bisect_unprintable(sorted({text for text in texts if not text.isascii()})))

    def compile_blocks(
        self,
        sources: Iterable[str],
        files: Mapping[str, bytes],
        page_format: PageFormat,
        page_height: float = 0,
        *,
        is_tagged: bool = True,
    ) -> bytes:
        """Return a PDF with a page of automatic height for each of `sources`, or with pages of `page_height`.

        `files` holds the images that `sources` read, by name.
        An extra first page holds the level-1 heading that PDF/UA requires before any other heading.
        """
        height = f"{page_height}pt" if page_height else "auto"
        preamble = f"#set page(width:{page_format.text_width}pt,height:{height},margin:0pt)\n"
        preamble += (
            f"#set text({page_format.font_size}pt,lang:{quote_typst_string(page_format.language.split('-')[0])})\n"
        )
        source = _load_style() + preamble + "= -\n" + "".join(f"#page({{{block}}})\n" for block in sources)
        try:
            return self._compile_with_fallback(source, files, is_tagged)
        except typst.TypstError as error:
            if unprintable_texts := self.find_unprintable(_NON_ASCII.findall(source)):
                raise UnprintableError(unprintable_texts[0]) from None
            raise QuizgenError(f"Typst cannot compile the document: {error.message}.") from error

    def _compile_with_fallback(self, source: str, files: Mapping[str, bytes], is_tagged: bool) -> bytes:
        # Without `fallback:false`, Typst would print Arabic in its monospaced font instead of trying other fonts.
        with suppress(typst.TypstError):
            return _compile_source(
                "#set text(fallback:false)\n" + source, files, is_tagged, _load_fonts((), include_system=False)
            )
        if self._directories:
            with suppress(typst.TypstError):
                return _compile_source(source, files, is_tagged, _load_fonts(self._directories, include_system=False))
        return _compile_source(source, files, is_tagged, _load_fonts(self._directories, include_system=True))

    def _bisect_unprintable(self, texts: list[str]) -> Iterator[str]:
        try:
            if texts:
                self._compile_with_fallback(
                    "".join(f"#par({quote_typst_string(text)})" for text in texts), {}, is_tagged=False
                )
        except typst.TypstError:
            halves = texts[: len(texts) // 2], texts[len(texts) // 2 :]
            yield from texts if len(texts) == 1 else chain.from_iterable(map(self._bisect_unprintable, halves))


@cache
def _load_style() -> str:
    roles = [f'#let {name}role=text.with(fill:rgb("{role.light}"))\n' for name, role in COLOURED_ROLES.items()]
    return "".join(roles) + (Path(__file__).parent.parent / "style.typ").read_text(encoding="utf-8")


@cache
def _load_fonts(directories: tuple[Path, ...], *, include_system: bool) -> typst.Fonts:
    return typst.Fonts(include_system_fonts=include_system, font_paths=list(directories))


def _compile_source(source: str, files: Mapping[str, bytes], is_tagged: bool, fonts: typst.Fonts) -> bytes:
    preamble = '#set document(title:"-",date:datetime(year:2000,month:1,day:1))\n'  # The standards require both.
    preamble += '#set text(font:("Libertinus Serif","New Computer Modern Math"))\n'
    data = (preamble + source).encode(errors="replace")
    with TemporaryDirectory() as root:
        for name, content in files.items():
            Path(root, name).write_bytes(content)
        main_path = Path(root, "main.typ")
        main_path.write_bytes(data)
        # Either standard makes Typst report a missing glyph, which it otherwise ignores.
        return typst.compile(
            main_path, font_paths=fonts, pdf_standards="ua-1" if is_tagged else "a-2b", pdf_tags=is_tagged
        )
