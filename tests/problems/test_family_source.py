"""The loader collects the images that a family references, and the content key covers them."""

import pytest

from quizgen.core.errors import QuizgenError
from quizgen.problems import family_source
from quizgen.problems.family_loader import read_family


@pytest.fixture
def read_content(tmp_path):
    for name in ("a.png", "b c.svg"):
        (tmp_path / name).write_bytes(b"12345")

    def read(markdown):
        (tmp_path / "family.md").write_text(f"# Title\n\n{markdown}\n", encoding="utf-8")
        return read_family(tmp_path / "family.md").content

    return read


def test_referenced_images_are_collected_once_in_name_order(read_content):
    content = read_content('![B](<b c.svg>) ![A](a.png "Title") ![B again](b%20c.svg)')
    assert content.assets == (("a.png", b"12345"), ("b c.svg", b"12345"))


@pytest.mark.parametrize(
    "markdown",
    ["Text.", "`![A](x.png)`", "```\n![A](x.png)\n```", "<!--\n![A](x.png) -->", r"\![A](x.png)", r"\(n![a](b)\)"],
)
def test_content_key_is_the_text_if_no_image_is_referenced(read_content, markdown):
    content = read_content(markdown)
    assert (content.assets, content.content_key) == ((), content.text)


def test_content_changes_with_an_image(read_content, tmp_path):
    before = read_content("![A](a.png)")
    (tmp_path / "a.png").write_bytes(b"54321")
    after = read_content("![A](a.png)")
    assert before.text == after.text
    assert before != after
    assert before.content_key != after.content_key


@pytest.mark.parametrize("name", ["missing.png", "../a.png", "images/a.png"])
def test_invalid_reference_names_its_line(read_content, name):
    with pytest.raises(QuizgenError, match=rf"family\.md:3: The image `{name}`"):
        read_content(f"![A]({name})")


def test_size_limit_applies_to_the_total(read_content, monkeypatch):
    monkeypatch.setattr(family_source, "MAX_ASSET_BYTES", 10)
    assert len(read_content("![A](a.png) ![B](<b c.svg>)").assets) == 2
    monkeypatch.setattr(family_source, "MAX_ASSET_BYTES", 9)
    with pytest.raises(QuizgenError, match="limit of 9 bytes"):
        read_content("![A](a.png) ![B](<b c.svg>)")
