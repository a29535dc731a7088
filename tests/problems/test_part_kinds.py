"""Every kind of part, from the family file to a checked problem, its verdicts and its stored form."""

import json
import shutil
from decimal import Decimal
from fractions import Fraction as StandardFraction
from types import SimpleNamespace

import pytest

from quizgen import load_family
from quizgen.answers.key import InexactKey
from quizgen.answers.labels import list_part_labels
from quizgen.core.errors import QuizgenError
from quizgen.core.rational import Fraction
from quizgen.document.nodes import render_plain_text
from quizgen.problems.family_loader import read_family
from quizgen.problems.family_validation import list_usable_problems
from quizgen.problems.fingerprints import FingerprintIndex, fingerprint_problem
from quizgen.problems.lint import lint_family
from quizgen.problems.variant_sampler import VariantSampler, choose_variant

HEADS, PARCEL, BOARD = "wait-for-heads", "parcel-weight", "board-name"
TRUE_FALSE_FAMILY = """# A low roll

```params
sides = SIDES
```

A roll of a die with <<sides>> sides is more likely than not to be at most 3. [[true_false(is_likely)]]

```model
is_likely = P(die(sides) <= 3) > 1/2
```

## Solution

```work
is_likely = sides < 6
mistake(is_likely, True, "Count the faces above 3.")
```

Compare 3 with half of <<sides>>.

```examples
example(sides=100, is_likely=False)
```
"""


@pytest.fixture
def load_checker(data, tmp_path):
    """Return a function that loads a test family after each (old, new) replacement."""
    shutil.copytree(data / "part-families", tmp_path, dirs_exist_ok=True)

    def load_edited_family(name, *changes):
        text = (data / "part-families" / f"{name}.md").read_text(encoding="utf-8")
        for old, new in changes:
            assert old in text
            text = text.replace(old, new)
        (tmp_path / f"{name}.md").write_text(text, encoding="utf-8")
        return read_family(tmp_path / f"{name}.md").get_checker()

    return load_edited_family


@pytest.fixture
def parts(load_checker):
    return {part.name: part for part in choose_variant(load_checker(HEADS), {"p": "2/3", "tosses": "2"}).parts}


@pytest.mark.parametrize(
    ("name", "expected", "responses"),
    [
        ("is_likely", "right", ["true", "T", " Yes ", "TRUE.", "wahr", "vrai"]),
        ("is_likely", "mistake", ["F", "no", "falsch"]),
        ("is_likely", "unreadable", ["", "A", "true false", "not true"]),
        ("tails", "right", ["A", "a", "(a)", "a."]),
        ("tails", "mistake", ["B"]),
        ("tails", "wrong", ["d"]),
        ("tails", "unreadable", ["", "E", "a b", "1/3", "none"]),
        ("likely", "right", ["A B C", "cab", "a, b and c", "A;B;C"]),
        ("likely", "wrong", ["A C", "ac", "none"]),
        ("likely", "unreadable", ["", "a a", "A-C", "abcd"]),
        ("no_head", "right", ["3^-k", "1/3^k"]),
        ("no_head", "mistake", ["3^(1-k)"]),
        ("no_head", "wrong", ["k/3"]),
        ("reason", "unreadable", ["", "-1", "101%", "1/2", "1,500", "good"]),
    ],
)
def test_responses_get_the_expected_verdict(parts, name, expected, responses):
    assert [parts[name].grade_response(response).name for response in responses] == [expected] * len(responses)


@pytest.mark.parametrize(
    ("response", "expected"), [("1.5", 1.5), ("1,5", 1.5), ("0", 0), ("75 %", 1.5), ("2 points", 2), ("2.5", None)]
)
def test_written_response_is_a_score(parts, response, expected):
    assert parts["reason"].grade_response(response).value.compute_points(Fraction(2)) == expected


def test_formatted_answer_is_right_before_and_after_storage(load_checker):
    problems = [problem for name in (HEADS, PARCEL, BOARD) for problem in list_usable_problems(load_checker(name))[::5]]
    for part in (part for problem in problems for part in problem.parts):
        answer_type = part.answer_type
        key, details = json.loads(
            json.dumps([answer_type.serialize_value(part.key), answer_type.serialize_details(part)])
        )
        fields = answer_type.deserialize_details(details)
        restored = answer_type.part_class(part.name, answer_type.deserialize_value(key), part.kind, **fields)
        assert answer_type.serialize_details(restored) == details
        assert restored.format_display(restored.key) == part.format_display(part.key)
        if part.kind != "written":
            assert {each.grade_response(part.format_answer()).name for each in (part, restored)} == {"right"}


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("exp(k * log(tails))", "exp(k*ln(1/3))"),
        ("1 / (1 / tails) ** k", "1/3^k"),
        ("-(-(tails**k))", "-(-((1/3)^k))"),
        ("1 - (1 - tails**k)", "1 - (1 - (1/3)^k)"),
        ("sum(tails**k / 2 for i in span(1, 2))", "(1/3)^k/2 + (1/3)^k/2"),
        ("tails**k * comb(k, 1) * factorial(k - 1) / factorial(k)", "(1/3)^k*choose(k, 1)*(k - 1)!/k!"),
        ("sqrt(tails) ** (2 * k) if tosses > 1 else 0", "sqrt(1/3)^(2*k)"),
    ],
)
def test_formula_key_is_text_that_is_marked_right(load_checker, expression, expected):
    checker = load_checker(HEADS, ("no_head = tails**k", f"no_head = {expression}"))
    part = choose_variant(checker, {"p": "2/3"}).parts[4]
    assert part.format_answer() == expected
    assert part.grade_response(expected).name == "right"


