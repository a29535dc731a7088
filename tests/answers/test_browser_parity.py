import json
from collections import Counter

import pytest

from quizgen.answers.expression_text import serialize_grammar
from quizgen.answers.number_parser import grade_response
from quizgen.core.catalogues import Language, use_language
from quizgen.core.rational import parse_fraction
from quizgen.web.practice.marking_data import serialize_part
from tests.answers.answer_cases import (
    VERDICTS,
    generate_expression_responses,
    generate_parts,
    generate_responses,
    iterate_listed_answers,
    list_displayed_forms,
    part_of,
)

_GRADE_ALL = """async (rows) => {
  const { gradeResponse } = quizgen.importModule("answers.js");
  const verdicts = JSON.parse(rows).map(([part, response]) => gradeResponse(part, response));
  return JSON.stringify(verdicts.map((item) => [item.name, item.value?.join("/"), item.message, item.mistake]));
}"""


@pytest.fixture(scope="module")
def course(build_site):
    return build_site({"docs/index.md": "# Home\n\n/// practice | dice-conditional\n///\n"})


def serialize_with_options(part):
    return serialize_part(part) | {"expressions": part.allows_expressions}


def grade_in_browser(page, rows):
    verdicts = json.loads(
        page.evaluate(_GRADE_ALL, json.dumps([(serialize_with_options(part), response) for part, response, *_ in rows]))
    )
    return [(name, value and parse_fraction(value), message, mistake) for name, value, message, mistake in verdicts]


def test_listed_answers_get_their_verdicts(course, visit):
    rows = list(iterate_listed_answers())
    actual = [
        (response, name)
        for (_, response, _), (name, *_) in zip(rows, grade_in_browser(visit(course), rows), strict=True)
    ]
    assert actual == [(response, verdict) for _, response, verdict in rows]


def test_key_is_right_in_every_displayed_form(course, visit):
    rows = [(part, response) for part in generate_parts(300) for response in list_displayed_forms(part)]
    assert {name for name, *_ in grade_in_browser(visit(course), rows)} == {"right"}


def test_python_and_the_browser_agree_on_verdict_value_message_and_mistake(course, visit):
    long = [(part_of("7"), piece * count) for piece in ("9", "😀", "1,", "²") for count in (500, 1000, 1001)]
    rows = [*generate_responses(250), *iterate_listed_answers(), *long]
    verdicts = grade_in_browser(visit(course), rows)
    for (part, response, *_), in_browser in zip(rows, verdicts, strict=True):
        name, value, message, mistake = grade_response(part, response)
        assert in_browser == (name, value, message, mistake and mistake.number), (part.key, response)
    counts = Counter(name for name, *_ in verdicts)
    assert len(rows) > 8_000
    assert all(counts[name] > 200 for name in VERDICTS)


@pytest.mark.slow
@pytest.mark.parametrize(("code", "count"), [("en", 3000), ("de", 600)])
def test_python_and_the_browser_agree_on_generated_expressions(course, visit, code, count):
    page = visit(course)
    with use_language(Language(code)):
        page.evaluate(
            "(grammar) => Object.assign(quizgen.importModule('answer-grammar.js').defaultExport, grammar)",
            serialize_grammar(),
        )
        rows = [*generate_expression_responses(count), *generate_responses(count // 100), *iterate_listed_answers(code)]
        verdicts = grade_in_browser(page, rows)
        for (part, response, *_), in_browser in zip(rows, verdicts, strict=True):
            name, value, message, mistake = grade_response(part, response)
            assert in_browser == (name, value, message, mistake and mistake.number), (part.key, response)
    counts = Counter(name for name, *_ in verdicts[:count])
    assert all(counts[name] > count / 20 for name in ("right", "mistake", "wrong", "unreadable"))
