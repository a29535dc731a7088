from itertools import islice

import pytest

from quizgen.core.errors import QuizgenError
from quizgen.problems.family_loader import read_family
from quizgen.problems.variant_sampler import VariantSampler, build_parameter_filter

HEADS = "heads = span(0, tosses)"


def list_problems(path, partition):
    return list(VariantSampler(read_family(path).get_checker(), partition).iterate_distinct("seed"))


@pytest.mark.slow
def test_partitions_are_disjoint_and_complete(bent_coin):
    practice, papers = (
        {problem.code for problem in list_problems(bent_coin(), partition)} for partition in ("practice", "papers")
    )
    assert not practice & papers
    assert (len(practice), len(papers)) == (166, 508)


@pytest.mark.slow
def test_example_is_in_the_practice_partition(bent_coin):
    paper_problem = list_problems(bent_coin(), "papers")[0]
    assignments = paper_problem.family.parameters.format_assignments(paper_problem.params)
    path = bent_coin(("example(", f"example({assignments}, posterior={paper_problem.keys['posterior']})\nexample("))
    assert paper_problem.code not in {problem.code for problem in list_problems(path, "papers")}


@pytest.mark.slow
def test_variants_with_equal_split_keys_share_a_partition(bent_coin):
    path = bent_coin((HEADS, HEADS + "\nsplit(prior, bias)"))
    practice, papers = (
        {(problem.params["prior"], problem.params["bias"]) for problem in list_problems(path, partition)}
        for partition in ("practice", "papers")
    )
    assert practice and papers and not practice & papers


@pytest.mark.slow
def test_unused_parameter_cannot_put_one_wording_in_both_partitions(bent_coin):
    path = bent_coin(
        (HEADS, HEADS + "\nidle = [1, 2]"), ("flip(prior)", "flip(prior + 0 * idle)"), ("example(", "example(idle=1, ")
    )
    practice, papers = (
        {problem.wording_hash for problem in list_problems(path, partition)} for partition in ("practice", "papers")
    )
    assert practice and papers and not practice & papers


def test_seeds_give_fixed_variants(bent_coin):
    sampler = VariantSampler(read_family(bent_coin()).get_checker(), "papers")
    assert [sampler.family.parameters.format_assignments(sampler.draw_variant(key).params) for key in ("a", "b")] == [
        "prior=1/4, bias=0.7, tosses=4, heads=3",
        "prior=2/3, bias=0.6, tosses=1, heads=0",
    ]


@pytest.mark.slow
def test_adding_a_value_changes_few_draws(bent_coin):
    def draw_codes(path):
        sampler = VariantSampler(read_family(path).get_checker(), "papers")
        return [sampler.draw_variant(f"student {number}").code for number in range(1000)]

    before, after = draw_codes(bent_coin()), draw_codes(bent_coin(("0.8, 0.9]", "0.8, 0.85, 0.9]")))
    assert 100 < sum(old != new for old, new in zip(before, after, strict=True)) < 260


@pytest.mark.slow
def test_values_are_drawn_evenly(bent_coin):
    sampler = VariantSampler(read_family(bent_coin()).get_checker(), "any")
    priors = [sampler.draw_variant(str(number)).params["prior"] for number in range(2000)]
    assert all(340 < priors.count(prior) < 460 for prior in set(priors))


def test_draw_skips_avoided_variants_until_none_remains(bent_coin):
    checker = read_family(bent_coin()).get_checker()
    sampler = VariantSampler(
        checker, "papers", build_parameter_filter(checker, {"tosses": (["1"], None), "prior": (["0.5"], None)})
    )
    drawn_codes = set()
    while problem := sampler.draw_variant("same key", drawn_codes):
        assert problem.code not in drawn_codes
        drawn_codes.add(problem.code)
    assert drawn_codes == {problem.code for problem in islice(sampler.iterate_distinct("other key"), 100)}
    assert 0 < len(drawn_codes) < 10


@pytest.mark.parametrize(
    ("name", "text", "expected_message"),
    [("tosses", "9", "Its values are 1, 2, 3"), ("toses", "1", "Did you mean `tosses`")],
)
def test_parameter_filter_is_validated(bent_coin, name, text, expected_message):
    with pytest.raises(QuizgenError, match=expected_message):
        build_parameter_filter(read_family(bent_coin()).get_checker(), {name: ([text], None)})
