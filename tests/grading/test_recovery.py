"""After `make` or `grade` is killed at any step, the next command leaves consistent outputs and loses no input."""

import shutil
import subprocess
import sys
from itertools import count

import openpyxl
import pytest

from tests.exams.course import CLASS
from tests.grading.exam import FIRST, SECOND

pytestmark = pytest.mark.slow

# Kills the process before its nth rename or deletion of a file of the output directory, or of the journal.
# With `interrupt_step`, that earlier step raises KeyboardInterrupt, so that the kill falls in the rollback.
KILL_SCRIPT = """
import itertools, os, pathlib, signal, sys
from quizgen.cli import main
kill_step, interrupt_step, directory = int(sys.argv[1]), int(sys.argv[2]), pathlib.Path(sys.argv[3])
steps = itertools.count()
def audit(event, arguments):
    if event in ("os.rename", "os.remove"):
        path = pathlib.Path(arguments[event == "os.rename"])
        if path.suffix != ".tmp" and (path.parent == directory or path.name == "journal.json"):
            step = next(steps)
            if step == kill_step:
                os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))
            if step == interrupt_step:
                raise KeyboardInterrupt
sys.addaudithook(audit)
sys.exit(main(sys.argv[4:]))
"""


def iter_killed_runs(exam, command, interrupt_step=-1):
    """Run `command` on the present output directory once for each step, and yield after each kill."""
    snapshot = shutil.copytree(exam.out, exam.directory / "snapshots/initial")
    for step in count(interrupt_step + 1):
        shutil.rmtree(exam.out)
        shutil.copytree(snapshot, exam.out)
        arguments = map(str, [step, interrupt_step, exam.out, *command])
        process = subprocess.run([sys.executable, "-c", KILL_SCRIPT, *arguments], capture_output=True, text=True)
        if process.returncode in (0, 130):
            return
        assert not process.stderr
        yield


def read_outputs(exam):
    return {name: data for name, data in exam.files().items() if not name.startswith("reprint-")}


def get_expected_outputs(exam, run):
    """Return the outputs that `run` produces, and restore the output directory."""
    snapshot = shutil.copytree(exam.out, exam.directory / "snapshots/before-run")
    run()
    outputs = read_outputs(exam)
    shutil.rmtree(exam.out)
    snapshot.rename(exam.out)
    return outputs


@pytest.mark.parametrize("interrupt_step", [-1, 4])
def test_reprint_and_grade_complete_a_killed_make(exam, quizgen, interrupt_step):
    exam.make("--retake", "522")  # The next run deletes the new-papers.pdf that this one writes.
    responses = exam.save(exam.rows())
    exam.quiz("{family: die, id: again, points: 2}", "{family: die, points: 3}")
    before, after = read_outputs(exam), get_expected_outputs(exam, exam.make)
    mixed_state_count = 0
    for _ in iter_killed_runs(exam, exam.call(), interrupt_step):
        state = read_outputs(exam)
        assert state == before or state["issued.json"] == after["issued.json"]
        mixed_state_count += state not in (before, after)
        command = ["grade", exam.out, responses] if mixed_state_count % 2 else ["reprint", exam.out, "417"]
        assert quizgen(*command).status == 0
        repaired = {name: data for name, data in read_outputs(exam).items() if name in before}
        assert repaired == after or repaired == state == before
    assert mixed_state_count >= 3


def test_answers_typed_after_a_killed_make_are_preserved(exam, quizgen):
    exam.roster(*CLASS, "7,Late Comer")
    path, kill_count = exam.out / "responses.xlsx", 0
    for _ in iter_killed_runs(exam, exam.call()):
        kill_count += 1
        workbook = openpyxl.load_workbook(path)
        workbook.active["D2"] = "17/19"
        workbook.save(path)
        typed_data = path.read_bytes()
        if kill_count % 2:
            assert (quizgen("reprint", exam.out, "417").status, path.read_bytes()) == (0, typed_data)
        exam.make()
        sheet = openpyxl.load_workbook(path).active
        assert (sheet["D2"].value, sheet["C5"].value) == ("17/19", "Late Comer")
    assert kill_count >= 8


def test_decisions_typed_after_a_killed_grade_are_preserved(exam, quizgen):
    rows = exam.rows()
    rows[0][FIRST] = "?"
    exam.grade(rows)
    rows[1][SECOND] = "0.9"
    responses, names = exam.save(rows), ["marks.csv", "gradebook.csv", "report.html"]
    before, after = read_outputs(exam), get_expected_outputs(exam, lambda: exam.grade(responses))
    kill_count = 0
    for _ in iter_killed_runs(exam, ["grade", exam.out, responses]):
        kill_count += 1
        exam.decide("0.5")
        typed_data = exam.files()["decisions.csv"]
        assert quizgen("reprint", exam.out, "417").status == 0
        repaired = read_outputs(exam)
        assert repaired["decisions.csv"] == typed_data
        assert any(all(repaired[name] == state[name] for name in names) for state in (before, after))
        history = (exam.out / ".quizgen-graded.json").read_text()
        assert "00522 (Nguyễn Thị Ánh): 3 → 1" in exam.grade(responses) or "retyped" in history
        assert exam.totals() == ["2.5", "1", "3"]
    assert kill_count >= 7
