"""Common authoring errors: each message shows the line, a caret at the error, and what to write."""

import json
import unicodedata
from pathlib import Path

import pytest

from quizgen import scaffold
from quizgen.cli import main
from quizgen.core.errors import QuizgenError, SourceText
from quizgen.core.yaml_loader import parse_yaml
from quizgen.problems.model_description import describe_model
from quizgen.solver.model import Model

BLANK = (Path(scaffold.__file__).parent / "blank.md").read_text(encoding="utf-8")
INTERPOLATION, PICK, QUERY, WORK = "<<blue>>", "marble = pick(", 'P(marble == "red")', "red / total"

# The old text, its replacement, the text at the caret, and a substring of the message.
ERROR_CASES = [
    (INTERPOLATION, "é <<bleu>>", "bleu>>", "Did you mean `blue`?"),
    (INTERPOLATION, '<<plural(red, "é") + bleu>>', "bleu>>", "Did you mean `blue`?"),
    (INTERPOLATION, "<<red +\nbleu>>", "bleu>>", "Did you mean `blue`?"),
    (INTERPOLATION, "<<blue +>>", ">> blue", "Something is missing"),
    (INTERPOLATION, "<<blue / 0>>", "blue / 0", "divides by zero"),
    (INTERPOLATION, "<<blue:.2f>>", ":.2f", "`decimal(x)`"),
    (INTERPOLATION, "<<if blue = 2>>two<<end>>", "= 2", "write `==`"),
    (INTERPOLATION, "<<if red>>a<<else if blue>>b<<end>>", "else if", "Write `elif`"),
    (INTERPOLATION, "<<end>>", "end>>", "no `<<if>>`"),
    (INTERPOLATION, "<blue>>", "<blue>>", "Write `<<blue>>`"),
    (INTERPOLATION, "{{blue}}", "{{blue}}", "Write `<<blue>>`"),
    ("steps(total)", "steps(totl)", "totl", "Did you mean `total`?"),
    ("compares red", "compares <<rde>>", "rde>>", "Did you mean `red`?"),
    ("[[answer]]", "[[anwser]]", "anwser", "Did you mean `answer`?"),
    ("[[answer]]", "<<answer>>", "answer>>", "A blank is `[[answer]]`"),
    ("[[answer]]", "[[percent(answer)]]", "percent", "money, whole, probability"),
    (r"\text{red}", r"\txet{red}", r"\txet", "Unknown command"),
    ("```model", "```modle", "modle", "Did you mean `model`?"),
    ("```model", "```python", "```python", "Its first line is ```model"),
    (QUERY + "\n```", QUERY, "```model", "runs into the `work` block"),
    ("## Solution", "## Answer", "## Answer", "`## Solution`"),
    (QUERY, 'P(marble = "red")', "marble =", "write `==`"),
    (QUERY, 'P(marble == "red" given red > 1)', "given", "given=condition"),
    (QUERY, "P(red => 1)", "=>", "`>=`"),
    (QUERY, 'P(marble == "Red")', "answer", "check its spelling"),
    (QUERY, "P(marble == “red”)", "“", 'plain `"`'),
    (QUERY, "P(len(set([1]) & set([2])) == 1)", "&", "sum(x in a for x in b)"),
    (PICK, "if red > 2:\n    x = 1\n" + PICK, "if red", "a if condition else b"),
    (PICK, "for i in range(3):\n    x = 1\n" + PICK, "for i", "repeat(n, ...)"),
    (PICK, "marble = random.choice(", "random", "`pick(items)`"),
    (WORK, "math.comb(red, 1) / total", "math", "Write `comb(...)`"),
    (WORK, "red^1 / total", "^1", "`**`"),
    (WORK, "red! / total", "!", "factorial(n)"),
    (WORK, "1 − blue / total", "−", "plain `-`"),
    (WORK, "float(red / total)", "float", "<<decimal(x)>>"),
    ("total = red", "lambda = red", "lambda", "reserved word"),
    ("total = red", "type I = red", "type I", "A name is one word"),
    (WORK, 'len(["a "red" one"])', "red", "a quote within one"),
    (WORK, "red / total if red else", "", "Something is missing"),
    ('marbles.")', 'marbles.", wen=True)', "wen", "Did you mean `when`?"),
    ("red = span(2, 12)", "red = span(12, 2)", "span", "list of `red` is empty"),
    ("red = span(2, 12)", "red = 2..12", "2..", "span(low, high)"),
]


