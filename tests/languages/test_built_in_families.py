"""Every built-in family renders in a language with a decimal comma, with the same variants and equally safe hints."""

from itertools import islice

import pytest

from quizgen.core.catalogues import Language, use_language
from quizgen.problems.family_loader import collect_family_paths, find_family
from quizgen.problems.fingerprints import fingerprint_problem
from quizgen.problems.variant_sampler import VariantSampler
from quizgen.web.practice.hints import find_hint_stops, split_into_steps


def describe_variants(name, code):
    """Return the identity of two variants, and the step at which the hints for each of their parts stop."""
    identities, stop_indexes = [], {}
    with use_language(Language(code)):
        for problem in islice(VariantSampler(find_family(name, []).get_checker(), "practice").iterate_distinct(""), 2):
            identities.append((problem.code, problem.wording_hash, fingerprint_problem(problem)))
            stops = find_hint_stops(split_into_steps(problem.solution), problem.parts)
            stop_indexes |= {(problem.code, stop.part): stop.step for stop in stops}
    return identities, stop_indexes


@pytest.mark.slow
@pytest.mark.parametrize("name", collect_family_paths([]))
def test_language_keeps_variants_and_never_reveals_more_hints(name):
    results = [describe_variants(name, code) for code in ("de", "fr")]
    expected_identities, english_stops = describe_variants(name, "en")
    for identities, stop_indexes in results:
        assert identities == expected_identities
        assert all(stop_indexes[part] <= step for part, step in english_stops.items())