def test_variable_stays_a_letter_and_adds_no_variants(load_checker):
    problems = list_usable_problems(load_checker(HEADS))
    assert len(problems) == 8 * 3
    assert r"no head in \(k\) tosses" in render_plain_text(problems[0].question)
    assert r"the chance \(0.8^{k}\)" in render_plain_text(problems[0].solution)
    assert problems[0].answers["no_head"] == tuple(Fraction(4, 5) ** k for k in range(1, 6))


def test_irrational_key_is_inexact_and_accepts_the_table_value(load_checker):
    checker = load_checker(PARCEL, ("round(z, 2)", "round(z, 1)"))
    (part,) = choose_variant(checker, {"excess": "1"}).parts
    assert type(part.key) is type(part.mistakes[0].value) is InexactKey
    assert [part.grade_response(text).name for text in ("0.631", "0.618", "0.369", "0.7")] == [
        "right", "right", "mistake", "wrong",
    ]  # fmt: skip


def test_options_may_be_irrational_or_formatted(load_checker):
    blank = "[[select_one(lighter, [percent(1/2), 1 - exp(-1), root(3)])]]"
    changes = [("[[lighter]]", blank), ("normal(mean, 3) < mean + excess", "exponential(1) < 1")]
    changes += [
        ("= normal_cdf(z)", "= 1 - 1 / exp(1)"),
        ("0.6306", "0.6321"),
        ("1 - lighter", "1/2"),
        ("accept(", "# "),
    ]
    (part,) = choose_variant(load_checker(PARCEL, *changes), {}).parts
    assert [option.format_text() for option in part.options] == ["50%", "0.632", r"\(\sqrt{3}\)"]
    assert (part.key, part.mistakes[0].value) == (1, 0)


@pytest.mark.parametrize(
    ("authored", "expected"),
    [([None], [""]), (["b"], ["b"]), ([None, None], "ab"), (["B", None, None], "Bcd"), ([None, "a", None], "bac")],
)
def test_automatic_labels_skip_those_of_the_author(authored, expected):
    assert list_part_labels([SimpleNamespace(label=label) for label in authored]) == list(expected)


def test_lint_reports_a_box_whose_letter_differs_from_the_text(load_checker):
    checker = load_checker(HEADS, ("Why do", "(a) Why do"))
    (note,) = [note for _, note in lint_family(checker.family, list_usable_problems(checker)) if "`label`" in note]
    assert "`reason` is labelled (f), but the text before it says (a)" in note


@pytest.mark.parametrize(
    ("name", "old", "new", "line", "expected"),
    [
        (HEADS, "[1 - p, 1,", "[p / 7, 1,", 16, "which is not among its options"),
        (HEADS, "p / 10, 0]", "p / 10, 1.0]", 16, "Options B and D are the same"),
        (HEADS, "[1 - p, 1, p / 10, 0]", "[1 - p]", 16, "list of 2 to 26"),
        (HEADS, ", [1 - p, 1, p / 10, 0], shuffle=True", "", 16, "needs its options"),
        (HEADS, "shuffle=True)]]", "shuffle=True]]", 16, "no closing"),
        (HEADS, "shuffle=True", "shufle=True", 16, "shuffle"),
        (HEADS, "shuffle=True", "shuffle=1", 16, "True or False"),
        (HEADS, "p / 10, 0]", "p / 10, k]", 16, "depends on a variable"),
        (HEADS, 'label="b"', "label=2", 11, "`label` must be"),
        (HEADS, 'label="b"', "shuffle=True", 11, "Only `select_one`"),
        (HEADS, 'label="ii"', 'label="B"', 19, "the same label"),
        (HEADS, "true_false(is_likely)", "true_false(tails)", 16, "two kinds"),
        (HEADS, "formula(no_head)", "no_head", 22, "must be `[[formula(no_head)]]`"),
        (HEADS, "[1, 2, 3, 4, 5]", "[1, 2, 3, 4, 4]", 6, "at least 5 different numbers"),
        (HEADS, "no_head = tails**k", "no_head = tails**min(k, 4)", 44, "disagree on `no_head`"),
        (HEADS, "no_head = tails**k", "no_head = tails**k if k > 0 else 1", 44, "could not type"),
        (HEADS, "<<no_head>>", "<<decimal(no_head)>>", 54, "depends on a variable"),
        (HEADS, "reason, 3/4", "reason, 1/2", 51, "add up to 3/4"),
        (HEADS, "reason, 3/4", "reason, 75", 51, "at most 1"),
        (HEADS, "rubric(reason, 1/4", "rubric(tails, 1/4", 50, "takes `rubric`"),
        (HEADS, "rubric(reason, 1/4", "rubric(raeson, 1/4", 50, "Did you mean `reason`"),
        (HEADS, "mistake(tails, 1,", "mistake(tails, 2,", 48, "not among its options"),
        (HEADS, "mistake(is_likely, False", "mistake(is_likely, 0", 47, "True or False"),
        (HEADS, "k=3, ", "", 58, "no value for the variable `k`"),
        (PARCEL, "0.6306", "0.631", 28, "at least 4 significant digits"),
        (PARCEL, "0.6306", "0.6305", 28, "This example says"),
        (PARCEL, "z = excess / 3", "z = excess / 3.0000000001", 19, "disagree"),
        (BOARD, 'inventor = "Galton"', 'inventor = "Galten"', 5, "Did you mean `Galton`"),
        (BOARD, "unverified(inventor)", "", 1, "needs a fenced `model` block"),
        (BOARD, "select_one", "select_all", 5, "must be a list"),
    ],
)
def test_invalid_family_names_the_line_and_cause(load_checker, name, old, new, line, expected):
    with pytest.raises(QuizgenError) as raised:
        list_usable_problems(load_checker(name, (old, new)))
    assert expected in raised.value.message
    assert (raised.value.location.line, raised.value.location.file.endswith(f"{name}.md")) == (line, True)


