"""Image files beside a family: their nodes, and the errors for invalid ones."""

import io

import PIL.Image
import pytest

from quizgen.core.errors import QuizgenError
from quizgen.document.html_renderer import render_embedded_image
from quizgen.document.nodes import Image
from quizgen.problems.family_loader import read_family
from quizgen.problems.family_source import MAX_ASSET_BYTES
from quizgen.problems.variant_sampler import choose_variant


def encode_raster(image_format, size=(30, 20), mode="RGB", **options):
    PIL.Image.new(mode, size).save(buffer := io.BytesIO(), image_format, **options)
    return buffer.getvalue()


def encode_svg(body="", attributes='viewBox="0 0 30 20"', prologue=""):
    namespaces = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
    return f"{prologue}<svg {namespaces} {attributes}>{body}</svg>".encode()


@pytest.fixture
def load_question(tmp_path):
    def load_with_image(name, content, description='A "small" tree'):
        if content is not None:
            (tmp_path / name).write_bytes(content)
        text = f"# Tree\n\nSee ![{description}]({name}) here. `![code](a.png)` [[written(why)]]\n\n## Solution\n\nNone."
        (tmp_path / "tree.md").write_text(text, encoding="utf-8")
        return choose_variant(read_family(tmp_path / "tree.md").get_checker(), {}).question

    return load_with_image


@pytest.mark.parametrize(
    ("name", "content", "media_type"),
    [
        ("a.png", encode_raster("PNG"), "image/png"),
        ("a.JPG", encode_raster("JPEG"), "image/jpeg"),
        ("misnamed.png", encode_raster("JPEG"), "image/jpeg"),
        ("a.gif", encode_raster("GIF"), "image/gif"),
        ("a.svg", encode_svg('<use xlink:href="#a" style="fill: url(#b)"/>'), "image/svg+xml"),
        ("b.svg", encode_svg("", 'width="22.5pt" height="15pt"', '<!DOCTYPE svg PUBLIC "a" "b">'), "image/svg+xml"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_image_is_a_block_with_its_bytes_size_and_description(load_question, name, content, media_type):
    _, image, _ = load_question(name, content)
    assert image == Image(name, content, media_type, 30, 20, 'A "small" tree')
    assert 'alt="A &quot;small&quot; tree"' in render_embedded_image(image)


def test_size_follows_the_orientation_of_a_photograph(load_question):
    exif = PIL.Image.Exif()
    exif[0x0112] = 6
    image = load_question("a.jpg", encode_raster("JPEG", exif=exif))[1]
    assert (image.width, image.height) == (20, 30)


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("absent.png", None, "regular file beside"),
        ("../a.png", None, "regular file beside"),
        ("a.png", bytes(MAX_ASSET_BYTES + 1), "exceed the limit"),
        ("a.png", encode_raster("PNG", (5001, 5000), "1"), "pixels"),
        ("a.png", encode_raster("PNG")[:45], "damaged"),
        ("a.svg", b"<svg", "not valid SVG"),
        ("a.svg", encode_svg(attributes=""), "viewBox"),
        ("a.svg", encode_svg("<script>1</script>"), "<script>"),
        ("a.svg", encode_svg('<g onclick="1"/>'), "script in the attribute"),
        ("a.svg", encode_svg('<image xlink:href="other.png"/>'), "external reference `other.png`"),
        ("a.svg", encode_svg('<g fill="url(other.svg#a)"/>'), "external reference"),
        ("a.svg", encode_svg('<style>@import "other.css";</style>'), "external reference"),
        ("a.svg", encode_svg(prologue='<!DOCTYPE svg [<!ENTITY a "b">]>'), "ENTITY"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_invalid_image_names_the_line_and_cause(load_question, name, content, expected):
    with pytest.raises(QuizgenError, match=expected) as raised:
        load_question(name, content)
    assert raised.value.location.line == 3


@pytest.mark.parametrize("description", ["", " ", "<<n>> coins"])
def test_image_needs_a_plain_description(load_question, description):
    with pytest.raises(QuizgenError, match="needs a description"):
        load_question("a.png", encode_raster("PNG"), description)
