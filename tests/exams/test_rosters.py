"""Rosters in one table: file formats, headings and errors."""

import datetime
import io

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from quizgen.core.errors import QuizgenError
from quizgen.exams.roster import MAX_STUDENTS, read_roster
from quizgen.exams.roster_columns import ColumnSelection
from quizgen.tabular import cells
from tests.tabular.workbook_builders import BUILDERS, Formatted, build_xlsx, replace_in_package

PLAIN = "id,name\n0071,Zoë Brandt\n0305,Émile Façon\n"
DATE = Formatted(datetime.date(2027, 5, 13), "d-mmm", "13-May")
STUDENTS = [("0071", "Zoë Brandt"), ("0305", "Émile Façon")]
CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Essay (12)
,,,,,Manual Posting
    Points Possible,,,,,5.00
"Brandt, Zoë",51,0071,zb,Lab A,
"Façon, Émile",52,0305,ef,Lab B,
"Student, Test",99,,77aa01,Lab A,
"""


@pytest.fixture(scope="module")
def parse_roster(tmp_path_factory):
    path = tmp_path_factory.mktemp("rosters") / "roster.csv"

    def parse_roster(content, encoding=None, **selection):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_roster(path, ColumnSelection(**selection), encoding)

    return parse_roster


def get_students(roster):
    return [entry.student[:2] for entry in roster.entries]


EQUIVALENT_ROSTERS = {
    "plain": PLAIN,
    "excel": PLAIN.replace("\n", "\r\n").encode("utf-8-sig"),
    "windows": PLAIN.replace(",", ";").encode("cp1252"),
    "unicode text": PLAIN.replace(",", "\t").encode("utf-16"),
    "old mac": PLAIN.replace("\n", "\r"),
    "separator line": "sep=;\n" + PLAIN.replace(",", ";"),
    "titled": "List, spring;;\n;;\nSTUDENT NO.;Given Name;Surname\n0071; Zoë;Brandt \n;;\n0305;Émile;Façon\nTotal;2;",
    "moodle": "First name,Last name,ID number,Email address\nZoë,Brandt,0071,z@x.edu\nÉmile,Façon,0305,e@x.edu",
    "german": "Name;Vorname;Matrikelnummer\nBrandt;Zoë;0071\nFaçon;Émile;0305",
    "guarded ids": 'id,name\n="0071",Zoë Brandt\n\'0305,Émile Façon',
    "pasted twice": "id,name\n0071,Zoë Brandt\nid,name\n0305,Émile Façon",
    "decomposed": PLAIN.replace("ë", "e\u0308").replace(" B", "\xa0B"),
    "markdown fence": f"```\n{PLAIN}```\n",
    "divider": PLAIN.replace("name\n", "name\n---,---\n"),
    "no header": PLAIN.removeprefix("id,name\n"),
    "student is the id": PLAIN.replace("id,", "student,"),
    **{
        name: build({"Notes": [["Read me"]], "Class": [["Class"], [], ["ID", "Name"], *STUDENTS]})
        for name, build in BUILDERS.items()
    },
    **{
        f"{name} padded numbers": build(
            {"Class": [["ID", "Name"], *([Formatted(int(id_), "0000", id_), name] for id_, name in STUDENTS)]}
        )
        for name, build in BUILDERS.items()
    },
}


@pytest.mark.parametrize("variant", EQUIVALENT_ROSTERS)
def test_equivalent_files_give_the_same_students(parse_roster, variant):
    assert get_students(parse_roster(EQUIVALENT_ROSTERS[variant])) == STUDENTS


@pytest.mark.parametrize(
    "replacements",
    [
        {
            "schemas.openxmlformats.org/spreadsheetml/2006/": "purl.oclc.org/ooxml/spreadsheetml/",
            "schemas.openxmlformats.org/officeDocument/2006/": "purl.oclc.org/ooxml/officeDocument/",
        },
        {'<fills count="2">': '<fills count="3"><fill/>'},
        {'ref="A1:B3"': 'ref="A1"'},
        {" Brandt": "_x000D_\nBrandt"},
    ],
    ids=["strict open xml", "empty fill", "wrong dimension", "carriage return"],
)
def test_xlsx_dialects_give_the_same_students(parse_roster, replacements):
    data = replace_in_package(build_xlsx({"Class": [["id", "name"], *STUDENTS]}), replacements)
    assert get_students(parse_roster(data)) == STUDENTS


def test_canvas_metadata_rows_are_skipped_and_identity_columns_are_kept(parse_roster):
    first, second = parse_roster(CANVAS).entries
    assert (first.student, second.student.id) == (("0071", "Brandt, Zoë", "Lab A"), "0305")
    assert ",".join(first.identity) == "Student,ID,SIS User ID,SIS Login ID,Section"
    assert first.identity["ID"] == "51"
    assert parse_roster(CANVAS, id="sis login id").entries[0].student.id == "zb"


def test_moodle_without_id_numbers_uses_email_as_id(parse_roster):
    (entry,) = parse_roster("First name,Surname,ID number,Email address\nZoë,Brandt,,z@x.edu").entries
    assert entry[:2] == (("z@x.edu", "Zoë Brandt", ""), {"ID number": "", "Email address": "z@x.edu"})


@pytest.mark.parametrize("title", ["", "Name\n", "Students\nName\n", "STAT 101 class list\n\n"])
@pytest.mark.parametrize("names", [["Zoë Brandt", "Cher", "Ann Sum"], ["Brandt, Zoë", "Patel, Sid", "Last, Jo"]])
def test_list_of_names_uses_names_as_ids(parse_roster, title, names):
    assert get_students(parse_roster(title + "\n".join(names))) == [(name, name) for name in names]


def test_comment_in_unused_column_is_skipped_and_comment_in_id_column_warns(parse_roster):
    roster = parse_roster("id,name,notes\n1,Ann Lee,\n,,ask the office\nprinted on Monday,,")
    assert get_students(roster) == [("1", "Ann Lee"), ("printed on Monday", "")]
    assert "no name for `printed on Monday`" in roster.notes[0]


def test_columns_can_be_chosen_by_heading_or_number(parse_roster):
    text = "Indeks,Imię,Nazwisko,Sala\n0071,Zoë,Brandt,A\n0305,Émile,Façon,B"
    assert get_students(parse_roster(text, id="1", names=["2", "3"])) == STUDENTS
    roster = parse_roster(text, id="indeks", names=["Imie", "Nazwisko"], section="Sala")
    assert (get_students(roster), roster.entries[1].student.section) == (STUDENTS, "B")


def test_guessed_encoding_is_reported_and_can_be_overridden(parse_roster):
    data = "id,name\n1,Łucja Dvořák".encode("cp1250")
    assert "--encoding" in parse_roster(data).notes[0]
    assert get_students(parse_roster(data, "cp1250")) == [("1", "Łucja Dvořák")]


INVALID_ROSTERS = [
    ("id,name\n0071,A\n\n9,B\n71,C", {}, "`0071` and `71` in rows 2 and 5"),
    ("Ann Lee\nBo\nann lee", {}, "rows 1 and 3.*add a column headed `id`"),
    (PLAIN.replace("0305", ""), {}, "roster.csv:3: There is no id in row 3.*--id-column"),
    (CANVAS.replace("0305", ""), {"id": "SIS User ID"}, "roster.csv:5: There is no id in row 5"),
    ("Student ID,Student Number,Name\n1,2,A", {}, "column 1 .* or 2 .*--id-column 1"),
    ("Code,Name\nA123,Ann\nB456,Bo", {}, "column 1 may hold ids"),
    ("ID,Teilnehmer\n1,Ann Lee", {}, "--name-column 2"),
    ("Indeks;Osoba\n0071;Ann", {}, "The columns are 1 `Indeks`, 2 `Osoba`"),
    (PLAIN, {"id": "nmae"}, "Did you mean `name`"),
    ("id,name\n1,Brandt, Zoë", {}, "roster.csv:2: This row has more cells"),
    ('id,name\n1,"Ann\n2,Bo', {}, "roster.csv:2: A quotation mark"),
    ("id,name\n1.23457E+11,Ann", {}, "A spreadsheet has turned this id"),
    (build_xlsx({"A": [["id", "name"], [DATE, "Ann"]]}), {}, "roster.csv:2: A spreadsheet has turned"),
    ("id,name\n", {}, "no students"),
    (b"", {}, "no students"),
    (b"PK\x03\x04 cut short", {}, "not an XLSX, XLS or ODS workbook"),
    (b"\xd0\xcf\x11\xe0", {}, "damaged or has a password"),
    (PLAIN, {"encoding": "klingon"}, "no encoding `klingon`"),
    (PLAIN, {"encoding": "ascii"}, "not ascii text"),
    ("id,name\n1," + "a" * 201, {}, "limit of 200"),
    ("id,name\n1," + "a" * 200_000, {}, "longer than the limit"),
    ("id" + ",x" * cells.MAX_COLUMNS, {}, "limit of 2,000 columns"),
]


@pytest.mark.parametrize(("content", "options", "message"), INVALID_ROSTERS, ids=[case[2] for case in INVALID_ROSTERS])
def test_invalid_roster_is_rejected_with_location_and_cause(parse_roster, content, options, message):
    with pytest.raises(QuizgenError, match=message):
        parse_roster(content, **options)


@pytest.mark.slow
def test_student_limit_boundary(parse_roster):
    text = "id\n" + "".join(f"{number}\n" for number in range(MAX_STUDENTS))
    assert len(parse_roster(text).entries) == MAX_STUDENTS
    with pytest.raises(QuizgenError, match="1 to 10,000 students"):
        parse_roster(text + "one-more")


@pytest.mark.slow
def test_cell_beyond_the_row_limit_is_rejected(parse_roster):
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"] = book.active["XFD1048576"] = "id"
    book.save(buffer)
    with pytest.raises(QuizgenError, match="limit of 50,000 rows"):
        parse_roster(buffer.getvalue())


HTML_TABLE = "<html><body><table>\n<tr><td>Ann Lee</td></tr>\n</table></body></html>"
NOT_TABLES = [
    (HTML_TABLE, "holds HTML"),
    (HTML_TABLE.encode("utf-16"), "holds HTML"),
    ("\ufeff\n<TABLE border=1>\n<TR><TD>Ann</TD></TR></TABLE>", "holds HTML"),
    ("MIME-Version: 1.0\nX-Document-Type: Workbook\n", "holds HTML"),
    ('<?xml version="1.0"?>\n<Workbook>\n</Workbook>', "holds XML"),
    ('[[{"firstname": "Ann"}]]', "holds JSON"),
    (b"%PDF-1.7\n%\xe2\xe3\n", "holds PDF"),
    ("{\\rtf1\\ansi\nAnn Lee}", "holds RTF"),
    (b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR", "not a table"),
    ("title: Quiz\nproblems:\n- die", "roster.csv:1: This is not a roster.*`title: Quiz` is not a name"),
    ("<p>Ann Lee</p>\n<p>Bo</p>", "not a roster"),
    ("Dear all\nThe list that you asked for will be with you by the end of the week", "roster.csv:2: This is not a"),
]


@pytest.mark.parametrize(("content", "message"), NOT_TABLES, ids=range(len(NOT_TABLES)))
def test_file_that_is_not_a_table_is_rejected_with_its_format(parse_roster, content, message):
    with pytest.raises(QuizgenError, match=message):
        parse_roster(content)


TOKENS = [
    *",;\t\"\n\n\r \x00='",
    "id",
    "name",
    "Student",
    "SIS User ID",
    "First name",
    "007",
    "7",
    "Zoë A",
    "Total",
    "²",
]
COLUMN = st.sampled_from([None, None, None, "1", "9", "0", "name", "", "?"])


@pytest.mark.slow
@settings(max_examples=400)
@given(st.lists(st.sampled_from(TOKENS), max_size=25).map("".join) | st.binary(max_size=40), COLUMN, COLUMN)
def test_arbitrary_input_gives_unique_ids_or_an_error(parse_roster, content, id_column, name_column):
    try:
        ids = [
            student
            for student, _ in get_students(parse_roster(content, id=id_column, names=[name_column] * bool(name_column)))
        ]
    except QuizgenError as error:
        assert "roster.csv" in str(error)
    else:
        assert all(ids)
        assert len(set(ids)) == len(ids) > 0


@pytest.mark.parametrize("file_format", ["xlsx", "ods"])
@settings(max_examples=40)
@given(offset=st.integers(4, 10**4), mask=st.integers(1, 255))
def test_corrupt_zip_workbook_gives_the_students_or_an_error(parse_roster, file_format, offset, mask):
    data = bytearray(EQUIVALENT_ROSTERS[file_format])
    data[4 + offset % (len(data) - 4)] ^= mask
    try:
        assert get_students(parse_roster(bytes(data))) == STUDENTS
    except QuizgenError as error:
        assert "roster.csv" in str(error)


@pytest.mark.parametrize(
    "second_table",
    [
        "id,name,email\n0412,Cy Specimen,cy@example.org\n",
        "name,id\nCy Specimen,0412\n",
        "Student ID,Full name,Email\n0412,Cy Specimen,cy@example.org\n",
    ],
)
def test_concatenated_tables_with_different_headers_are_rejected(parse_roster, second_table):
    with pytest.raises(QuizgenError, match="Rows 1 and 4 are headers with different columns"):
        parse_roster(PLAIN + second_table)
