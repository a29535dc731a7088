"""Sections, texts and languages in an export, and the record that restores them."""

import json
import shutil
from pathlib import Path

import pytest

from quizgen.exams.issued_exams import fingerprint_question, read_exam
from tests.export.lms.readers import Seen, read_texts

pytestmark = pytest.mark.slow

DATA = Path(__file__).parents[2] / "data"


@pytest.fixture
def export_sections(export, tmp_path):
    shutil.copytree(DATA / "part-families", tmp_path / "families")
    return lambda to, sections, variants=2, **heading: export(to, None, variants, sections=sections, **heading)


@pytest.fixture
def midterm(export_sections, tmp_path, to):
    (tmp_path / "cover.md").write_text("You have **50 minutes**.\n\n![Pegs](pegs.svg)\n", encoding="utf-8")
    shutil.copy(DATA / "part-families" / "pegs.svg", tmp_path)
    (tmp_path / "appendix.md").write_text(r"Use \(P(A)\).", encoding="utf-8")
    sections = [
        {"title": "Short", "shuffle": True, "problems": ["board-name", {"family": "coin-posterior", "as": "choice"}]},
        {"title": "Long", "instructions": "Be *brief*.", "choose": 1, "problems": ["wait-for-heads", "parcel-weight"]},
    ]
    return export_sections(to, sections, cover="cover.md", appendix="appendix.md", credit={"follow_through": "100%"})


def test_texts_are_exported_and_the_summary_names_what_is_not(midterm):
    texts = {name: Seen(markup) for name, markup in read_texts(midterm.to, midterm.path).items()}
    assert texts.keys() == {"Cover", "Short", "Long", "Appendix"}
    assert ("strong" in texts["Cover"].tags, texts["Appendix"].formulas) == (True, ["P(A)"])
    assert texts["Cover"].images[0]["alt"] == "Pegs"
    assert texts["Long"].text == "LongBe brief.Answer 1 of these 2 problems."
    assert "cannot `choose` in “Long”: it counts all 2 problems, for 2 points in place of 1." in midterm.out
    assert "`shuffle`" in midterm.out
    assert "no `credit` for `follow_through`" in midterm.out


def test_again_gives_the_same_bytes_without_the_source_files(midterm, quizgen, tmp_path):
    shutil.rmtree(tmp_path / "families")
    (tmp_path / "cover.md").unlink()
    record_path, again_path = Path(f"{midterm.path}.record-1.json"), tmp_path / "again" / midterm.path.name
    result = quizgen("export", "--again", record_path, "--out", again_path)
    assert result.status == 0, result.err
    assert again_path.read_bytes() == midterm.path.read_bytes()
    assert Path(f"{again_path}.record-1.json").read_bytes() == record_path.read_bytes()


def test_the_ledger_reserves_the_fingerprints_that_the_record_gives(midterm, tmp_path):
    questions = read_exam(Path(f"{midterm.path}.record-1.json")).questions
    ledger = (tmp_path / "quizgen-ledger.txt").read_text(encoding="utf-8")
    assert len(questions) == 7
    for question in questions:
        assert fingerprint_question(question)
        assert all(fingerprint in ledger for fingerprint in fingerprint_question(question))


def test_a_frozen_version_2_record_opens(quizgen, tmp_path):
    record_path = shutil.copy(DATA / "export-record-2" / "bank.xml.record-1.json", tmp_path)
    result = quizgen("export", "--again", record_path, "--out", tmp_path / "again.xml")
    assert result.status == 0, result.err
    expected = json.loads(Path(record_path).read_bytes())
    assert expected["format"] == 2
    assert json.loads((tmp_path / "again.xml.record-1.json").read_bytes()) == expected


def test_a_quiz_without_new_settings_writes_version_1(export, to):
    bank = export(to, [{"family": "coin-posterior", "space": "page"}], paper="letter")
    assert json.loads(Path(f"{bank.path}.record-1.json").read_bytes())["format"] == 1


def test_draw_divides_the_problems_into_disjoint_pools(export_sections, to):
    bank = export_sections(
        to, [{"title": "A", "draw": 2, "problems": ["coin-posterior", "parcel-weight", "board-name"]}]
    )
    pools = [{question.name.split()[0] for question in group.questions} for group in bank.groups]
    assert pools == [{"coin-posterior", "board-name"}, {"parcel-weight"}]
    assert "divided into 2 sets" in bank.out


def test_draw_among_problems_of_several_questions_is_reported(export_sections, to):
    bank = export_sections(to, [{"title": "A", "draw": 1, "problems": ["wait-for-heads", "board-name"]}])
    assert {question.name.split()[0] for question in bank.questions} == {"wait-for-heads", "board-name"}
    assert "cannot `draw` in “A”" in bank.out


def test_the_language_changes_the_text_and_not_the_marking(export_sections, quizgen, tmp_path, to):
    sections = [{"title": "A", "problems": [{"family": "parcel-weight", "set": {"excess": 1}}]}]
    bank = export_sections(to, sections, 1, language="de")
    (question,) = bank.questions
    assert "0,631" in Seen(question.solution).text
    assert question.boxes[0]("0.631")[0] == 1
    assert "never a comma" not in question.text
    again_path = tmp_path / f"again{bank.path.suffix}"
    assert quizgen("export", "--again", f"{bank.path}.record-1.json", "--out", again_path).status == 0
    assert again_path.read_bytes() == bank.path.read_bytes()
