"""Every kind of part, alone and mixed, as the model of each LMS marks it."""

import json
import shutil
from fractions import Fraction
from pathlib import Path

import pytest

from quizgen.problems.family_loader import find_family
from quizgen.problems.variant_sampler import choose_variant
from tests.export.lms.readers import Seen

pytestmark = pytest.mark.slow

PART_FAMILIES = Path(__file__).parents[2] / "data" / "part-families"
OPTIONS = r'["=a ~ b", "%50% {c} #1", "\(\{x\} < 1\)", "d & e"]'


@pytest.fixture(autouse=True)
def families(tmp_path):
    return shutil.copytree(PART_FAMILIES, tmp_path / "families")


@pytest.fixture
def fixed_question(families):
    """Writes the fixed question `fixed`, with the unverified part `x`."""

    def write_question(blanks, work):
        text = f"# Fixed\n\nWhich? {blanks}\n\n## Solution\n\n```work\n{work}\nunverified(x)\n```\n\nBecause.\n"
        (families / "fixed.md").write_text(text, encoding="utf-8")
        return ["fixed"]

    return write_question


def load_variants(bank, family_name):
    """Return the checked variant of each recorded question, by its code."""
    checker = find_family(family_name, [bank.path.with_name("families")]).get_checker()
    record = json.loads(bank.path.with_name(f"{bank.path.name}.record-1.json").read_bytes())
    problems = (choose_variant(checker, entry["params"]) for entry in record["questions"])
    return {problem.code: problem for problem in problems}


def list_boxes(bank, code):
    return [box for question in bank.questions if question.code == code for box in question.boxes]


def test_a_mixed_problem_is_marked_as_grade_marks_it(export, to):
    bank = export(to, ["wait-for-heads"], 8)
    kinds = ["cloze"] if to == "moodle" else [
        "numerical_question", "true_false_question", "multiple_choice_question", "multiple_dropdowns_question",
    ]  # fmt: skip
    assert [group.questions[0].kind for group in bank.groups][:-2] == kinds
    variants = load_variants(bank, "wait-for-heads")
    assert len(variants) == 8
    for code, problem in variants.items():
        number, true_false, select_one, select_all = list_boxes(bank, code)
        assert number(problem.parts[0].format_decimal(problem.parts[0].key))[0] == 1
        assert len(select_all.texts) == 7
        for box, part in ((true_false, problem.parts[1]), (select_all, problem.parts[3])):
            assert [box(text)[0] for text in box.texts] == [
                part.grade_response(text).name == "right" for text in box.texts
            ]
        assert sorted(share for _, share, _ in select_one.choices) == [0, 0, 0, 1]
        assert Seen(select_one("1")[1]).text == "Tails is not certain."
        (right_text,) = (text for text in select_one.texts if select_one(text)[0])
        assert Fraction(right_text) == 1 - problem.params["p"]


def test_formula_and_written_parts_are_essays_with_the_key_or_rubric(export, to):
    bank = export(to, ["wait-for-heads"])
    formula, written = bank.questions[-2:]
    (problem,) = load_variants(bank, "wait-for-heads").values()
    assert formula.kind == written.kind == {"moodle": "essay", "canvas": "essay_question"}[to]
    assert Seen(formula.solution).formulas[0] == problem.keys["no_head"].latex
    assert "tosses count." in Seen(formula.solution).text
    assert "25%: Names independence.75%: Applies it" in Seen(written.solution).text
    assert Seen(written.text).text.count("(not asked here)") == 5
    assert "(b) (not asked here)" in Seen(written.text).text
    assert "Why do the tosses multiply? (f) your answer" in Seen(written.text).text
    assert "cannot mark `no_head` and `reason` in `wait-for-heads`, so they are essay questions" in bank.out


def test_each_part_keeps_its_points(export, to):
    points = {"some_head": 1.5, "is_likely": 0.5, "tails": 0, "likely": 2, "no_head": 3, "reason": 4}
    groups = export(to, [{"family": "wait-for-heads", "points": points}]).groups
    assert [group.points for group in groups] == {"moodle": [4, 3, 4], "canvas": [*points.values()]}[to]
    if to == "moodle":
        assert [box.weight for box in groups[0].questions[0].boxes] == [3, 1, 0, 4]


