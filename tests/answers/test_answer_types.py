"""The extension points: a new answer type, an inexact key and family assets each survive the issued record."""

import pytest

from quizgen.answers.base import ANSWER_TYPES, AnswerType, Verdict
from quizgen.answers.key import InexactKey
from quizgen.core.errors import QuizgenError
from quizgen.core.rational import Fraction
from quizgen.exams.issue_record import EnrolledStudent, IssuedItem, IssuedPaper, IssueRecord
from quizgen.exams.issue_record_json import parse_record, serialize_record
from quizgen.exams.variant_store import VariantStore, make_family_file, restore_parts
from quizgen.problems.family_loader import read_family
from quizgen.problems.family_source import Asset
from quizgen.problems.family_validation import list_usable_problems
from quizgen.problems.lint import find_best_guess
from quizgen.quiz.models import Heading, Student

FAMILY = """# A low roll

```params
sides = [4, 5, 8]
```

A die has <<sides>> sides. Is a roll of at most 3 more likely than not? [[yes_no(is_likely)]]

```model
is_likely = P(die(sides) <= 3) > 1/2
```

## Solution

```work
is_likely = sides < 6
mistake(is_likely, sides >= 6, "That is the complement.")
```

Compare 3 with half of <<sides>>.

```examples
example(sides=4, is_likely=True)
```
"""


class YesNoType(AnswerType):
    def convert_value(self, value, description, location):
        if not isinstance(value, bool):
            raise QuizgenError(f"{description} must be True or False.", location)
        return value

    def grade_response(self, part, response):
        if (value := {"yes": True, "no": False}.get(response)) is None:
            return Verdict("unreadable", None, "Answer yes or no.")
        mistake = next((mistake for mistake in part.mistakes if mistake.value == value), None)
        return Verdict("right" if value == part.key else "mistake" if mistake else "wrong", value, "", mistake)

    def format_response(self, value):
        return "yes" if value else "no"

    format_display = serialize_value = format_response

    def deserialize_value(self, data):
        return data == "yes"


@pytest.fixture
def load_problems(tmp_path, monkeypatch):
    monkeypatch.setitem(ANSWER_TYPES, "yes_no", YesNoType("yes_no"))

    def load(text):
        (tmp_path / "low-roll.md").write_text(text, encoding="utf-8")
        return list_usable_problems(read_family(tmp_path / "low-roll.md").get_checker())

    return load


def round_trip(variant):
    """Return the bytes of a record that holds `variant`, and the variant that is parsed from them."""
    paper = IssuedPaper("CODE", 1, [IssuedItem("low-roll", Fraction(1), variant)])
    record = IssueRecord("seed", "quiz.yml", Heading("Quiz"), True, {}, [EnrolledStudent(Student("1"), {}, [paper])])
    data = serialize_record(record)
    (restored,) = parse_record(data, "issued.json").iterate_variants()
    return data, restored


def test_new_type_is_loaded_checked_stored_restored_and_graded(load_problems):
    problems = load_problems(FAMILY)
    assert [problem.keys["is_likely"] for problem in problems] == [True, True, False]
    assert find_best_guess([problem.parts[0] for problem in problems]) == ("yes", 2 / 3)

    data, variant = round_trip(VariantStore().store_problem(problems[2]))
    assert b'"key": "no", "kind": "yes_no"' in data
    assert VariantStore().restore_problem(variant).keys["is_likely"] is False

    part = restore_parts(variant)["is_likely"]
    assert [part.grade_response(text).name for text in ("no", "yes", "0.5")] == ["right", "mistake", "unreadable"]
    assert part.grade_response("yes").mistake.hint() == ("That is the complement.",)
    assert part.format_display(part.key) == "no"


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("sides < 6", "sides < 5", "`model` gives True, but `work` gives False"),
        ("sides >= 6", "sides", "The value of a mistake must be True or False"),
        ("sides >= 6", "sides < 6", "3 where a mistake would be marked right"),
        ("yes_no(", "yes_on(", "Did you mean `yes_no`"),
    ],
)
def test_new_type_gets_the_checks_of_every_type(load_problems, old, new, expected):
    with pytest.raises(QuizgenError, match=expected):
        load_problems(FAMILY.replace(old, new))


def test_record_keeps_the_error_bound_of_a_key(load_problems):
    text = FAMILY.replace("yes_no(", "number(").replace(" > 1/2", "").replace("True", "3/4")
    variant = VariantStore().store_problem(
        load_problems(text.replace("sides < 6", "3 / sides").replace(" >= 6", ""))[0]
    )
    key = InexactKey.from_midpoint(Fraction(3, 4) + Fraction(1, 10**25), Fraction(1, 10**24))
    object.__setattr__(variant, "parts", (variant.parts[0]._replace(key=key),))
    restored = round_trip(variant)[1]
    assert (restored.parts[0].key, restored.parts[0].key.error_bound) == (key, key.error_bound)
    assert VariantStore().restore_problem(restored).keys == {"is_likely": Fraction(3, 4)}


def test_record_keeps_assets_only_for_a_family_that_has_them(load_problems):
    variant = VariantStore().store_problem(load_problems(FAMILY)[0])
    assert b"assets" not in round_trip(variant)[0]
    assets = (Asset("die.png", bytes(range(256))),)
    object.__setattr__(variant, "edition", variant.edition._replace(assets=assets))
    assert make_family_file(round_trip(variant)[1].edition).content == (FAMILY, assets)
