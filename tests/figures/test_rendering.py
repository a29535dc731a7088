"""Every figure, with awkward inputs too, in a browser, in a PDF and standing alone."""

import io
from xml.etree import ElementTree

import pypdf
import pytest
import typst

from quizgen.figures import apply_colours
from quizgen.templates.display_registry import FIGURE_SIGNATURES
from tests.figures.svg_helpers import CALLS, render_figure

FIND_LAYOUT_ERRORS = """(svg) => {
  const frame = svg.getBoundingClientRect();
  const texts = [...svg.querySelectorAll("text")].map((text) => [text.textContent, text.getBoundingClientRect()]);
  const shared = (a, b, from, to) => Math.min(a[to], b[to]) - Math.max(a[from], b[from]);
  // A line's box is taller than its letters.
  const meet = (a, b) => shared(a, b, "left", "right") > 3 && shared(a, b, "top", "bottom") > 3;
  const clipped = (box) =>
    box.left < frame.left - 1 || box.right > frame.right + 1 ||
    box.top < frame.top - 2 || box.bottom > frame.bottom + 2;
  return texts.flatMap(([words, box], n) => [
    ...(clipped(box) ? [`clipped: ${words}`] : []),
    ...texts.slice(0, n).filter(([, other]) => meet(box, other)).map(([other]) => `${words} meets ${other}`),
  ]);
}"""


def test_sample_calls_cover_every_figure():
    assert {call.partition("(")[0] for call in CALLS} == {
        signature.partition("(")[0] for signature in FIGURE_SIGNATURES
    }


@pytest.mark.parametrize("font", ["Arial, Liberation Sans", "Noto Sans, sans-serif", "serif"])
def test_labels_are_not_clipped_or_overlapping(chromium, font):
    page = chromium.new_page(viewport={"width": 336, "height": 800})
    figures = "".join(apply_colours(render_figure(call), themed=True) for call in CALLS)
    page.set_content(f'<body style="font-family: {font}">{figures}')
    errors = {
        call: svg.evaluate(FIND_LAYOUT_ERRORS) for call, svg in zip(CALLS, page.locator("svg").all(), strict=True)
    }
    page.close()
    assert {call: call_errors for call, call_errors in errors.items() if call_errors} == {}


@pytest.mark.parametrize("call", CALLS)
def test_apply_colours_gives_themed_or_standalone_svg(call):
    themed, standalone = (
        apply_colours(render_figure(call), themed=True),
        apply_colours(render_figure(call), themed=False),
    )
    assert ElementTree.fromstring(standalone).tag == "{http://www.w3.org/2000/svg}svg"
    assert not any(word in standalone for word in ("var(", "currentColor", '"@'))
    assert not any(word in themed for word in ('"#', " id=", '"@'))


@pytest.mark.slow
def test_typst_keeps_the_labels_as_text(tmp_path):
    for number, call in enumerate(CALLS):
        (tmp_path / f"{number}.svg").write_text(apply_colours(render_figure(call), themed=False), encoding="utf-8")
    (tmp_path / "all.typ").write_text("".join(f'#image("{n}.svg")\n' for n in range(len(CALLS))), encoding="utf-8")
    pdf = pypdf.PdfReader(io.BytesIO(typst.compile(str(tmp_path / "all.typ"), ignore_system_fonts=True)))
    text = "".join("".join(page.extract_text() for page in pdf.pages).split())
    for words in ("Condition:10of36", "8/13", "13/16", "Ill:≈9.17%"):
        assert words in text