@pytest.fixture
def run_command(tmp_path, monkeypatch, capsys):
    """Return a function that saves its text as the family `mine`, runs a command and returns the output."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "families").mkdir()

    def run_command(text, *command):
        (tmp_path / "families" / "mine.md").write_text(text, encoding="utf-8")
        main(command)
        return "".join(capsys.readouterr())

    return run_command


@pytest.mark.parametrize(("old", "new", "caret_text", "advice"), ERROR_CASES, ids=[case[1] for case in ERROR_CASES])
def test_error_shows_the_line_a_caret_and_advice(run_command, old, new, caret_text, advice):
    text = BLANK.replace(old, new, 1)
    message, line, caret, *_ = run_command(text, "check", "mine").splitlines()
    assert advice in message
    assert line.strip() == text.splitlines()[int(message.split(":")[1]) - 1].strip()
    assert line[caret.index("^") :].startswith(caret_text)


def test_long_line_is_truncated_around_the_error(run_command):
    _, line, caret = run_command(
        BLANK.replace(INTERPOLATION, "word " * 999 + "<<bleu>>" + " word" * 999), "check", "mine"
    ).splitlines()
    assert len(line) < 200
    assert line[caret.index("^") :].startswith("bleu")


def test_interpolation_in_wrong_brackets_gets_a_note(run_command):
    assert "Should it be `<<total>>`?" in run_command(BLANK.replace("of them", "of the {{total}}"), "check", "mine")


def test_decomposed_accents_are_normalized(run_command):
    text = BLANK.replace("answer", "réponse")
    output = run_command(unicodedata.normalize("NFD", text), "show", "mine.md", "--json")
    assert list(json.loads(output)["keys"]) == ["réponse"]


def test_yaml_accepts_no_break_spaces_as_indentation():
    quiz = parse_yaml(SourceText("problems:\n\xa0\xa0-\xa0family:\xa0a\xa0b\n", "quiz.yml"))
    assert quiz.value["problems"].value[0].value["family"].value == "a\xa0b"


def test_missing_colon_is_reported_on_its_line():
    with pytest.raises(QuizgenError, match=r"quiz\.yml:2: "):
        parse_yaml(SourceText("title: A quiz\nproblems\n  - urn-draws\n", "quiz.yml"))


@pytest.mark.parametrize(
    ("command", "suggestion"),
    [
        ("show mine --pgae", "Did you mean `--page`?"),
        ("export q.yml --to moodel --out x.xml", "maybe you meant 'moodle'?"),
    ],
)
def test_misspelt_option_gets_a_suggestion(capsys, command, suggestion):
    with pytest.raises(SystemExit, match="2"):
        main(command.split())
    assert suggestion in capsys.readouterr().err


def test_random_walk_is_described_in_english():
    model = "bets = repeat(3, 1 if flip(0.4) else -1)\np = P(any(bet < 0 for bet in bets[:2]))"
    assert describe_model(Model(SourceText(model, "walk.txt")), {}) == [
        "`bets` is a list of 3 independent results, each (1 with probability 0.4, and otherwise -1).",
        "`p` is the probability that for some `bet` in the first 2 of `bets`, `bet` is less than 0.",
    ]


def test_description_omits_a_constant_false_operand():
    model = Model(SourceText("a = die(6)\np = P(a == 1 or lenient)", "die.txt"), ["lenient"])
    assert describe_model(model, {"lenient": False})[1] == "`p` is the probability that `a` is 1."