@pytest.mark.parametrize("share", ["0%", "25%", "35%"])  # Moodle imports 35% only in a cloze question.
def test_options_stay_text_and_a_wrong_one_has_its_hint(export, fixed_question, to, share):
    problems = fixed_question(f"[[select_one(x, {OPTIONS})]]", 'x = "d & e"\nmistake(x, "=a ~ b", "No: } ~ #2")')
    (question,) = export(to, problems, credit={"mistake": share}).questions
    (box,) = question.boxes
    assert box.texts == ["=a ~ b", "%50% {c} #1", r"\{x\} \lt  1", "d & e"]
    mistake_share = int(share[:-1]) / 100 if to == "moodle" else 0
    assert [box(text)[0] for text in box.texts] == [mistake_share, 0, 0, 1]
    assert Seen(box("=a ~ b")[1]).text == "No: } ~ #2"


def test_a_single_true_false_part_uses_the_native_type(export, fixed_question, to):
    (question,) = export(
        to, fixed_question("[[true_false(x)]]", 'x = False\nmistake(x, True, "Look again.")')
    ).questions
    assert question.kind == {"moodle": "truefalse", "canvas": "true_false_question"}[to]
    assert [choice[1:] for choice in question.boxes[0].choices] == [(0, "Look again."), (1, "")]


def test_select_all_earns_marks_only_for_exactly_the_key(export, fixed_question, to):
    problems = fixed_question("[[select_all(x, [1, 2, 3, 4])]]", 'x = [1, 3]\nmistake(x, [1], "One is missing.")')
    (question,) = export(to, problems).questions
    (box,) = question.boxes
    assert (len(box.texts), [text for text in box.texts if box(text)[0]]) == (15, ["A, C"])
    assert "A. 1B. 2C. 3D. 4" in Seen(question.text).text
    assert "One is missing." in box("A")[1] + question.hints


def test_select_all_with_too_many_combinations_is_an_essay(export, fixed_question, to):
    bank = export(to, fixed_question("[[select_all(x, [1, 2, 3, 4, 5, 6, 7])]]", "x = [2, 7]"))
    assert (bank.questions[0].boxes, Seen(bank.questions[0].solution).text) == ([], "Answer: B, GBecause.")
    assert "cannot mark `x` in `fixed`, so it is an essay question" in bank.out


def test_a_fixed_question_is_one_question_with_its_image(export, to):
    bank = export(to, ["board-name"], 100_000)
    (question,) = bank.questions
    (image,) = Seen(question.text).images
    assert question.files[image["src"]] == (PART_FAMILIES / "pegs.svg").read_bytes()
    assert image["alt"] == "A triangle of pegs above a row of bins"
    assert (question.boxes[0]("Galton")[0], question.boxes[0].is_shuffled) == (1, to == "moodle")
    assert "board-name: 1 variant, 1 point; `inventor` is unverified" in bank.out


def test_an_irrational_key_and_its_accepted_value_are_right(export, to):
    bank = export(to, [{"family": "parcel-weight", "set": {"excess": 1}}])
    (box,) = bank.questions[0].boxes
    assert [box(text)[0] for text in ("0.631", "0.6293", "0.6285", "0.628", "0.369")] == [1, 1, 1, 0, 0]
    assert "Also right: 0.6293. A printed table gives this." in Seen(bank.questions[0].solution).text


def test_as_choice_has_one_right_option_in_varying_positions(export, to):
    bank = export(to, [{"family": "coin-posterior", "as": "choice"}], 12)
    variants, positions = load_variants(bank, "coin-posterior"), set()
    for question in bank.questions:
        (box,), (part,) = question.boxes, variants[question.code].parts
        shares = [share for _, share, _ in box.choices]
        assert shares == [part.grade_response(text).name == "right" for text in box.texts]
        assert sorted(shares) == [0, 0, 0, 1]
        positions.add(shares.index(1))
    assert len(positions) > 2


@pytest.mark.parametrize(("rough", "mistake"), [(100, 25), (50, 100), (35, 0)])
def test_credit_applies_where_the_lms_allows(export, to, rough, mistake):
    bank = export(to, ["coin-posterior"], 6, credit={"rough": f"{rough}%", "mistake": f"{mistake}%"})
    shares = {"right": 1, "wrong": 0, "rough": rough / 100, "mistake": mistake / 100}
    verdicts = set()
    for code, problem in load_variants(bank, "coin-posterior").items():
        (box,), (part,) = list_boxes(bank, code), problem.parts
        for rule in part.iter_rules():
            for value in (rule.band.low * 0.999, (rule.band.low + rule.band.high) / 2, rule.band.high * 1.001):
                response = f"{float(value):.9f}"
                verdict = next(
                    (each.verdict for each in part.iter_rules() if each.band.contains(Fraction(response))), "wrong"
                )
                verdicts.add(verdict)
                assert box(response)[0] == (shares[verdict] if to == "moodle" else shares[verdict] // 1), response
    assert verdicts == shares.keys()
    assert ("full marks or none" in bank.out) == (to == "canvas")
