"""A first run of `make`, and `reprint`."""

import os
import shutil
import subprocess
import sys
from collections import Counter
from fractions import Fraction

import pytest

from quizgen.exams.issue_record_json import read_record, serialize_record
from quizgen.exams.variant_assignment import generate_paper_code
from quizgen.problems.family_loader import read_family
from tests.exams.course import CLASS, DIE, SIX, pdf_text

pytestmark = pytest.mark.slow


def test_make_writes_six_consistent_files(course, data):
    shutil.copytree(data / "families", course.directory / "families", dirs_exist_ok=True)
    shutil.copy(data / "quiz.yml", course.directory)
    assert "3 papers of 4 problems, out of 7 in all." in course.make()
    assert set(course.files()) == SIX
    rows, papers, key = course.key(), course.text("papers.pdf"), course.text("key.pdf")
    expected_header = "paper,student,name,number,problem,part,numerator,denominator,decimal,low,high,points,answer"
    assert ",".join(rows[0]) == expected_header
    for row in rows:
        assert float(row["low"]) <= Fraction(int(row["numerator"]), int(row["denominator"])) <= float(row["high"])
        assert row["paper"] in papers
        assert row["low"].replace("-", "−") in key
    assert sum(float(row["points"]) for row in rows) == pytest.approx(3 * 7)
    assert papers.index("José Müller") < papers.index("Nguyễn Thị Ánh") < papers.index("Pat O'Neil & #1 *_$")
    assert {params["tosses"] for (*_, problem), params in course.numbers().items() if problem == "long-run"} <= {
        "5",
        "6",
    }


def test_seed_gives_stable_variants_and_codes(course):
    course.make("--seed", "pinned")
    assert [(params["sides"], params["who"][1:-1]) for params in course.numbers().values()] == [
        ("38", "Ben"),
        ("27", "Ana"),
        ("39", "Ana"),
        ("31", "Ben"),
        ("9", "Ben"),
        ("24", "Ana"),
    ]
    assert [paper.code for _, paper in course.record().iterate_papers()] == ["RTP3D", "WXRWP", "FK9KM"]


def test_paper_is_independent_of_other_students(course):
    course.make()
    whole_class = course.numbers()
    course.out = course.directory / "other"
    course.roster("9,Somebody Else", CLASS[1])
    course.make()
    assert all(whole_class[key] == params for key, params in course.numbers().items() if key[0] != "9")


def test_seed_gives_identical_bytes_across_processes_and_directories(course, tmp_path_factory):
    course.make()
    first = course.files()
    course.directory = shutil.copytree(course.directory, tmp_path_factory.mktemp("elsewhere") / "copy")
    course.out = course.directory / "other"
    settings = {**os.environ, "PYTHONHASHSEED": "7", "TZ": "Asia/Tokyo", "LC_ALL": "C"}
    subprocess.run([sys.executable, "-m", "quizgen", *course.call("--seed", "s")], env=settings, check=True)
    assert course.files() == first


def test_default_seed_is_random_per_directory(course, quizgen):
    seeds = set()
    for name in ("first", "second"):
        course.out = course.directory / name
        output = quizgen(*course.call()).out
        seeds.add(seed := course.record().seed)
        assert len(seed) == 32
        assert seed not in output
        assert [name for name, data in course.files().items() if seed.encode() in data] == ["issued.json"]
    assert len(seeds) == 2


def test_versions_get_distinct_non_practice_variants(course):
    course.family(DIE.replace("span(5, 44)", "span(5, 12)"))
    course.quiz("die")
    checker = read_family(course.directory / "families" / "die.md").get_checker()
    usable = sum(not checker.family.is_practice(values) for values in checker.family.parameters.iterate_variants())
    assert "identical" not in course.make("--versions", usable)
    assert [student for student, *_ in course.numbers()] == [str(number) for number in range(1, usable + 1)]
    assert not any(checker.family.is_practice({"sides": int(p["sides"])}) for p in course.numbers().values())
    output = course.make("--versions", 2 * usable)
    assert f"{2 * usable} papers are identical" in output
    assert set(Counter(map(str, course.numbers().values())).values()) == {2}


def test_paper_repeats_a_question_only_when_variants_are_exhausted(course):
    course.quiz(*(f"{{family: die, id: p{n}, set: {{sides: 7}}}}" for n in range(3)))
    assert "`p2` has too few variants" in course.make()
    for _, paper in course.record().iterate_papers():
        assert paper.items[0].variant.params != paper.items[1].variant.params


