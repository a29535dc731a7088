"""A status line that reports the progress of a long run on a terminal."""

import sys
import time
from collections.abc import Iterator, Sequence
from typing import Self

_SECONDS_BETWEEN_UPDATES = 0.1


class Progress:
    """A status line, shown if `is_enabled` and standard error is a terminal. Leaving a `with` block clears it."""

    def __init__(self, *, is_enabled: bool = True) -> None:
        self._is_enabled = is_enabled and sys.stderr.isatty()
        self._text = ""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.show_status("")

    def show_status(self, text: str) -> None:
        """Replace the status line with `text`."""
        if self._is_enabled:
            print(f"\r{' ' * len(self._text)}\r{text}", end="", file=sys.stderr, flush=True)
            self._text = text

    def show_count(self, label: str, done_count: int, total_count: int) -> None:
        """Show how many steps of the task `label` are done."""
        self.show_status(f"{label}: {done_count:,} of {total_count:,}")

    def track_items[Item](self, label: str, items: Sequence[Item]) -> Iterator[Item]:
        """Yield `items`, showing how many have been consumed."""
        next_update = 0.0
        for index, item in enumerate(items):
            if time.monotonic() >= next_update:
                next_update = time.monotonic() + _SECONDS_BETWEEN_UPDATES
                self.show_count(label, index, len(items))
            yield item
