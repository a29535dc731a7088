"""Mutated and ill-typed models give an answer or a located `QuizgenError`, and run no outside code."""

import os
import random
import re

import pytest

from quizgen.core.errors import QuizgenError, SourceText
from quizgen.language import limits
from quizgen.language.values import contains_type
from quizgen.solver.model import Model
from tests.solver.random_models import RandomModel

SEEDS = int(os.environ.get("QUIZGEN_SEEDS", "600"))
ATOMS = [
    "0", "-1", "0.5", "1e3", "1e999", "9**9**9", "10**30", "None", "True", "'a'", "''", "[]", "{}", "{1}", "{1: 2}",
    "[[]]", "beta(1, 2)", "at_most", "v0", "die(2)", "E(v0)", "1j", "b''", "...", "__builtins__", "().__class__",
    "exec('1')", "(yield)", "[x async for x in []]", "[1 for () in [[]]]", "[1 for [] in [[]]]",
]  # fmt: skip
FUNCTIONS = [
    "sum", "prod", "min", "max", "abs", "len", "all", "any", "sorted", "set", "range", "zip", "count", "span", "die",
    "flip", "pick", "repeat", "draw", "beta", "P", "E", "Var", "hedge", "distribution", "exactly", "__import__",
]  # fmt: skip
SIGNS = [*"+-*/%<>=,.:;()[]{}'\\#$@\n\r\t\f\0é−\ud800", "**", "//", "==", " in ", " if ", " for ", " not ", ":=", ""]


def make_mutated_model(seed):
    generator = random.Random(seed)
    tokens = re.findall(r"\w+|\W", RandomModel(seed).text)
    for _ in range(generator.choice([1, 1, 2, 3])):
        position = generator.choice(
            [index for index, token in enumerate(tokens) if token.isalnum() or generator.random() < 0.15]
        )
        token = tokens[position]
        tokens[position] = generator.choice(FUNCTIONS if token in FUNCTIONS else ATOMS if token.isalnum() else SIGNS)
    return "".join(tokens)


def make_ill_typed_model(seed):
    generator = random.Random(seed)

    def make_expression(depth):
        if not depth:
            return generator.choice(ATOMS[:21])
        a, b, c = (make_expression(generator.randrange(depth)) for _ in range(3))
        sign, function = (
            generator.choice(["+", "-", "*", "/", "//", "%", "**", "<", "in", "or"]),
            generator.choice(FUNCTIONS),
        )
        shapes = [f"({a} {sign} {b})", f"{function}({a})", f"{function}({a}, {b})", f"{function}()", f"{a}[{b}]"]
        return generator.choice([*shapes, f"{a}[{b}:{c}]", f"[{a}, {b}]", f"[{a} for v0 in {b}]", f"(-{a})"])

    return f"v0 = repeat(2, die(2))\nanswer = {generator.choice(['E', 'distribution', ''])}({make_expression(3)})"


@pytest.mark.slow
@pytest.mark.parametrize(("make_model", "min_solved_share"), [(make_mutated_model, 0.06), (make_ill_typed_model, 0.03)])
@pytest.mark.timeout(60 + SEEDS // 10)
def test_no_traceback_no_float_and_no_outside_code(make_model, min_solved_share, monkeypatch):
    monkeypatch.setattr(limits, "MAX_STEPS", 50_000)
    solved = 0
    for seed in range(SEEDS):
        text = make_model(seed)
        try:
            values = Model(SourceText(text, "fuzz.md"), ["k", "p"]).solve({"k": 2, "p": 1})
        except QuizgenError as error:
            assert re.match(r"fuzz\.md:\d+: ", str(error)), text
        except Exception as error:
            pytest.fail(f"{error!r} from\n{text}")
        else:
            solved += 1
            assert not contains_type(tuple(values.values()), float), text
            assert not re.search(r"__|exec|yield|async", re.sub("#.*", "", text)), text
    assert solved / SEEDS > min_solved_share
