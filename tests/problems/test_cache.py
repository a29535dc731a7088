import pytest

from quizgen.core import cache
from quizgen.core.errors import QuizgenError
from quizgen.problems.family_loader import read_family
from quizgen.problems.family_validation import validate_family

WRONG_IN_ONE_VARIANT = (
    "+ fair_weight)",
    "+ fair_weight) * (2 if [prior, bias, tosses, heads] == [1/4, 0.75, 2, 2] else 1)",
)


@pytest.fixture
def cache_directory(tmp_path, monkeypatch):
    monkeypatch.setenv("QUIZGEN_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def list_entries(cache_directory):
    return [path for path in cache_directory.rglob("*") if path.is_file()]


def test_entry_is_computed_once_for_the_same_inputs_and_version(cache_directory, monkeypatch):
    assert [cache.get_or_compute(["a", "b"], lambda data=data: data) for data in (b"1", b"2")] == [b"1", b"1"]
    assert cache.get_or_compute(["ab"], lambda: b"3") == b"3"
    monkeypatch.setattr(cache, "_compute_version", lambda: "0" * 16)
    assert cache.get_or_compute(["a", "b"], lambda: b"4") == b"4"


@pytest.mark.parametrize(
    "corrupt", [lambda data: b"", lambda data: data[:-3], lambda data: data.replace(b"674", b"999")]
)
@pytest.mark.slow
def test_corrupt_entry_is_ignored(cache_directory, bent_coin, corrupt):
    expected = validate_family(read_family(bent_coin()))
    (entry,) = list_entries(cache_directory)
    entry.write_bytes(corrupt(entry.read_bytes()))
    assert validate_family(read_family(bent_coin())) == expected


def test_copied_entry_does_not_validate_an_edited_family(cache_directory, bent_coin):
    validate_family(read_family(bent_coin()))
    (entry,) = list_entries(cache_directory)
    edited = read_family(bent_coin(WRONG_IN_ONE_VARIANT))
    entry.with_name(cache.compute_entry_name(["sweep", edited.source.text])).write_bytes(entry.read_bytes())
    for _ in range(2):
        with pytest.raises(QuizgenError, match="disagree"):
            validate_family(edited)


def test_validation_succeeds_with_an_unwritable_cache(cache_directory, bent_coin):
    cache_directory.write_text("a file in the way")
    assert validate_family(read_family(bent_coin())).usable == 674
