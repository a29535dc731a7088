"""Text stays text, and the structure is what each LMS imports."""

import json
import re
import subprocess
import sys

import pytest

from quizgen.export.lms.html_renderer import convert_for_mathjax
from tests.export.lms.readers import Seen, read_qti_documents

MARKUP_TEXT = (
    "<script>alert(1)</script> & &amp; &#125; ]]> } ~ \\\\ \\} \\# # \"quoted\" 'single' {1:NUMERICAL:=5} {#1} _______ "
    "$$x$$ \\[y\\] `z` @@PLUGINFILE@@/a $IMS-CC-FILEBASE$ (y) :-) 8-o [tex]a[/tex] {mlang de} =cmd() ends in \\"
)
FILTER_TRIGGERS = ("(y)", ":-)", "8-o", "[tex]", "{mlang", "@@", "$$", "\\[", "$IMS")


@pytest.mark.parametrize("second", [False, True])
def test_text_stays_text_in_a_question_a_hint_and_a_solution(export, family, to, second):
    params = f"words = fixed({json.dumps(MARKUP_TEXT)})"
    family("n", "<<words>> [[x]]", 'mistake(x, -x, "<<words>>")', params, solution="<<words>>", second=second)
    question = export(to, ["own"]).questions[0]
    n = re.search(r"Take (\d+)", question.text)[1]
    assert len(question.boxes) == (2 if second and to == "moodle" else 1)
    assert question.boxes[0](n)[0]
    for markup in (question.text, question.solution, question.hints or question.boxes[0](f"-{n}")[1]):
        seen = Seen(markup)
        assert MARKUP_TEXT in seen.text
        assert not seen.formulas
        assert "script" not in seen.tags
        assert to == "canvas" or not [text for text in FILTER_TRIGGERS if text in markup]


def test_formulas_with_cloze_syntax_are_preserved(export, family, to):
    latex = r"\{a\} ~ \# \frac{1}{2} \begin{matrix} a & b \\ c & d \end{matrix} x^{1:NM:2}"
    family("n", rf"\({latex}\) [[x]]", rf'mistake(x, -x, r"See \({latex}\)")', second=True)
    question = export(to, ["own"]).questions[0]
    n = re.search(r"Take (\d+)", question.text)[1]
    for markup in (question.text, question.hints) if to == "canvas" else (question.text,):
        assert [formula.split() for formula in Seen(markup).formulas] == [latex.split()]
    assert question.boxes[0](n)[0]


@pytest.mark.parametrize(
    ("latex", "expected"),
    [
        (r"P(A \mid B) = \frac{P(A \cap B)}{P(B)}", "P(A ∣ B) = P(A∩B)/P(B)"),
        (r"\{a\} < \#", "{a} < #"),
        (r"2\frac{1}{6}\frac{1}{5}", "2(1/6)(1/5)"),
        (r"\frac{1}{2}x + \frac{a}{2b} + \frac{1}{n(n-1)}", "(1/2)x + a/(2b) + 1/(n(n−1))"),
        (r"\binom{5}{2} p^2 q^{n+1} \frac{1}{2}^3", "(5 choose 2)p^2 q^(n+1)(1/2)^3"),
    ],
)
def test_cloze_hint_shows_a_formula_as_plain_text(export, family, latex, expected):
    family("n / n", work=rf'mistake(x, -x, r"See \({latex}\).")', second=True)
    _, hint = export("moodle", ["own"]).questions[0].boxes[0]("-1")
    assert Seen(hint).text == f"See {expected}."


def test_numerical_hint_keeps_its_formula_as_latex(export, family):
    family("n / n", work=r'mistake(x, -x, r"See \(\frac{1}{2}\).")')
    _, hint = export("moodle", ["own"]).questions[0].boxes[0]("-1")
    assert Seen(hint).formulas == [r"\frac{1}{2}"]


def test_text_that_looks_like_a_blank_placeholder_stays_text(export, family, to):
    family("n", "<<words>> [[x]]", params='words = fixed("<?x> \ufdd10\ufdd2")')
    assert "<?x> \ufffd0\ufffd" in Seen(export(to, ["own"]).questions[0].text).text


@pytest.mark.parametrize(
    ("latex", "expected"),
    [
        (r"a<b>c", r"a\lt b\gt c"),
        (r"w_\text{bent}", r"w_\text{bent}"),
        (r"w_\text{R{\&}D}", r"w_{\text{R}{\&}\text{D}}"),
        (r"\text{50\%}", r"{\text{50}{\%}}"),
        (r"\text{a{\textbackslash}<}", r"{\text{a}{\backslash}{\lt}}"),
    ],
)
def test_latex_is_converted_for_mathjax(latex, expected):
    assert convert_for_mathjax(latex) == expected


