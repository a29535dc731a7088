"""The transition graph of a finite Markov chain, and its linear system."""

from collections.abc import Callable, Iterable
from functools import cached_property

lazy import flint

from quizgen.core.errors import LimitError
from quizgen.core.rational import Fraction, Number
from quizgen.language.limits import budget
from quizgen.language.values import Value

MAX_STATES = 10_000
MAX_COMPONENT_STATES = 1_000

type Vector = dict[int, Number]  # by state index
type Transitions = tuple[Number, Iterable[tuple[Value, Number]]]


class Chain:
    """The states that are reachable from `starts`, which get the first indices.

    `get_transitions` returns the probability of stopping in a state, and each successor with its probability.
    """

    def __init__(self, starts: Iterable[Value], get_transitions: Callable[[Value], Transitions]) -> None:
        self.states = list(starts)
        self.stop_probabilities: list[Number] = []
        self.successors: list[Vector] = []
        indices = {state: index for index, state in enumerate(self.states)}
        for state in self.states:
            stop_probability, moves = get_transitions(state)
            row = {}
            for successor, probability in moves:
                if (index := indices.setdefault(successor, len(indices))) == len(self.states):
                    self.states.append(successor)
                row[index] = probability
            if len(self.states) > MAX_STATES:
                raise LimitError(
                    f"This chain reaches more than the limit of {MAX_STATES:,} states. Its states must be finite: "
                    "bound them with `until`, `min` or `max`."
                )
            budget.add_steps(4 * len(row))
            self.stop_probabilities.append(stop_probability)
            self.successors.append(row)

    @cached_property
    def components(self) -> list[list[int]]:
        """The strongly connected components, each before those that it leads to, by Tarjan's algorithm."""
        components: list[list[int]] = []
        stack: list[int] = []
        lowest: dict[int, int] = {}  # the lowest stack position that each visited state reaches
        for root in range(len(self.states)):
            path = [] if root in lowest else [(root, len(stack), iter(self.successors[root]))]
            while path:
                state, position, successors = path[-1]
                if state not in lowest:
                    lowest[state] = position
                    stack.append(state)
                if (unvisited := next((other for other in successors if other not in lowest), None)) is not None:
                    path.append((unvisited, len(stack), iter(self.successors[unvisited])))
                    continue
                path.pop()
                lowest[state] = min(lowest[other] for other in (state, *self.successors[state]))
                if lowest[state] == position:
                    components.append(stack[position:])
                    lowest.update(dict.fromkeys(stack[position:], len(self.states)))
                    del stack[position:]
        return components[::-1]

    def find_closed_components(self) -> list[list[int]]:
        """Return the components in which the chain neither stops nor leaves."""
        return [
            component
            for component in self.components
            if not any(self.stop_probabilities[state] for state in component)
            and {successor for state in component for successor in self.successors[state]} <= set(component)
        ]

    def advance_vector(self, vector: Vector) -> Vector:
        """Return the mass in each state after one step from `vector`."""
        result: Vector = {}
        for state, mass in vector.items():
            budget.add_steps(len(self.successors[state]) * (2 + (mass.denominator.bit_length() >> 9)))
            for successor, probability in self.successors[state].items():
                result[successor] = result.get(successor, 0) + mass * probability
        return result

    def count_visits(self, initial: Vector) -> Vector:
        """Return the expected number of visits to each state: the x with x = `initial` + x Q. It must be finite."""
        inflow = dict(initial)
        visits: Vector = {}
        for component in self.components:
            if any(state in inflow for state in component):
                visits |= (solution := self._solve_component(component, inflow))
                for state, mass in self.advance_vector(solution).items():
                    inflow[state] = inflow.get(state, 0) + mass
        return visits

    def _solve_component(self, component: list[int], inflow: Vector) -> Vector:
        size = len(component)
        if size == 1:
            (state,) = component
            return {state: Fraction(inflow[state]) / (1 - self.successors[state].get(state, 0))}
        if size > MAX_COMPONENT_STATES:
            message = f"{size:,} states of this chain can all reach one another"
            raise LimitError(f"{message}, and the limit is {MAX_COMPONENT_STATES:,}.")
        budget.add_steps(size**2)
        positions = {state: position for position, state in enumerate(component)}
        matrix, right_side = flint.fmpq_mat(size, size), flint.fmpq_mat(size, 1)
        for state, column in positions.items():
            matrix[column, column] = 1
            right_side[column, 0] = _to_flint(inflow.get(state, 0))
            for successor, probability in self.successors[state].items():
                if successor in positions:
                    matrix[positions[successor], column] = _to_flint((successor == state) - probability)
        solution = matrix.solve(right_side).entries()
        return {state: Fraction(int(x.p), int(x.q)) for state, x in zip(component, solution, strict=True)}


def _to_flint(value: Number) -> flint.fmpq:
    return flint.fmpq(value.numerator, value.denominator)