def test_family_without_exam_variants_is_rejected_with_advice(course):
    course.family(DIE.replace("span(5, 44)", "[4]"))
    output = course.refusal()
    assert "quiz.yml:3" in output
    assert "add values to the lists under `params`" in output
    assert not course.out.exists()


def test_paper_code_checksum_detects_one_mistyped_symbol():
    codes = set()
    for student in range(3000):
        codes.add(generate_paper_code("s", str(student), 1, codes).casefold())
    assert len(codes) == 3000
    assert not set("".join(codes)) & set("0o1il5s2z8beauv")
    assert len({(at, code[:at], code[at + 1 :]) for code in codes for at in range(5)}) == 5 * 3000


def test_reprint_needs_only_the_record(course, quizgen):
    course.make()
    enrollment, paper = course.record().find_paper("00522")
    shutil.rmtree(course.directory / "families")
    for who in ("522", paper.code.lower(), enrollment.student.name):
        assert quizgen("reprint", course.out, who).status == 0
    text = course.text(f"reprint-{paper.code}.pdf")
    assert f"die of {paper.items[0].variant.params['sides']} sides" in text
    assert "Count the faces" in text
    assert "José" not in text
    quizgen("reprint", course.out, "417", "522", "--no-solution", "--out", course.directory / "two.pdf")
    text = pdf_text(course.directory / "two.pdf")
    assert ("José" in text, "Ánh" in text, "Count the faces" in text) == (True, True, False)
    assert "Did you mean `00522`?" in quizgen("reprint", course.out, "00523").err
    assert "whole class" in quizgen("reprint", course.out, "522", "--out", course.out / "papers.pdf").err


def test_reprint_preserves_formatting_of_computed_parameter(course, quizgen):
    course.family(DIE.replace('["Ana", "Ben"]', "span(0.1, 0.4, 0.1)").replace("<<who>>", "Player <<who>>"))
    course.make()
    first = course.files()
    assert "differently" not in course.make()
    assert course.files() == first
    assert "Player 0." in course.text("papers.pdf")


def test_reprint_rejects_stored_key_that_fails_the_check(course, quizgen):
    course.make()
    record = course.record()
    variant = record.students[0].papers[0].items[0].variant
    object.__setattr__(variant, "parts", (variant.parts[0]._replace(key=Fraction(1, 1000)),))
    (course.out / "issued.json").write_bytes(serialize_record(record))
    assert "no longer gives the keys" in quizgen("reprint", course.out, "417").err


def test_version_1_record_can_be_read_graded_and_printed(data, tmp_path, quizgen):
    """Never make this fixture again: it stands for the records that people hold."""
    shutil.copy(data / "record-version-1.json", tmp_path / "issued.json")
    record = read_record(tmp_path)
    assert [
        (enrollment.student.id, enrollment.is_dropped, len(enrollment.papers)) for enrollment in record.students
    ] == [
        ("00417", False, 2),
        ("00522", False, 1),
        ("01093", True, 1),
    ]
    _, paper = record.find_paper("522")
    item = paper.items[0]
    sides, part = int(item.variant.params["sides"]), item.variant.parts[0].build_part()
    assert (part.key, item.superseded[0].parts[0].key) == (Fraction(2, sides), Fraction(3, sides))
    assert part.mistakes[0].hint() == ("That counts one face.",)
    assert [item.problem for item in paper.withdrawn] == ["again"]
    status, out, err = quizgen("reprint", tmp_path, "417", "522", "1093")
    assert (status, err, "differently" in out) == (0, "", False)


def test_progress_is_shown_only_on_a_terminal(course, quizgen, monkeypatch):
    assert quizgen(*course.call()).err == ""
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    shown = quizgen(*course.call()).err
    assert "Drawing papers: 0 of 3" in shown
    assert shown.endswith(" \r")


@pytest.mark.parametrize("options", [["--versions", "0"], ["--seed", ""], ["--versions", "2", "--id-column", "id"]])
def test_invalid_arguments_exit_with_status_2(course, quizgen, options):
    assert quizgen(*course.call(*options)).status == 2


def test_advice_for_an_exhausted_built_in_family_is_to_copy_it(course):
    course.quiz("{family: waiting-for-success, set: {chance: 1/6, hits: 1, shots: 5}}")
    assert "`quizgen new NAME --from waiting-for-success --exam-only`" in course.refusal()
