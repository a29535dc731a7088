"""A fixed or non-numeric question matches its reworded copy and its lesson, and no unrelated question."""

import pytest

from quizgen.core.errors import SourceText
from quizgen.core.rational import Fraction
from quizgen.problems.family_loader import FamilyFile
from quizgen.problems.fingerprints import FingerprintIndex, fingerprint_model_answers, fingerprint_problem
from quizgen.solver.model import Model

DICE_MODEL = "chance = P(die(6) + die(6) == 9)"
AXIOMS = """# Axioms

Who wrote the axioms? [[select_one(author, ["Bayes", "Kolmogorov", "Laplace"])]]

## Solution

```work
author = "Kolmogorov"
unverified(author)
```

Kolmogorov published them in 1933.
"""
CLAIM = """# Claim

{} [[true_false(claim)]]

## Solution

```work
claim = True
unverified(claim)
```

See the lecture notes.
"""


def format_family(question, model):
    """Every such family has the key 1/9."""
    solution = "```work\nchance = 1/9\n```\n\nCount.\n\n```examples\nexample(chance=1/9)\n```\n"
    return f"# Title\n\n{question} [[chance]]\n\n```model\n{model}\n```\n\n## Solution\n\n{solution}"


def fingerprint_text(text):
    return fingerprint_problem(FamilyFile("fixed", SourceText(text, "fixed.md")).get_checker().check_variant({}))


@pytest.mark.parametrize(
    ("first", "second", "is_match_expected"),
    [
        (AXIOMS, AXIOMS.replace("Who wrote", "Who first wrote"), True),
        (CLAIM.format("Variance is never negative."), CLAIM.format("A probability is at most one."), False),
        (format_family("A sum of nine?", DICE_MODEL), format_family("A total of nine?", DICE_MODEL), True),
        (
            format_family("A sum of nine?", DICE_MODEL),
            format_family("Agree?", "chance = P(die(3) * die(3) == 1)"),
            False,
        ),
    ],
    ids=["reworded choice", "shared short solution", "reworded number", "shared common key"],
)
def test_fixed_questions_match_only_if_one_answers_the_other(first, second, is_match_expected):
    match = FingerprintIndex(fingerprint_text(first)).find_match(fingerprint_text(second))
    assert (match is not None) == is_match_expected


def test_lesson_with_the_same_model_matches_a_fixed_question():
    [lesson] = fingerprint_model_answers(Model(SourceText(DICE_MODEL, "lesson.md"), []), [{"chance": Fraction(1, 9)}])
    assert FingerprintIndex(fingerprint_text(format_family("A sum of nine?", DICE_MODEL))).find_match(lesson)
