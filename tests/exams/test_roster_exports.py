"""Rosters in the layouts that learning management systems export, from `make` through to the gradebook."""

import pytest

from quizgen.exams.roster import read_roster
from tests.grading.exam import Exam

ADA, BEN = "Ada Example", "Ben Sample"
BLACKBOARD = """"Last Name","First Name","Username","Student ID","Last Access","Availability","Total [Total Pts: 5] |41"
"Example","Ada","ada.e","0990001","2027-01-04 10:00:00","Yes",""
"Sample","Ben","ben.s","","","Yes",""
"Tutor_PreviewUser","Tia","tia_previewuser","","","Yes",""
"""
CANVAS_ROSTER = """Student Name,Student ID,Student SIS ID,Email,Section Name
Ada Example,501,00990001,ada@example.org,A
Ben Sample,502,00501,ben@example.org,A
"""
BRIGHTSPACE = """OrgDefinedId,Username,Last Name,First Name,Q Points Grade <Numeric MaxPoints:5>,End-of-Line Indicator
#0990001,#ada.e,Example,Ada,,#
#0990002,#ben.s,Sample,Ben,,#
"""
EMAILS = [("ada@example.org", ADA), ("ben@example.org", BEN)]
# Each export, the expected (id, name) pairs, and Ada's expected `ID`, `SIS User ID` and `SIS Login ID`.
EXPORTS = {
    "canvas class roster": (
        CANVAS_ROSTER + "Test Student,599,,,A",
        [("00990001", ADA), ("00501", BEN)],
        ("501", "00990001", "ada@example.org"),
    ),
    "canvas analytics": (
        "Full name,Sortable name,Canvas user id,Overall course grade,Email,SIS Id\n"
        'Ada Example,"Example, Ada",501,91%,ada@example.org,00990001\nBen Sample,"Sample, Ben",502,,ben@example.org,',
        [("00990001", ADA), ("ben@example.org", BEN)],
        ("501", "00990001", "ada@example.org"),
    ),
    "canvas groups": (
        "name,canvas_user_id,user_id,login_id,sections,group_name\nAda Example,501,00990001,ada.e,A,",
        [("00990001", ADA)],
        ("501", "00990001", "ada.e"),
    ),
    "canvas gradebook": (
        "Student,ID,SIS User ID,SIS Login ID,Section,Essay (12)\n    Points Possible,,,,,5\n"
        '"Example, Ada",501,00990001,ada.e,A,\n"Sample, Ben",502,,ben.s,A,\n"Student, Test",599,,77aa01,A,',
        [("00990001", "Example, Ada"), ("ben.s", "Sample, Ben")],
        ("501", "00990001", "ada.e"),
    ),
    "moodle participants": (
        '"First name","Last name","Email address",Groups\nAda,Example,ada@example.org,A\nBen,Sample,ben@example.org,',
        EMAILS,
        ("", "ada@example.org", "ada@example.org"),
    ),
    "moodle grades": (
        'First name,Last name,ID number,Institution,Department,Email address,"Course total (Real)",'
        "Last downloaded from this course\nAda,Example,0990001,,,ada@example.org,-,1799280000\n"
        "Ben,Sample,,,,ben@example.org,-,1799280000\nOverall average,,,,,,4,",
        [("0990001", ADA), ("ben@example.org", BEN)],
        ("", "0990001", "ada@example.org"),
    ),
    "blackboard csv": (BLACKBOARD, [("0990001", ADA), ("ben.s", BEN)], ("", "0990001", "ada.e")),
    "blackboard xls": (
        BLACKBOARD.replace(",", "\t").encode("utf-16"),
        [("0990001", ADA), ("ben.s", BEN)],
        ("", "0990001", "ada.e"),
    ),
    "brightspace": (BRIGHTSPACE, [("0990001", ADA), ("0990002", BEN)], ("", "0990001", "ada.e")),
    "brightspace usernames": (
        "Username,Last Name,First Name,End-of-Line Indicator\n#ada.e,Example,Ada,#",
        [("ada.e", ADA)],
        ("", "ada.e", "ada.e"),
    ),
    "gradescope roster": (
        "First Name,Last Name,SID,Email,Role\nAda,Example,0990001,ada@example.org,Student\n"
        "Tia,Tutor,,tia@example.org,Instructor\nTom,Tutor,0990009,tom@example.org,TA",
        [("0990001", ADA)],
        ("", "0990001", "ada@example.org"),
    ),
    "gradescope grades": (
        "Name,SID,Email,Sections,Total Score,Max Points,Status\nAda Example,0990001,ada@example.org,A,4,5,Graded\n"
        "unidentified student,,,,3,5,Graded",
        [("0990001", ADA)],
        ("", "0990001", "ada@example.org"),
    ),
    "google classroom csv": (
        "Last Name,First Name,Email Address,Essay\nDate,,,4-Jan-2027\n,,Points,100\n"
        "Example,Ada,ada@example.org,88\nSample,Ben,ben@example.org,",
        EMAILS,
        ("", "ada@example.org", "ada@example.org"),
    ),
    "google classroom sheet": (
        "Probability,,,,4 Jan\nPeriod 2,,,,Essay\nOpen Classroom,,,,100\nClass average,,,88%,88\n"
        "Example,Ada,ada@example.org,88%,88\nSample,Ben,ben@example.org,,",
        EMAILS,
        ("", "ada@example.org", "ada@example.org"),
    ),
}


@pytest.fixture
def exam(tmp_path, quizgen):
    return Exam(tmp_path, quizgen)


def write_roster(exam, content):
    path = exam.directory / "roster.csv"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def get_gradebook_ids(exam):
    exam.grade(exam.rows())
    row = exam.table("gradebook.csv")[0]
    return row["ID"], row["SIS User ID"], row["SIS Login ID"]


@pytest.mark.parametrize("export", EXPORTS)
def test_export_gives_its_students_and_gradebook_ids(exam, export):
    content, expected_students, expected_ids = EXPORTS[export]
    assert [entry.student[:2] for entry in read_roster(write_roster(exam, content)).entries] == expected_students
    exam.make()
    assert get_gradebook_ids(exam) == expected_ids


@pytest.mark.slow
@pytest.mark.parametrize(
    ("export", "issued_roster"),
    [
        # Ben's SIS id equals Ada's issued id.
        ("canvas class roster", f"id,name,Email\n501,{ADA},ada@example.org\n502,{BEN},ben@example.org"),
        ("brightspace", f"Username,name\n#ada.e,{ADA}\n#ben.s,{BEN}"),
        ("brightspace", f"name\n{ADA}\n{BEN}"),
    ],
)
def test_papers_issued_under_another_id_column_are_kept(exam, export, issued_roster):
    write_roster(exam, issued_roster)
    exam.make()
    issued_numbers, issued_keys = exam.numbers(), exam.key()
    content, _, expected_ids = EXPORTS[export]
    write_roster(exam, content)
    assert "keep their ids" in exam.make()
    assert (exam.numbers(), exam.key()) == (issued_numbers, issued_keys)
    assert get_gradebook_ids(exam) == expected_ids
    write_roster(exam, content.replace("Sample", "Renamed"))
    if "name\n" + ADA not in issued_roster:
        exam.make()
        assert exam.numbers() == issued_numbers


def test_new_student_cannot_take_a_paper_through_an_id_from_another_column(exam):
    write_roster(exam, f"id,name\n501,{ADA}")
    exam.make()
    write_roster(exam, CANVAS_ROSTER)
    assert "The id `00501` of Ben Sample was issued to Ada Example" in exam.refusal()
