"""The advice on keeping an exam secret that follows `make` and `export`."""

import re
from collections.abc import Iterator

from quizgen.exams.reservations import Reservations
from quizgen.problems.ledger import LEDGER_FILE

_GENERATED_SEED = re.compile("[0-9a-f]{32}")


def describe_reservation(reservations: Reservations, seed: str, plural_noun: str) -> Iterator[str]:
    """Yield a note if the ledger has changed, and one if `seed` is guessable. `plural_noun` names what it selected."""
    if reservations.has_changed_ledger:
        path = reservations.course_directory / LEDGER_FILE
        yield f"Commit {path}: it keeps these questions off the site until you run `quizgen release`."
    if not _GENERATED_SEED.fullmatch(seed):
        yield (
            f"These {plural_noun} can be predicted by anyone who guesses their seed. For a real exam, leave out "
            "`--seed` and give `--out` a new path."
        )
