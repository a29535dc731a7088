"""A reference solver in which Python itself runs the model once along every path through its draws.

It shares no code with quizgen, merges no worlds and summarizes no lists.
"""

import ast
import math
import operator
from collections import Counter
from fractions import Fraction

MAX_PATHS = 1_500
QUERY_PARAMETERS = {
    **dict.fromkeys(["E", "Var", "SD", "entropy", "count_outcomes", "distribution"], ("x",)),
    **dict.fromkeys(["Cov", "Corr", "independent"], ("x", "y")),
    "P": ("event",),
    "hedge": ("returns",),
    "quantile": ("x", "p"),
}


class SquareRoot:
    """A root that the random models only ever square."""

    def __init__(self, square):
        self.square = square

    def __pow__(self, exponent):
        assert exponent == 2
        return self.square


class PathLimitError(Exception):
    """The model has more than `MAX_PATHS` paths."""


class ZeroProbabilityError(Exception):
    """The condition of a query holds on no path."""


class _PythonTranslator(ast.NodeTransformer):
    """Makes lists tuples and numbers exact, and delays the arguments of `repeat` and of the queries."""

    def __init__(self, earlier_names):
        self.earlier_names = earlier_names

    def visit(self, node):
        node = self.generic_visit(node)
        match node:
            case ast.List() | ast.ListComp() | ast.GeneratorExp():
                text = f"tuple({ast.unparse(node)})"
            case ast.Set() | ast.SetComp():
                text = f"frozenset({ast.unparse(node)})"
            case ast.Constant(float(value)):
                text = f"Fraction('{value}')"
            case ast.BinOp(left, ast.Div(), right):
                text = f"Fraction({ast.unparse(left)}, {ast.unparse(right)})"
            case ast.Call(ast.Name("repeat")):
                count, item = _bind_arguments(node, "n", "expression")
                text = f"tuple([({item}) for _ in range({count})])"
            case ast.Call(ast.Name("markov")):
                start, step, until, steps = _bind_arguments(node, "start", "step", "until", "steps")
                is_finished = f"count == {steps}" if until == "True" else until
                text = f"run_chain({start}, lambda state: {step}, lambda state, count: {is_finished})"
            case ast.Call(ast.Name("stationary")):  # for a step that does not depend on the state
                text = "(lambda state: {1})({0})".format(*_bind_arguments(node, "start", "step"))
            case ast.Call(ast.Name(query)) if query in QUERY_PARAMETERS:
                *values, given = _bind_arguments(node, *QUERY_PARAMETERS[query], "given")
                observe = f"lambda {', '.join(self.earlier_names)}: [({'), ('.join(values)})] if ({given}) else []"
                text = f"run_query({query!r}, {observe})"
            case _:
                return node
        return ast.parse(text, mode="eval").body


def _bind_arguments(call, *parameters):
    arguments = dict(zip(parameters, call.args, strict=False)) | {item.arg: item.value for item in call.keywords}
    return [ast.unparse(arguments[name]) if name in arguments else "True" for name in parameters]


def _make_range(first, stop=None, step=1):
    return tuple(range(first) if stop is None else range(first, stop, step))


def _run_chain(state, step, is_finished):
    count = 0
    while not is_finished(state, count):
        state, count = step(state), count + 1
    return {"state": state, "steps": count}


BUILTINS = {
    "run_chain": _run_chain,
    "Fraction": Fraction,
    "abs": lambda value: abs(value),
    "count": lambda items, value: list(items).count(value),
    "len": lambda items: len(items),
    "prod": lambda items: math.prod(items),
    "range": _make_range,
    "set": lambda items=(): frozenset(items),
    "sorted": lambda items, reverse=False: tuple(sorted(items, reverse=reverse)),
    "span": lambda low, high, step=1: tuple(range(low, high + 1, step)),
    "sum": lambda items, start=0: sum(items, start) if type(start) is not str else start + "".join(items),
    "zip": lambda *lists: tuple(zip(*lists, strict=False)),
    "floor": lambda x: math.floor(x),
    "ceil": lambda x: math.ceil(x),
    "sqrt": lambda x: math.sqrt(x),
    "exp": lambda x: math.exp(x),
    "log": lambda x, base: math.log(x, base),
    "pi": math.pi,
    "at_most": operator.le,
    "at_least": operator.ge,
    "exactly": operator.eq,
    "less_than": operator.lt,
    "more_than": operator.gt,
}


