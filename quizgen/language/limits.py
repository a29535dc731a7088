"""Resource limits for one run of a block. The manual's page on the language states the same figures."""

import time

from quizgen.core.errors import MAX_DEPTH, LimitError, SourceLocation

MAX_ITEMS = 100_000  # in one value, nested items and characters included
MAX_BITS = 13_000  # in an exact numerator or denominator: about 3,900 digits, below Python's limit for printing
MAX_LINES = 500  # in one block
MAX_CHARACTERS = 200_000  # in one block
MAX_LOOPS = 10  # `for` clauses in one comprehension
MAX_STEPS = 10_000_000
MAX_SECONDS = 10
MAX_WORLDS = 500_000

_CLOCK_CHECK_INTERVAL = 500


class WorkLimitError(LimitError):
    """The limit on steps, seconds or worlds was exceeded. An equivalent model may stay within it."""


class Budget:
    """Counts the steps of one run, with a timeout for steps that are individually slow."""

    __slots__ = ("deadline", "limits_long_lists", "next_clock_check", "run_depth", "steps")

    def __init__(self) -> None:
        self.run_depth = 0
        self.limits_long_lists = False  # set while the solver has another method to try on a long list
        self.reset()

    def reset(self) -> None:
        """Start a new run, unless one is in progress: a run inside another shares its limits."""
        if self.run_depth:
            return
        self.steps = 0
        self.next_clock_check = _CLOCK_CHECK_INTERVAL
        self.deadline: float | None = None

    def add_steps(self, steps: int) -> None:
        """Count `steps`, and raise WorkLimitError once the run exceeds `MAX_STEPS` or `MAX_SECONDS`."""
        self.steps += steps
        if self.steps < self.next_clock_check:
            return
        if self.steps > MAX_STEPS:
            raise WorkLimitError(f"This takes more than the limit of {MAX_STEPS:,} steps.")
        self.next_clock_check = self.steps + _CLOCK_CHECK_INTERVAL
        now = time.thread_time()
        if self.deadline is None:
            self.deadline = now + MAX_SECONDS
        elif now > self.deadline:
            raise WorkLimitError(f"This takes more than the limit of {MAX_SECONDS} seconds.")


# Shared by all runs: operators and the `__mul__` of a value add steps, and cannot be passed an argument.
budget = Budget()


def make_item_limit_error() -> LimitError:
    """Return the error for a value with more than `MAX_ITEMS` items."""
    return LimitError(f"This value would hold more than the limit of {MAX_ITEMS:,} items.")


def make_depth_limit_error(location: SourceLocation | None = None) -> LimitError:
    """Return the error for nesting deeper than `MAX_DEPTH`."""
    return LimitError(f"This is nested deeper than the limit of {MAX_DEPTH}.", location)


def make_digit_limit_error() -> LimitError:
    """Return the error for a number that must be exact, but has more than `MAX_BITS` bits."""
    return LimitError("This number must be exact, but has more than the limit of about 3,900 digits.")
