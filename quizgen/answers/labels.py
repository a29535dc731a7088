"""The printed labels of parts and options, which every output shares."""

from collections.abc import Sequence
from itertools import count
from typing import Protocol


class Labelled(Protocol):
    """A part, or its description or stored form."""

    @property
    def label(self) -> str | None:
        """The label that the author gave, if any."""


def list_part_labels(parts: Sequence[Labelled]) -> list[str]:
    """Return the printed label of each part: the author's, or else the first free letter from its index on.

    A single part without an author's label gets "".
    """
    if len(parts) == 1:
        return [parts[0].label or ""]
    used_labels = {part.label.casefold() for part in parts if part.label}
    labels = []
    for index, part in enumerate(parts):
        label = part.label or next(letter for letter in map(_format_letter, count(index)) if letter not in used_labels)
        used_labels.add(label)
        labels.append(label)
    return labels


def format_option_letter(index: int) -> str:
    """Return the capital letter of the option at `index`."""
    return _format_letter(index).upper()


def _format_letter(index: int) -> str:
    return chr(ord("a") + index % 26) * (index // 26 + 1)
