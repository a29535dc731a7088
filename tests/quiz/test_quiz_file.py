import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from quizgen.core.errors import QuizgenError
from quizgen.quiz.quiz_file import MAX_PROBLEMS, read_quiz
from tests.exams.course import DIE

START = "title: A\nproblems:\n  - "


@pytest.fixture(scope="module")
def read_quiz_text(tmp_path_factory):
    directory = tmp_path_factory.mktemp("quizzes")
    (directory / "families").mkdir()
    (directory / "families" / "die.md").write_text(DIE, encoding="utf-8")
    pairs = DIE.replace('["Ana", "Ben"]', '[["Ana", 1/2], ["Ben", 3]]')
    (directory / "families" / "pairs.md").write_text(pairs, encoding="utf-8")

    def read_quiz_text(text):
        (directory / "quiz.yml").write_text(text, encoding="utf-8")
        return read_quiz(directory / "quiz.yml")

    return read_quiz_text


def test_sample_quiz_is_parsed(data):
    quiz = read_quiz(data / "quiz.yml")
    assert quiz.heading[:3] == (
        "Quiz 3: conditioning, Bayes and odds",
        "Show your working. Calculators are allowed.",
        "letter",
    )
    assert [
        (problem.id, problem.family.name, problem.points, problem.parameter_filter) for problem in quiz.problems
    ] == [
        ("dice-conditional", "dice-conditional", 1, {}),
        ("bent-coin", "bent-coin", 2, {}),
        ("long-run", "bent-coin", 1, {"tosses": ["5", "6"]}),
        ("odds-table", "odds-table", 3, {}),
    ]


def test_values_stay_as_typed(read_quiz_text):
    quiz = read_quiz_text(
        "Title: 3:1\nPaper: A4\nProblems:\n- family: pairs.md\n  id: 010\n  points: 1,5\n  set: {who: [[Ana, 0.5]]}"
    )
    (problem,) = quiz.problems
    assert (quiz.heading.title, problem.id, problem.points * 2) == ("3:1", "010", 3)
    assert problem.parameter_filter == {"who": ['["Ana", 1/2]']}


@pytest.mark.parametrize(
    ("text", "expected_message"),
    [
        ("", "empty"),
        ("title: A", "needs `problems`"),
        ("title: A\nproblems: []", "1 to 200 problems"),
        (START + "dei", "quiz.yml:3: There is no family `dei`. Did you mean `die`"),
        (START + "die\n  - die", "quiz.yml:4: .* line 3 .* its own `id`"),
        (START + "{family: die, pionts: 2}", "Did you mean `points`"),
        (START + "{family: die, points: -1}", "from 0 to 10,000"),
        (START + "{family: die, points: 1e999999999}", "from 0 to 10,000"),
        (START + "{family: die, points: 1/0}", "from 0 to 10,000"),
        (START + "{family: die, set: {side: 6}}", "Did you mean `sides`"),
        (START + "{family: die, set: {sides: 99}}", "cannot be 99"),
        (START + "{family: die, set: {sides: []}}", "needs a value"),
        (START + "die\npaper: legal", "quiz.yml:4: `paper` must be"),
        (START + 'die\ninstructions: "\\beta"', "control character"),
    ],
)
def test_error_names_its_line_and_cause(read_quiz_text, text, expected_message):
    with pytest.raises(QuizgenError, match=expected_message):
        read_quiz_text(text)


def test_problem_count_limit_is_inclusive(read_quiz_text):
    text = "title: A\nproblems:\n" + "".join(f"- {{family: die, id: p{n}}}\n" for n in range(MAX_PROBLEMS))
    assert len(read_quiz_text(text).problems) == MAX_PROBLEMS
    with pytest.raises(QuizgenError, match="not 201"):
        read_quiz_text(text + "- die")


WORDS = st.sampled_from(["die", "6", "1/0", "0.5", ".", "''", "Ana", "*a", "9**9**9", "'['", "~", "é", '"\\0"', "a4"])
NAMES = st.sampled_from(["family", "id", "points", "set", "sides", "who", "title", "paper", "problems"])
VALUES = st.recursive(
    WORDS,
    lambda inner: (
        st.lists(inner, max_size=3).map(lambda items: f"[{', '.join(items)}]")
        | st.dictionaries(NAMES, inner, max_size=3).map(lambda d: f"{{{', '.join(f'{k}: {d[k]}' for k in d)}}}")
    ),
    max_leaves=5,
)
TEMPLATES = [
    "@",
    START + "@",
    START + "die\npaper: @",
    *(START + f"family: die\n    {name}: @" for name in ("points", "id", "set", "set:\n      who")),
]


@settings(max_examples=400)
@given(st.sampled_from(TEMPLATES), VALUES)
@pytest.mark.slow
def test_any_yaml_gives_a_quiz_or_an_error(read_quiz_text, template, value):
    try:
        quiz = read_quiz_text(template.replace("@", value))
    except QuizgenError as error:
        assert "quiz.yml" in str(error)
    else:
        assert all(problem.id and problem.points >= 0 for problem in quiz.problems)
