"""Format plurals, counts and lists for English messages."""

from collections.abc import Sequence

from quizgen.core.rational import Number


def pluralize(count: Number, singular: str, plural: str | None = None) -> str:
    """Return `singular` if `count` is 1, and otherwise `plural`, which defaults to `singular` with an `s`."""
    if count == 1:
        return singular
    return f"{singular}s" if plural is None else plural


def format_count(count: int, singular: str, plural: str | None = None) -> str:
    """Return `count` followed by its noun, as in `1 paper` or `1,200 papers`."""
    return f"{count:,} {pluralize(count, singular, plural)}"


def format_list(items: Sequence[str], max_items: int | None = 8) -> str:
    """Join `items` as `a, b and c`. Items beyond `max_items` are summarized as `3 more`."""
    if max_items and len(items) > max_items + 1:
        items = [*items[:max_items], f"{len(items) - max_items:,} more"]
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))
