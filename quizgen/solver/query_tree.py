"""A query's call, split into the parts that the planner treats differently."""

import ast
from typing import NamedTuple

from quizgen.language.compiler import make_call_node
from quizgen.language.primitives import Primitive
from quizgen.solver.ast_utils import make_tuple_node
from quizgen.solver.queries import require_condition


class Query(NamedTuple):
    """`values` are evaluated in each world where `given` holds, and `constants` once."""

    primitive: Primitive
    node: ast.expr
    values: list[ast.expr]
    constants: list[ast.expr]
    given: ast.expr | None

    def get_observation(self) -> ast.expr:
        """Return code for the tuple of `values` where `given` holds, and for `()` elsewhere."""
        is_event = self.primitive.name == "P"
        observation: ast.expr = make_tuple_node(
            value if is_event else make_call_node("bounded", value) for value in self.values
        )
        if test := self.given:
            checked = (
                test
                if isinstance(test, ast.Compare)
                else ast.copy_location(make_call_node(require_condition, test), test)
            )
            observation = ast.IfExp(checked, observation, make_tuple_node([]))
        return ast.copy_location(observation, self.node)
