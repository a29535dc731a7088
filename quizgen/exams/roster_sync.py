"""Synchronizes the students in an issue record with a roster."""

from collections import Counter
from collections.abc import Iterator

from quizgen.core.errors import QuizgenError
from quizgen.core.message_formatting import format_count, format_list
from quizgen.exams.issue_record import EnrolledStudent, IssueRecord
from quizgen.exams.roster import Roster, normalize_name, normalize_student_id
from quizgen.exams.roster_rows import RosterEntry

_ID_ADVICE = "Choose the column that holds the issued ids with `--id-column`, or make a new quiz in another directory."


def sync_roster(record: IssueRecord, roster: Roster) -> Iterator[str]:
    """Update `record.students` from `roster`, and yield a note for each kind of change."""
    enrollments_by_id = {enrollment.key: enrollment for enrollment in record.students}
    unmatched = dict(enrollments_by_id)
    matches = _match_entries(roster.entries, unmatched)
    present, added, restored, updated, unpadded_ids, retained_ids = [], [], [], [], [], []
    for index, (student, identity, _) in enumerate(roster.entries):
        enrollment = matches.get(index)
        if enrollment is None:
            if owner := enrollments_by_id.get(normalize_student_id(student.id)):
                message = f"The id `{student.id}` of {student.name} was issued to {owner.student.name}."
                raise QuizgenError(f"{message} {_ID_ADVICE}")
            added.append(enrollment := EnrolledStudent(student))
        if enrollment.is_dropped:
            restored.append(enrollment)
        issued_id = enrollment.student.id
        if (
            normalize_student_id(student.id) != enrollment.key
        ):  # The printed paper and the responses carry the issued id.
            retained_ids.append(f"{student.id} as {issued_id}")
            student = student._replace(id=issued_id)
        elif len(student.id) < len(issued_id):  # A spreadsheet has removed the leading zeros.
            unpadded_ids.append(f"{student.id} as {issued_id}")
            identity = {heading: issued_id if text == student.id else text for heading, text in identity.items()}
            student = student._replace(id=issued_id)
        if student != enrollment.student:
            updated.append(enrollment)
        enrollment.student, enrollment.is_dropped = student, False
        enrollment.identity.update(identity)
        present.append(enrollment)
    removed = [enrollment for enrollment in unmatched.values() if not enrollment.is_dropped]
    yield from _check_changed_ids(added, removed, len(present))
    for enrollment in removed:
        enrollment.is_dropped = True
    is_first_run = not record.students
    record.students = [*present, *unmatched.values()]
    noun = "version" if record.is_numbered else "student"
    for group, template in (
        ([] if is_first_run else added, "Added {}"),
        (restored, "Brought back {}, with the same numbers"),
        (updated, "Updated the name, id or section of {}, with the same numbers"),
        (removed, "Dropped {} from the files, but not from the record"),
    ):
        if group:
            labels = format_list([enrollment.label for enrollment in group])
            yield f"{template.format(format_count(len(group), noun))}: {labels}."
    if unpadded_ids:
        yield f"The roster has lost leading zeros, so it was matched to the issued ids: {format_list(unpadded_ids, 3)}."
    if retained_ids:
        yield f"Papers issued under another column of the roster keep their ids: {format_list(retained_ids, 3)}."


def _match_entries(entries: list[RosterEntry], unmatched: dict[str, EnrolledStudent]) -> dict[int, EnrolledStudent]:
    """Return the enrollment for each index of `entries` that has one, and remove it from `unmatched`.

    Ids from different columns can coincide, so a match on an alias needs a matching name or identity field.
    """
    matches: dict[int, EnrolledStudent] = {}
    id_keys = [normalize_student_id(entry.student.id) for entry in entries]
    for index, key in enumerate(id_keys):
        if key in unmatched and _is_same_person(entries[index], unmatched[key]):
            matches[index] = unmatched.pop(key)
    candidates = [
        (index, key)
        for index, entry in enumerate(entries)
        if index not in matches
        for key in dict.fromkeys(map(normalize_student_id, entry.aliases))
        if key in unmatched and _is_same_person(entry, unmatched[key])
    ]
    claim_counts = Counter(key for _, key in candidates)
    for index, key in [*((index, key) for index, key in candidates if claim_counts[key] == 1), *enumerate(id_keys)]:
        if index not in matches and key in unmatched:
            matches[index] = unmatched.pop(key)
    return matches


def _is_same_person(entry: RosterEntry, enrollment: EnrolledStudent) -> bool:
    shares_field = any(value in entry.aliases for _, value in entry.identity.items() & enrollment.identity.items())
    return shares_field or normalize_name(entry.student.name) == normalize_name(enrollment.student.name)


def _check_changed_ids(
    added: list[EnrolledStudent], removed: list[EnrolledStudent], student_count: int
) -> Iterator[str]:
    """Warn about a name that is removed under one id and added under another. Raise QuizgenError if most are."""
    by_name = {
        normalize_name(enrollment.student.name): enrollment.student for enrollment in removed if enrollment.student.name
    }
    changes = [
        f"{previous.name} was {previous.id} and is now {enrollment.student.id}"
        for enrollment in added
        if (previous := by_name.get(normalize_name(enrollment.student.name)))
    ]
    if len(changes) > max(student_count / 2, 1):
        message = f"This roster gives most of the class other ids than their papers have: {format_list(changes, 3)}."
        raise QuizgenError(f"{message} {_ID_ADVICE}")
    if changes:
        yield (
            f"Warning: a new id is a new student, with a new paper: {format_list(changes, 3)}. "
            "For the earlier paper, put the earlier id back in the roster."
        )
