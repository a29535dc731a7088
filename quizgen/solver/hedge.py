"""Stakes that return exactly 1 in every possible world, whatever the probabilities are."""

from quizgen.core.errors import QuizgenError
from quizgen.core.rational import Number
from quizgen.language.limits import budget
from quizgen.language.operators import divide_values
from quizgen.language.values import Value, check_size_limit, require_list, require_number


def compute_stakes(worlds: list[Value]) -> tuple[Number, ...]:
    """Return the stake on each bet. `worlds` holds, for each world, the return on a stake of 1 on each bet."""
    rows = [
        [require_number(payout, "Each return") for payout in require_list(world, "The `returns` of `hedge`")]
        for world in worlds
    ]
    if len({len(row) for row in rows}) > 1:
        raise QuizgenError("`hedge` needs the same number of bets in every world.")
    bets = list(zip(*rows, strict=True))
    budget.add_steps(len(bets) ** 2)
    used = _select_undominated_bets(bets)
    solution = _solve_linear_system([[row[bet] for bet in used] + [1] for row in rows], len(used))
    if any(stake < 0 for stake in solution):
        raise QuizgenError("No hedge exists: paying back 1 in every world would need a negative stake.")
    by_bet = dict(zip(used, solution, strict=True))
    return tuple(by_bet.get(bet, 0) for bet in range(len(bets)))


def _select_undominated_bets(bets: list[tuple[Number, ...]]) -> list[int]:
    """Drop each bet that never pays, or that one with the same support dominates. Of equal bets, keep the first."""
    bets_by_support: dict[tuple[bool, ...], list[int]] = {}
    for index, bet in enumerate(bets):
        if any(bet):
            bets_by_support.setdefault(tuple(map(bool, bet)), []).append(index)

    def dominates_bet(rival: int, bet: int) -> bool:
        budget.add_steps(len(bets[bet]))
        is_at_least = all(rival_payout >= payout for rival_payout, payout in zip(bets[rival], bets[bet], strict=True))
        return is_at_least and (rival < bet or bets[rival] != bets[bet])

    return sorted(
        bet
        for group in bets_by_support.values()
        for bet in group
        if not any(dominates_bet(rival, bet) for rival in group if rival != bet)
    )


def _solve_linear_system(rows: list[list[Value]], variable_count: int) -> list[Value]:
    """Solve by Gauss-Jordan elimination. Each of `rows` ends in its right-hand side."""
    rank = 0
    for column in range(variable_count):
        pivot_index = next((index for index in range(rank, len(rows)) if rows[index][column]), None)
        if pivot_index is None:
            continue
        rows[rank], rows[pivot_index] = rows[pivot_index], rows[rank]
        lead = rows[rank][column]
        pivot = rows[rank] = [divide_values(entry, lead) for entry in rows[rank]]
        for index, row in enumerate(rows):
            if index != rank and row[column]:
                budget.add_steps(len(row))
                rows[index] = [
                    check_size_limit(entry - row[column] * step) for entry, step in zip(row, pivot, strict=True)
                ]
        rank += 1
    if any(row[-1] for row in rows[rank:]):
        raise QuizgenError("No hedge exists: no stakes on these bets pay back exactly 1 in every world.")
    if rank < variable_count:
        raise QuizgenError("Several hedges exist: more than one set of stakes pays back 1 in every world.")
    return [row[-1] for row in rows[:rank]]
