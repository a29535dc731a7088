"""Tests of the documented Python interface."""

import csv
import json
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest

import quizgen as api
from quizgen.services.scaffolding import init_course


@pytest.fixture
def course(tmp_path, monkeypatch):
    """The starter course, as the working directory."""
    init_course(tmp_path)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def read_csv(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def write_correct_responses(exam_directory, overrides):
    """Write responses.csv with every key, except for the `overrides` of each student's first answer."""
    rows = {}
    for key in read_csv(f"{exam_directory}/key.csv"):
        row = rows.setdefault(key["student"], {"student": key["student"]})
        row[f"{key['problem']}: {key['part']}"] = key["answer"] or "100%"  # A written part takes its score.
    for student_id, answer in overrides.items():
        rows[student_id][list(rows[student_id])[1]] = answer
    with Path("responses.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows["1001"])
        writer.writeheader()
        writer.writerows(rows.values())


def test_solve_returns_standard_fractions():
    answers = api.solve("a = die(6)\nb = die(6)\nanswer = P(a == 3, given=a + b <= 5)\nthird = answer + 2/15\n")
    assert answers == {"answer": Fraction(1, 5), "third": Fraction(1, 3)}
    assert type(answers["third"]) is Fraction
    with pytest.raises(api.QuizgenError, match="probability zero"):
        api.solve("p = P(True, given=die(6) == 7)")


@pytest.mark.slow
def test_family_returns_checked_variant_and_counts(data):
    family = api.load_family(data / "families" / "bent-coin.md")
    variant = family.variant({"prior": Fraction(1, 2), "bias": 0.8, "tosses": 1, "heads": 1})
    assert variant.keys == {"posterior": Fraction(8, 13)}
    assert type(variant.keys["posterior"]) is type(variant.params["bias"]) is Fraction
    assert family.check().usable == 674


@pytest.mark.slow
def test_make_exam_matches_command_and_prints_nothing(course, quizgen, capsys):
    exam = api.make_exam("quiz.yml", course / "exams/api", roster=Path("roster.csv"), seed=7, id_column=1)
    assert tuple(capsys.readouterr()) == ("", "")
    assert quizgen("make", "quiz.yml", "--roster", "roster.csv", "--seed", 7, "--out", "exams/cli").status == 0
    keys = read_csv("exams/cli/key.csv")
    assert read_csv("exams/api/key.csv") == keys
    assert exam.paper_codes == {key["student"]: key["paper"] for key in keys}
    assert exam.problem_ids == ["two-marbles", "dice-conditional", "coin-posterior", "losing-streak"]
    assert (exam.max_total, type(exam.max_total), exam.is_new) == (8, Fraction, True)
    assert {path.name for path in exam.files if path.is_file()} >= {"papers.pdf", "key.pdf", "issued.json"}
    assert any("can be predicted" in note for note in exam.notes)


@pytest.mark.slow
def test_make_exam_reads_lone_retake_string_as_one_id(course):
    first = api.make_exam("quiz.yml", "exams/a", versions=12)
    second = api.make_exam("quiz.yml", "exams/a", versions=12, retake="12")
    assert [key for key, code in second.paper_codes.items() if code != first.paper_codes[key]] == ["12"]
    assert (second.new_paper_codes, second.is_new) == ([second.paper_codes["12"]], False)


@pytest.mark.slow
def test_grade_exam_returns_totals_reviews_and_changes(course, capsys):
    api.make_exam("quiz.yml", "exams/a", roster="roster.csv", seed="grading")
    write_correct_responses("exams/a", {"1002": "about half"})
    grades = api.grade_exam("exams/a", "responses.csv")
    assert {key: student.total for key, student in grades.students.items()} == {
        "1001": 8, "1002": None, "1003": 8, "1004": 8,
    }  # fmt: skip
    [review] = grades.reviews
    assert (review.student_id, review.answer, review.kind) == ("1002", "about half", "unreadable")
    student = grades.students["1001"]
    assert {part.verdict for part in student.parts} == {"right", "scored"}
    numbers = [grades.max_total, student.total, *(value for part in student.parts for value in part[-2:])]
    assert set(map(type, numbers)) == {Fraction}
    assert grades.changes is None
    assert all(path.is_file() for path in grades.files)

    write_correct_responses("exams/a", {})
    regraded = api.grade_exam(course / "exams/a", course / "responses.csv")
    assert (regraded.students["1002"].total, regraded.reviews) == (8, [])
    assert [(change.before, change.after) for change in regraded.changes] == [("", "8")]
    assert tuple(capsys.readouterr()) == ("", "")


@pytest.mark.slow
@pytest.mark.parametrize(("target", "suffix"), [("moodle", ".xml"), ("Canvas", ".zip")])
def test_export_bank_matches_command_and_reserves_questions(course, quizgen, capsys, target, suffix):
    bank = api.export_bank("quiz.yml", f"api{suffix}", to=target, variants=4, seed="s")
    assert tuple(capsys.readouterr()) == ("", "")
    assert "reserved" in Path("quizgen-ledger.txt").read_text(encoding="utf-8")
    quizgen("export", "quiz.yml", "--to", target, "--variants", 4, "--seed", "s", "--out", f"cli{suffix}")
    assert bank.path.read_bytes() == Path(f"cli{suffix}").read_bytes()
    assert json.loads(bank.record_path.read_bytes())["bank"] == bank.code
    assert [problem[:3] for problem in bank.problems[:2]] == [("two-marbles", 1, 4), ("dice-conditional", 2, 4)]
    assert type(bank.problems[0].points) is Fraction


@pytest.mark.slow
@pytest.mark.parametrize("preamble", ["", "threading.Thread(target=time.sleep, args=[600], daemon=True).start()"])
def test_large_export_runs_once_in_script_without_main_guard(course, preamble):
    Path("large.yml").write_text(
        "title: A\nproblems:\n"
        + "".join(
            f"- {{family: {name}, id: {name}{n}}}\n" for name in ("coin-posterior", "odds-table") for n in range(8)
        )
    )
    export = "quizgen.export_bank('large.yml', 'bank.xml', to='moodle', variants=100)"
    Path("script.py").write_text(f"import threading, time, quizgen\n{preamble}\nprint('started')\nprint({export}.path)")
    process = subprocess.run([sys.executable, "script.py"], capture_output=True, encoding="utf-8", timeout=300)
    assert (process.stdout, process.stderr) == ("started\nbank.xml\n", "")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: api.make_exam("quiz.yml", "docs/exam", versions=2), "would publish"),
        (lambda: api.export_bank("quiz.yml", "docs/bank.xml", to="moodle", variants=2), "would publish"),
        (lambda: api.grade_exam("docs", "roster.csv"), "would publish"),
        (lambda: api.make_exam("quiz.yml", "mine", versions=2), "papers.pdf"),
        (lambda: api.export_bank("quiz.yml", "mine/bank.xml", to="moodle", variants=2), "bank.xml"),
        (lambda: api.make_exam("quiz.yml", "a"), "either --roster or --versions"),
        (lambda: api.make_exam("quiz.yml", "a", versions=2, roster="roster.csv"), "either --roster or --versions"),
        (lambda: api.make_exam("quiz.yml", "a", versions=0), "--versions needs a number from 1 to 10,000, not 0"),
        (lambda: api.make_exam("quiz.yml", "a", versions=2, seed=" "), "--seed is empty"),
        (lambda: api.make_exam("missing.yml", "a", versions=2), "missing.yml: "),
        (lambda: api.make_exam("quiz.yml", "roster.csv/a", versions=2), "roster.csv"),
        (lambda: api.export_bank("quiz.yml", "a.xml", to="paper", variants=2), "moodle or canvas, not `paper`"),
        (lambda: api.export_bank("quiz.yml", "a.xml", to="moodle", variants=0), "1 or more, not 0"),
        (lambda: api.grade_exam("missing", "roster.csv"), "issued.json"),
    ],
)
def test_refused_call_raises_quizgen_error_and_changes_no_file(course, call, message):
    def read_files():
        paths = filter(Path.is_file, course.rglob("*"))
        return {path: path.read_bytes() for path in paths if not path.name.startswith((".", "quizgen-ledger"))}

    Path("mine").mkdir()
    for name in ("papers.pdf", "bank.xml"):
        Path("mine", name).write_text("my own file")
    original_files = read_files()
    with pytest.raises(api.QuizgenError, match=message):
        call()
    assert read_files() == original_files
