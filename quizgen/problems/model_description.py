"""Describe a model in plain English, with one variant's values, for comparison with the wording of its question."""

import ast
import re
from collections import Counter

from quizgen.core.errors import QuizgenError
from quizgen.document.value_formatting import format_as_text
from quizgen.language.compiler import Compiler
from quizgen.language.primitives import PRIMITIVES
from quizgen.language.resolver import get_builtin_name, get_dict_entry
from quizgen.language.values import Environment, Relation, Value, format_truncated
from quizgen.solver.ast_utils import get_free_names, is_draw, is_query
from quizgen.solver.model import Model

_OPERATOR_PHRASES: dict[type, str] = {
    ast.Add: "+", ast.Sub: "−", ast.Mult: "×", ast.Div: "÷", ast.FloorDiv: "÷ (rounded down)", ast.Mod: "modulo",
    ast.Pow: "to the power", ast.Eq: "is", ast.NotEq: "is not", ast.Lt: "is less than", ast.LtE: "is at most",
    ast.Gt: "is more than", ast.GtE: "is at least", ast.In: "is among", ast.NotIn: "is not among",
}  # fmt: skip
_COMPOUND_NODE_TYPES = (ast.BinOp, ast.BoolOp, ast.IfExp, ast.ListComp, ast.GeneratorExp, ast.SetComp)
_MAX_LISTED_ITEMS = 12
_EVENT_PARAMETERS = ("event", "given", "until")


def describe_model(model: Model, parameters: Environment) -> list[str]:
    """Return one sentence for each line of `model`, with names between backticks."""
    describer = _ModelDescriber(model, parameters)
    sentences = []
    for name, tree in model.lines.items():
        tree = describer.select_branch(tree)
        verb = "is true when" if describer.is_event(tree) else "is"
        sentences.append(f"`{name}` {verb} {describer.describe_node(tree)}.")
    return sentences


