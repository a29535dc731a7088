import pytest


@pytest.fixture
def bent_coin(data, tmp_path):
    """Return a function that writes the sample family with each (old, new) replacement, and returns its path."""

    def write_family(*changes):
        text = (data / "families" / "bent-coin.md").read_text(encoding="utf-8")
        for old, new in changes:
            assert old in text
            text = text.replace(old, new, 1)
        path = tmp_path / "bent-coin.md"
        path.write_text(text, encoding="utf-8")
        return path

    return write_family