def test_titles_and_ids_stay_text(export, to):
    title, name = '/<b>"A" & B</b> ]]> 1/2/', "<i>/x & y"
    bank = export(to, [{"family": "coin-posterior", "id": name}], title=title, instructions=f"```\n{MARKUP_TEXT}\n```")
    [group] = bank.groups
    assert group.questions[0].name == f"{name} {group.questions[0].code}"
    if to == "moodle":
        assert re.fullmatch(re.escape(title) + r" \(bank \w{8}\)", group.name[2])
        assert group.name[3:] == [f"1. {name} (1 point)"]
    else:
        settings = read_qti_documents(bank.path)[2]
        assert (settings.findtext("title"), group.name) == (title, name)
        assert Seen(settings.findtext("description")).text.strip() == MARKUP_TEXT


def test_a_control_character_does_not_break_the_xml(export, family, to):
    family("n", "a\x01b [[x]]")
    assert "a\ufffdb" in export(to, ["own"]).questions[0].text


def test_figure_is_attached_as_an_svg_file(export, family, to):
    family("n", '\n\n<<bars({"a<b": n, "c": 1})>>\n\n[[x]]')
    question = export(to, ["own"]).questions[0]
    [image] = Seen(question.text).images
    assert b"a&lt;b" in question.files[image["src"]]
    assert b"var(--" not in question.files[image["src"]]


def test_moodle_has_a_category_for_each_problem_and_cloze_for_several_parts(export):
    single, several = export("moodle", ["coin-posterior", {"family": "odds-table", "points": 6}], 2).groups
    assert (single.name[-1], several.name[-1]) == ("1. coin-posterior (1 point)", "2. odds-table (6 points)")
    assert [question.kind for question in single.questions + several.questions] == ["numerical"] * 2 + ["cloze"] * 2
    assert [box.weight for box in several.questions[0].boxes] == [2, 2, 2]


def test_canvas_has_a_group_with_the_full_question_for_each_part(export):
    bank = export("canvas", [{"family": "odds-table", "points": 2}], 3)
    assert [group.name for group in bank.groups] == [f"odds-table, part {n} of 3" for n in (1, 2, 3)]
    assert sum(group.points for group in bank.groups) == pytest.approx(2, abs=1e-12)
    assert read_qti_documents(bank.path)[2].findtext("points_possible") == "2.0"
    for index, group in enumerate(bank.groups):
        for question in group.questions:
            assert "table" in Seen(question.text).tags
            blanks = re.findall(r">(your answer|\(not asked here\))<", question.text)
            assert [blank == "your answer" for blank in blanks] == [n == index for n in range(3)]
            assert len(question.boxes[0].ranges) == 1


def test_canvas_quiz_is_unpublished_with_results_hidden(export):
    settings = read_qti_documents(export("canvas", ["coin-posterior"]).path)[2]
    assert (settings.findtext("available"), settings.findtext("hide_results")) == ("false", "always")


def test_a_question_that_canvas_would_discard_is_refused(export, family):
    family("n", "Long. " * 3000 + "[[x]]")
    bank = export("canvas", ["own"])
    assert (bank.status, bank.path.exists()) == (1, False)
    assert "own.md:" in bank.err
    assert "longer than Canvas's limit of 16,000 characters" in bank.err


def collect_tag_paths(node, path=""):
    """Return every path of tags, with the attributes that are not free text."""
    fixed = {name: "" if name in ("href", "title") or "ident" in name else value
             for name, value in node.attrib.items() if "schemaLocation" not in name}  # fmt: skip
    path = f"{path}/{node.tag}"
    return {(path, *sorted(fixed.items()))}.union(*(collect_tag_paths(child, path) for child in node))


@pytest.mark.slow
def test_the_qti_has_the_structure_that_text2qti_writes(export, tmp_path):
    (tmp_path / "peer.txt").write_text(
        "Quiz title: Peer\n\nGROUP\npick: 1\n\n1.  One?\n... Solution\n-   Hint\n=   [0.1, 0.2]\n\n"
        "1.  Two?\n=   0.25 +- 0.005\n\nEND_GROUP\n",
        encoding="utf-8",
    )
    convert = "from text2qti.config import Config; from text2qti.quiz import Quiz; from text2qti.qti import QTI; "
    convert += "QTI(Quiz(open('peer.txt').read(), config=Config())).save('peer.zip')"
    subprocess.run([sys.executable, "-c", convert], cwd=tmp_path, check=True)
    manifest, questions, settings, _ = read_qti_documents(export("canvas", ["coin-posterior"], 2).path)
    peer_manifest, peer_questions, peer_settings, _ = read_qti_documents(tmp_path / "peer.zip")
    # text2qti writes no precision answer, which differs from its answer with a margin only in `vargt`.
    for node in questions.iter("vargt"):
        node.tag = "vargte"
    assert collect_tag_paths(questions) == collect_tag_paths(peer_questions)
    assert collect_tag_paths(settings) <= collect_tag_paths(peer_settings)
    assert collect_tag_paths(manifest) <= collect_tag_paths(peer_manifest)