class _ModelDescriber:
    def __init__(self, model: Model, parameters: Environment) -> None:
        self.compiler = Compiler(model.source, {})
        self.parameters = parameters

    def evaluate_constant(self, node: ast.expr) -> tuple[Value, ...]:
        """Return `(value,)` if the parameters determine `node`, and otherwise `()`."""
        if any(is_draw(part) or is_query(part) for part in ast.walk(node)) or get_free_names(node) - {*self.parameters}:
            return ()
        try:
            return (self.compiler.compile_expression(node)(self.parameters),)
        except QuizgenError:  # in a branch that this variant never takes
            return ()

    def select_branch(self, node: ast.expr) -> ast.expr:
        while isinstance(node, ast.IfExp) and (test := self.evaluate_constant(node.test)):
            node = node.body if test[0] else node.orelse
        return node

    def is_event(self, node: ast.expr) -> bool:
        negation = isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not)
        test = isinstance(node, ast.Call) and get_builtin_name(node) in (None, "all", "any")
        return (negation or test or isinstance(node, ast.Compare | ast.BoolOp)) and not self.evaluate_constant(node)

    def is_count(self, node: ast.expr) -> bool:
        """Return whether the slice bound `node` is known to count from the front."""
        return any(type(value) is int and value >= 0 for value in self.evaluate_constant(node))

    def describe_event(self, node: ast.expr) -> str:
        node = self.select_branch(node)
        return (
            self.describe_node(node)
            if self.is_event(node) or self.evaluate_constant(node)
            else f"{self.describe_operand(node)} is true"
        )

    def describe_operand(self, node: ast.expr) -> str:
        node = self.select_branch(node)
        compound = isinstance(node, _COMPOUND_NODE_TYPES) or is_draw(node) or is_query(node) or self.is_event(node)
        return (
            f"({self.describe_node(node)})"
            if compound and not self.evaluate_constant(node)
            else self.describe_node(node)
        )

    def describe_node(self, node: ast.expr) -> str:
        node = self.select_branch(node)
        if value := self.evaluate_constant(node):
            return _describe_value(value[0])
        match node:
            case ast.Name(name):
                return f"`{name.partition('$')[0]}`"
            case ast.Call():
                return self.describe_call(node)
            case ast.BinOp(left, op, right):
                return f"{self.describe_operand(left)} {_OPERATOR_PHRASES[type(op)]} {self.describe_operand(right)}"
            case ast.Compare(left, ops, rights):
                pairs = zip([left, *rights], ops, rights, strict=False)
                return " and ".join(
                    f"{self.describe_node(a)} {_OPERATOR_PHRASES[type(op)]} {self.describe_node(b)}"
                    for a, op, b in pairs
                )
            case ast.BoolOp(op, events):
                # Omit an operand that the parameters make the identity: "or false" and "and true" say nothing.
                identity = isinstance(op, ast.And)
                events = [
                    x for x in events if not any(value is identity for value in self.evaluate_constant(x))
                ] or events
                phrases = [
                    f"({self.describe_event(x)})" if isinstance(x, ast.BoolOp) else self.describe_event(x)
                    for x in events
                ]
                return (" and " if isinstance(op, ast.And) else " or ").join(phrases)
            case ast.UnaryOp(ast.Not(), event):
                return f"it is false that {self.describe_event(event)}"
            case ast.UnaryOp(op, operand):
                return ("−" if isinstance(op, ast.USub) else "+") + self.describe_operand(operand)
            case ast.IfExp(test, body, other):
                if isinstance(test, ast.Call) and get_builtin_name(test) == "flip":
                    condition = f"with probability {self.describe_operand(test.args[0])}"
                else:
                    condition = f"if {self.describe_event(test)}"
                return f"{self.describe_operand(body)} {condition}, and otherwise {self.describe_node(other)}"
            case ast.Subscript(items, ast.Slice(None, ast.expr() as stop, None)) if self.is_count(stop):
                return f"the first {self.describe_operand(stop)} of {self.describe_operand(items)}"
            case ast.Subscript(items, ast.Slice() as bounds):
                ends = [
                    self.describe_node(end) if end else word
                    for end, word in ((bounds.lower, "0"), (bounds.upper, "the end"))
                ]
                until = "to just before" if bounds.upper else "up to"
                step = f", in steps of {self.describe_node(bounds.step)}" if bounds.step else ""
                return f"the items of {self.describe_operand(items)} from index {ends[0]} {until} {ends[1]}{step}"
            case ast.Subscript(items, index):
                return f"entry {self.describe_operand(index)} of {self.describe_operand(items)}"
            case ast.List(items) | ast.Tuple(items) | ast.Set(items):
                return f"[{', '.join(map(self.describe_operand, items))}]"
            case ast.Dict(keys, items):
                return (
                    "{"
                    + ", ".join(
                        f"{self.describe_node(k)}: {self.describe_operand(x)}"
                        for k, x in zip(keys, items, strict=True)
                        if k
                    )
                    + "}"
                )
            case ast.DictComp(generators=loops):
                key, item = get_dict_entry(node)
                return f"{self.describe_operand(key)}: {self.describe_operand(item)}{self.describe_loops(loops)}"
        assert isinstance(node, ast.ListComp | ast.GeneratorExp | ast.SetComp)
        return self.describe_operand(node.elt) + self.describe_loops(node.generators)

    def describe_loops(self, loops: list[ast.comprehension], quantifier: str = "for each") -> str:
        return "".join(
            f", {quantifier} {self.describe_target(loop.target)} in {self.describe_operand(loop.iter)}"
            + "".join(f" where {self.describe_event(test)}" for test in loop.ifs)
            for loop in loops
        )

    def describe_target(self, node: ast.expr) -> str:
        return " and ".join(f"`{x.id.partition('$')[0]}`" for x in ast.walk(node) if isinstance(x, ast.Name))

    def describe_call(self, node: ast.Call) -> str:
        function = get_builtin_name(node)
        arguments = [*node.args, *(keyword.value for keyword in node.keywords)]
        if function is None:
            return "{} is {} {}".format(*map(self.describe_node, [arguments[0], node.func, arguments[1]]))
        match arguments:
            case [ast.GeneratorExp(event, loops) | ast.ListComp(event, loops)] if function in ("any", "all"):
                quantifier = "for some" if function == "any" else "for every"
                return f"{self.describe_loops(loops, quantifier).removeprefix(', ')}, {self.describe_event(event)}"
        primitive = PRIMITIVES[function]
        parameters = dict(enumerate(primitive.parameters))
        phrases = {
            index: self.describe_event(argument)
            if parameters.get(index) in _EVENT_PARAMETERS
            else self.describe_operand(argument)
            for index, argument in enumerate(x.body if isinstance(x, ast.Lambda) else x for x in arguments)
            if not (primitive.state_parameters and isinstance(argument, ast.Constant) and argument.value is None)
        }
        has_condition = parameters.get(len(arguments) - 1) == "given"
        condition = f", given that {phrases.pop(len(arguments) - 1)}" if has_condition else ""
        for description in primitive.descriptions:
            if set(map(int, re.findall(r"\{(\d)\}", description))) == set(phrases):
                return description.format(*map(phrases.get, range(len(arguments)))) + condition
        return f"{function}({', '.join(phrases.values())})"


def _describe_value(value: Value) -> str:
    if type(value) is not tuple:
        return format_as_text(value) if type(value) in (Relation, bool) else format_truncated(value)
    counts = Counter(value)
    if len(counts) < len(value) and len(value) > 4:
        items = [f"{count} × {format_truncated(item)}" for item, count in counts.items()]
    else:
        items = list(map(format_truncated, value))
    if len(items) > _MAX_LISTED_ITEMS:
        items = [*items[:3], "…", f"{items[-1]} ({len(value)} in all)"]
    return f"[{', '.join(items)}]"
