"""Adds what this repository's site publishes to the built-in ledger: `python -m tests.leaks.built_in_ledger`."""

from pathlib import Path

from quizgen.problems.family_loader import BUILT_IN_DIRECTORY, list_family_files, read_family
from quizgen.problems.family_validation import list_usable_problems
from quizgen.problems.fingerprints import FingerprintIndex, fingerprint_problem, fingerprint_wording
from quizgen.problems.ledger import BUILT_IN_LEDGER, parse_ledger
from quizgen.web.course_publications import load_reservations

ROOT = Path(__file__).parents[2]


def find_site_publications():
    """Built-in variants that match are also listed by wording, which covers those with too few numbers to match."""
    publications = load_reservations(ROOT / "mkdocs.yml", ROOT).publications
    index = FingerprintIndex(publications)
    external_index = FingerprintIndex(external=publications)
    return publications | {
        fingerprint_wording(problem.wording_hash)
        for path in list_family_files(BUILT_IN_DIRECTORY).values()
        for problem in list_usable_problems(read_family(path).get_checker())
        if index.find_match(fingerprints := fingerprint_problem(problem))
        and not external_index.find_match(fingerprints)
    }


if __name__ == "__main__":
    ledger = parse_ledger(BUILT_IN_LEDGER).add_values("published", "site", find_site_publications())
    BUILT_IN_LEDGER.write_bytes(ledger.serialize())
