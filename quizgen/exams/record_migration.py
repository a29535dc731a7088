"""Migrates the JSON data of an older `issued.json` to the current version."""

from quizgen.exams.quiz_settings_json import Json


def migrate_version_1(document: Json) -> None:
    """Change `document` to version 2, with the settings that give the same papers and marks."""
    document["heading"] |= {
        "plain_instructions": True,
        "language": "en",
        "phrases": "",
        "cover": None,
        "appendix": None,
    }
    document["credit"] = {"rough": None, "mistake": "0", "follow_through": None}
    section = {"title": "", "instructions": "", "shuffle": False, "draw": None, "choose": None}
    options: Json = {"section": section, "part_points": [], "space": None, "as_choice": False, "expressions": True}
    document["options"] = [options]
    papers = [paper for student in document["students"] for paper in student["papers"]]
    for entry in (
        *document["problems"],
        *(item for paper in papers for item in (*paper["items"], *paper["withdrawn"])),
    ):
        entry["options"] = 0
    document["version"] = 2