def test_selection_without_a_right_option_is_rejected(load_checker):
    with pytest.raises(QuizgenError, match="No option of `inventor` is right"):
        load_checker(BOARD, ("select_one", "select_all"), ('= "Galton"', "= []"))


def test_fixed_question_serves_papers_unless_it_is_published(load_checker):
    checker = load_checker(BOARD)
    published = FingerprintIndex(fingerprint_problem(VariantSampler(checker, "practice").draw_variant("")))
    assert VariantSampler(checker, "papers").draw_variant("").answers == {"inventor": "Galton"}
    assert VariantSampler(checker, "papers", excluded=published).draw_variant("") is None
    reworded = load_checker(BOARD, ("After whom is this board named?", "Who first built this board?"))
    assert VariantSampler(reworded, "papers", excluded=published).draw_variant("") is None
    other = load_checker(
        BOARD,
        ("After whom is this board named?", "Who coined the term regression?"),
        ("built it to show how sums become normal", "used it for the heights of parents and their children"),
    )
    assert VariantSampler(other, "papers", excluded=published).draw_variant("")


def test_written_question_needs_no_block(tmp_path):
    (tmp_path / "essay.md").write_text(
        "# Why\n\nExplain. [[written(why)]]\n\n## Solution\n\nSymmetry.", encoding="utf-8"
    )
    assert load_family(tmp_path / "essay.md").variant().keys == {"why": None}


@pytest.mark.parametrize("sides", [[4, 6], [4, 8], [5, 7], [5, 10], [4, 5, 6, 8, 10, 12]])
def test_true_false_family_fills_both_partitions(tmp_path, sides):
    (tmp_path / "roll.md").write_text(TRUE_FALSE_FAMILY.replace("SIDES", str(sides)), encoding="utf-8")
    checker = read_family(tmp_path / "roll.md").get_checker()
    practice = list(VariantSampler(checker, "practice").iterate_distinct(""))
    published = FingerprintIndex(each for problem in practice for each in fingerprint_problem(problem))
    papers = list(VariantSampler(checker, "papers", excluded=published).iterate_distinct(""))
    assert practice
    assert papers
    assert sorted(problem.params["sides"] for problem in practice + papers) == sides


def test_commands_and_api_present_every_kind(quizgen, data, tmp_path):
    directory = data / "part-families"
    path = directory / f"{HEADS}.md"
    shown = json.loads(quizgen("show", path, "--json", "--set", "p=1/5", "--set", "tosses=2").out)
    assert shown["keys"] == {
        "some_head": "9/25", "is_likely": False, "tails": "4/5", "likely": ["Tails first"], "no_head": "(4/5)^k",
        "reason": None,
    }  # fmt: skip
    assert [part["answer"] for part in shown["parts"]] == ["0.36", "false", "A", "B", "(4/5)^k", ""]
    assert "  B. Tails first\n" in shown["question"]
    assert "  3/4: Applies it to all" in quizgen("show", path).out
    assert "`inventor` is unverified" in quizgen("check", directory / f"{BOARD}.md").out
    quizgen("show", path, "--page", tmp_path / "page.html")
    assert "B. Tails first" in (tmp_path / "page.html").read_text(encoding="utf-8")

    key = load_family(directory / f"{PARCEL}.md").variant({"excess": 1}).keys["lighter"]
    assert abs(key - Decimal("0.63055865981823636173")) < Decimal("1e-20")
    assert type(load_family(path).variant().parts[-1].rubric[0][0]) is StandardFraction
