"""Selects and orders the problems of each paper. Both are hashes of the seed, so the algorithms must not change."""

from quizgen.exams.issue_record import EnrolledStudent, IssuedPaper, IssueRecord
from quizgen.problems.parameters import compute_stable_hash


def select_problems(record: IssueRecord, enrollment: EnrolledStudent, paper: IssuedPaper) -> list[str]:
    """Return the ids of the problems that `paper` must have, in printed order.

    Under `draw`, a paper keeps the problems that it has, and a retake prefers those that earlier attempts lacked. Under
    `shuffle`, a problem that joins an issued paper follows the others of its section.
    """
    printed_ids = {item.problem for item in paper.items}
    generations = {item.problem: item.generation for item in paper.all_items}
    seen_ids = {item.problem for other in enrollment.papers[: paper.attempt - 1] for item in other.all_items}
    next_generation = paper.next_generation

    def compute_rank(purpose: str, problem_id: str) -> int:
        return compute_stable_hash(purpose, record.seed, enrollment.key, problem_id, str(paper.attempt))

    def get_draw_key(problem_id: str) -> tuple[int, ...]:
        generation = generations.get(problem_id, next_generation)
        return problem_id not in printed_ids, generation, problem_id in seen_ids, compute_rank("draw", problem_id)

    def get_order_key(problem_id: str) -> tuple[int, ...]:
        return generations.get(problem_id, next_generation), compute_rank("order", problem_id)

    selected_ids = []
    for section, problem_ids in record.group_problems().items():
        drawn_ids = sorted(problem_ids, key=get_draw_key)[: section.draw] if section.draw else problem_ids
        selected_ids += sorted(drawn_ids, key=get_order_key if section.is_shuffled else problem_ids.index)
    return selected_ids


def compute_common_numbers(record: IssueRecord) -> dict[str, int | None]:
    """Return the printed number of each problem, or None if it differs between papers."""
    numbers: dict[str, int | None] = {}
    first_number = 1
    for section, problem_ids in record.group_problems().items():
        is_variable = bool(section.draw) or (section.is_shuffled and len(problem_ids) > 1)
        numbers |= {name: None if is_variable else number for number, name in enumerate(problem_ids, first_number)}
        first_number += section.draw or len(problem_ids)
    return numbers


def list_missing_problems(record: IssueRecord, paper: IssuedPaper) -> list[str]:
    """Return the problems that `paper` lacks, in each section of which it has too few."""
    printed_ids, missing_ids = {item.problem for item in paper.items}, []
    for section, problem_ids in record.group_problems().items():
        if len(printed_ids.intersection(problem_ids)) < (section.draw or len(problem_ids)):
            missing_ids += [name for name in problem_ids if name not in printed_ids]
    return missing_ids
