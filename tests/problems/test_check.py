import pytest

from quizgen.problems.checker import Problem

LAST_STEP = "posterior = bent_weight / (bent_weight + fair_weight)"
HEADS = "heads = span(0, tosses)"
EXAMPLE = "example(prior=1/2, bias=0.8, tosses=1, heads=1, posterior=8/13)"


def test_sample_family_passes(quizgen, bent_coin):
    status, out, err = quizgen("check", bent_coin())
    assert (status, err) == (0, "")
    assert "675 checked, 674 usable, 1 left out (1 where a mistake would be marked right)" in out
    assert "note" not in out


def test_disagreement_names_the_variant_and_both_values(quizgen, bent_coin):
    wrong_term = " + (1/1000 if [prior, bias, tosses, heads] == [1/4, 0.75, 2, 2] else 0)"
    status, _, err = quizgen("check", bent_coin((LAST_STEP, LAST_STEP + wrong_term)))
    assert status == 1
    assert "bent-coin.md:27: " in err
    assert "`model` gives 3/7, but `work` gives 3007/7000" in err
    assert "variant: prior=1/4, bias=0.75, tosses=2, heads=2" in err


@pytest.mark.parametrize(
    ("change", "line", "expected_message"),
    [
        (("posterior=8/13", "posterior=0.615"), 44, "says that `posterior` is 0.615, but both routes give 8/13"),
        (("heads=1, posterior", "posterior"), 44, "no value for `heads`"),
        ((EXAMPLE, ""), 43, "at least one `example"),
        (("probability <<bias>>", "some probability"), 14, "read the same"),
        (("probability <<bias>>", "probability <<bent_weight>>"), 11, "see only parameters"),
        (("[[posterior]]", "[[posteriour]]"), 14, "Did you mean `posterior`"),
        (("[[posterior]]", ""), 14, "no blank"),
        (("[[posterior]]", "[[posterior]] [[posterior]]"), 14, "one blank"),
        (("[[posterior]]", "[[whole(posterior)]]"), 14, "whole number"),
        (("[[posterior]]", "[[mony(posterior)]]"), 14, "Did you mean `money`"),
        (("bent = flip(prior)", "bent = flip(bent_weight)"), 17, "independent"),
        (("bent = flip(prior)", "bent = flip(prior * comb(2, 2))"), 17, "belongs in `work`"),
        (("P(bent, given=sum(record) == heads)", "prior"), 14, "from a query"),
        (("bent_weight = prior", "bent_weight = bent"), 25, "independent"),
        (("bent_weight = prior", "bent_weight = P(True) * prior"), 25, "belongs in a `model`"),
        (("mistake(posterior, bent_weight", "mistake(fair_weight, bent_weight"), 29, "has no blank"),
        (("1 - posterior,", "1 / (tosses - 6),"), 30, "divides by zero"),
        (("<<steps(fair_weight)>>", "<<1 / (tosses - 6)>>"), 37, "divides by zero"),
        (("```model", "```modle"), 16, "Did you mean `model`"),
        (("## Solution", "## Answer"), 22, "`## Solution`"),
        (("tosses = span(1, 6)", "tosses = 6"), 6, "fixed("),
        ((HEADS, HEADS + "\nrequire(tosses > 6)"), 8, "no usable variant"),
    ],
)
def test_error_names_its_line_and_cause(quizgen, bent_coin, change, line, expected_message):
    status, _, err = quizgen("check", bent_coin(change))
    assert status == 1
    assert f"bent-coin.md:{line}: " in err
    assert expected_message in err


def test_show_detects_an_unmentioned_parameter(quizgen, bent_coin):
    status, _, err = quizgen("show", bent_coin(("probability <<bias>>", "some probability")))
    assert status == 1
    assert "must mention `bias`" in err


@pytest.mark.parametrize(
    ("changes", "counts"),
    [
        ([(HEADS, HEADS + "\nrequire(heads > 0)")], "150 rejected by require"),
        ([(HEADS, "require(tosses > 1)\n" + HEADS)], "50 rejected by require"),
        ([(HEADS, "heads = span(0, tosses + 1)")], "150 with an impossible condition"),
        ([("prior = [", "prior = [0, ")], "135 where 0 or 1 would be marked right"),
    ],
)
@pytest.mark.slow
def test_excluded_variants_are_counted_by_reason(quizgen, bent_coin, changes, counts):
    status, out, _ = quizgen("check", bent_coin(*changes))
    assert status == 0
    assert counts in out


def test_mistake_is_not_evaluated_if_when_is_false(quizgen, bent_coin):
    path = bent_coin(("1 - posterior,", "7 / (tosses - 6),"), ('is fair.")', 'is fair.", when=tosses < 6)'))
    assert "675 usable" in quizgen("check", path).out


@pytest.mark.parametrize("room_count", [20, 2000])
@pytest.mark.slow
def test_large_family_is_sampled_and_its_size_estimated(quizgen, bent_coin, room_count):
    path = bent_coin((HEADS, f"{HEADS}\nroom = span(1, {room_count})"), ("A coin is", "In room <<room>>, a coin is"))
    status, out, _ = quizgen("check", path)
    assert status == 0
    assert "5,000 checked" in out
    estimate = int(out.split("about ")[1].split()[0].replace(",", ""))
    assert estimate == pytest.approx(674 * room_count, rel=0.05)


def test_bom_and_crlf_give_the_same_result(quizgen, bent_coin):
    path = bent_coin()
    clean = quizgen("show", path)
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\r\n", b"\n").replace(b"\n", b"  \r\n"))
    assert quizgen("show", path) == clean


def test_check_warns_of_a_bare_numeral(quizgen, bent_coin):
    status, out, _ = quizgen("check", bent_coin(("What is the", "Recall that 80% is high. What is the")))
    assert status == 0
    assert "bent-coin.md:14: note: 80% is typed out, and equals an example's `bias`" in out


def test_check_warns_of_a_guessable_key(quizgen, bent_coin):
    path = bent_coin(("[1/5, 1/4, 1/3, 1/2, 2/3]", "[1/5]"), ("[0.6, 0.7, 0.75, 0.8, 0.9]", "[0.5, 0.8]"))
    assert "Guessing 0.2 for `posterior` is right in 50% of the variants" in quizgen("check", path).out


def test_only_the_checker_can_construct_a_problem():
    with pytest.raises(TypeError):
        Problem(object(), None, {}, (), "")
