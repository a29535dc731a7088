"""The semantics and the error messages of a model's lines."""

from fractions import Fraction

import pytest

from quizgen.core.errors import SourceText
from quizgen.solver.memoization import Memo
from quizgen.solver.model import Model
from quizgen.solver.queries import ImpossibleConditionError
from tests.solver.helpers import get_error, solve_model


def test_model_classifies_its_names():
    text = "half = n / 2\na = die(n)\np = P(a > half)\nodds = p / (1 - p)\nb = flip(p)"
    model = Model(SourceText(text, "model.md"), ["n", "unused"])
    assert (model.deterministic_names, model.answer_names) == (["half", "p", "odds"], ["p", "odds"])
    assert (model.probability_names, model.used_parameters) == ({"p"}, ["n"])


def test_name_reuses_a_draw_and_call_makes_a_new_one():
    assert solve_model("a = die(6)\np = [P(a == a), P(die(6) == die(6))]") == (1, Fraction(1, 6))


def test_value_is_evaluated_only_where_condition_holds():
    assert solve_model("a = die(3) - 1\nmean = E(1 / a, given=a > 0)") == Fraction(3, 4)


def test_error_in_unread_term_falls_back_to_whole_lists():
    model_text = "xs = repeat(2, die(2) - 1)\nmean = E(sum(1 / x for x in xs), given=0 not in xs)"
    assert solve_model(model_text) == 2


def test_a_derived_list_may_be_read_in_two_ways():
    model_text = "xs = repeat(2, die(3))\nys = sorted(xs)\n"
    model_text += "p = [P(ys[0] == 2 and {2} != set(ys)), P({2} != set(ys) and ys[0] == 2)]"
    assert solve_model(model_text) == (Fraction(2, 9), Fraction(2, 9))


def test_two_models_may_share_a_memo():
    memo = Memo()
    means = [Model(SourceText(f"a = die({sides})\nmean = E(a)", "m")).solve({}, memo)["mean"] for sides in (3, 5)]
    assert means == [2, 3]


def test_equal_dicts_keep_their_own_orders():
    model_text = "d = pick([{1: 0, 2: 0}, {2: 0, 1: 0}])\np = [P([key for key in d][0] == 1), P(d == {1: 0, 2: 0})]"
    assert solve_model(model_text) == (Fraction(1, 2), 1)
    assert (
        solve_model("ds = repeat(2, pick([{1: 0, 2: 0}, {2: 0, 1: 0}]))\np = P(all(count(ds, d) == 2 for d in ds))")
        == 1
    )


def test_impossible_condition_raises_error():
    assert isinstance(get_error("a = die(6)\np = P(a == 1, given=a > 6)"), ImpossibleConditionError)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("p = P(a)", "true or false"),
        ("p = P(a == 1, given=a)", "`given` needs a condition"),
        ("p = P(a == 1 | a > 2)", "given=condition"),
        ("p = P(a == 1, givn=a > 2)", "Did you mean `given`?"),
        ("p = P()", "Call this as `P(event, given=...)`"),
        ("p = E('a')", "need a number"),
        ("p = E(1 / (a - 3))", "divides by zero"),
        ("p = P(aa == 1)", "Did you mean `a`?"),
        ("p = comb(4, 2)", "belongs in `work`"),
        ("b = dice(6)", "Did you mean `die`?"),
        ("b = die(0)", "at least 1"),
        ("b = die(2.5)", "whole number"),
        ("b = flip(a / 3)", "between 0 and 1"),
        ("b = pick([])", "nothing to choose"),
        ("b = pick([1, 2], weights=[1])", "2 items but 1 weights"),
        ("b = pick([1, 2], weights=[2, -1])", "cannot be negative"),
        ("b = draw([1, 2], a)", "cannot take 3 items"),
        ("b = repeat(-1, die(2))", "at least 0"),
        ("b = beta(0, 1/2)", "must be"),
        ("b = repeat(2, die(2))[2]", "no item 2"),
        ("a = die(4)", "already has a value"),
    ],
)
def test_error_names_file_line_and_cause(line, cause):
    error = get_error(f"a = die(6)\n\n{line}\nlast = P(a == 1)")
    assert str(error).startswith("model.md:12: ")
    assert cause in error.message