class NaiveSolver:
    """Solves the model `text` on construction."""

    def __init__(self, text, parameters):
        self.runs = []
        self.answers = {}
        self.path_count = 0
        functions = {
            "run_query": self.run_query,
            "pick": self.pick_item,
            "draw": self.draw_items,
            "die": lambda n: self.pick_item(range(1, n + 1)),
            "flip": lambda p: self.pick_item([True, False], [p, 1 - p]),
            # This has the mean of the Beta distribution, so it is exact for a value that is flipped once.
            "beta": lambda a, b: self.pick_item([1, 0], [a, b]),
        }
        self.names = []
        self.worlds = [((), Fraction(1))]
        for line in ast.parse(text).body:
            source = ast.unparse(_PythonTranslator(self.names).visit(line.value))
            evaluate = eval(f"lambda {', '.join(self.names)}: ({source})", BUILTINS | functions | parameters)
            self.worlds = [((*world, value), mass) for world, value, mass in self.enumerate_paths(evaluate)]
            self.names.append(line.targets[0].id)

    def get_value(self, name):
        """Return the value of a name that is the same in every world."""
        (value,) = {world[self.names.index(name)] for world, _ in self.worlds}
        return value

    def enumerate_paths(self, function):
        """Yield the world, value and probability of each path through `function`."""
        for world, mass in self.worlds:
            pending = [[]]
            while pending:
                self.path_count += 1
                if self.path_count > MAX_PATHS:
                    raise PathLimitError
                run = {"prefix": pending.pop(), "choices": [], "mass": mass, "pending": pending}
                self.runs.append(run)
                value = function(*world)
                self.runs.pop()
                yield world, value, run["mass"]

    def pick_item(self, items, weights=None):
        """Replay the run's prefix of choices; after it, take the first branch and queue the others."""
        run = self.runs[-1]
        weights = weights or [1] * len(items)
        if len(run["choices"]) < len(run["prefix"]):
            index = run["prefix"][len(run["choices"])]
        else:
            index, *others = [index for index, weight in enumerate(weights) if weight]
            run["pending"] += [[*run["choices"], other] for other in others]
        run["choices"].append(index)
        run["mass"] *= Fraction(weights[index], sum(weights))
        return list(items)[index]

    def draw_items(self, items, n):
        """Draw `n` items without replacement."""
        remaining = list(items)
        return tuple([remaining.pop(self.pick_item(range(len(remaining)))) for _ in range(n)])

    def run_query(self, query, observe):
        """Return the memoized answer of a query."""
        key = (query, observe.__code__, *(cell.cell_contents for cell in observe.__closure__ or ()))
        if key not in self.answers:
            self.answers[key] = self._compute_answer(query, observe)
        return self.answers[key]

    def _compute_answer(self, query, observe):
        outcomes = [(tuple(values), mass) for _, values, mass in self.enumerate_paths(observe) if values]
        if not outcomes:
            raise ZeroProbabilityError
        total = sum(mass for _, mass in outcomes)

        def compute_mean(function):
            return sum(function(*values) * mass for values, mass in outcomes) / total

        def compute_covariance(i, j):
            means = compute_mean(lambda *v: v[i]), compute_mean(lambda *v: v[j])
            return compute_mean(lambda *v: (v[i] - means[0]) * (v[j] - means[1]))

        def tabulate(*indices):
            table = Counter()
            for values, mass in outcomes:
                table[tuple(values[index] for index in indices)] += mass / total
            return table

        match query:
            case "P" | "E":
                return compute_mean(lambda x: x)
            case "Var":
                return compute_covariance(0, 0)
            case "SD":
                return SquareRoot(compute_covariance(0, 0))
            case "Cov":
                return compute_covariance(0, 1)
            case "Corr":
                return SquareRoot(compute_covariance(0, 1) ** 2 / compute_covariance(0, 0) / compute_covariance(1, 1))
            case "quantile":
                return min(x for (x, p), _ in outcomes if compute_mean(lambda y, _, x=x: y <= x) >= p)
            case "entropy":
                return -sum(p * math.log2(p) for p in tabulate(0).values())
            case "independent":
                joint, first, second = tabulate(0, 1), tabulate(0), tabulate(1)
                return all(joint[x + y] == first[x] * second[y] for x in first for y in second)
            case "count_outcomes":
                return len(tabulate(0))
            case "hedge":  # for bets of which exactly one pays in each world
                return tuple(Fraction(1, max(bet)) for bet in zip(*(x for (x,) in tabulate(0)), strict=True))
        return tuple(sorted((x, p) for (x,), p in tabulate(0).items()))
