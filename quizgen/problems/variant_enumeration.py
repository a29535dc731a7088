"""Lists a family's variants without solving them: all of them, or a fixed sample of a large family."""

from itertools import islice
from typing import NamedTuple

from quizgen.language.values import Environment, Value
from quizgen.problems.family import Family
from quizgen.problems.parameters import ParameterFilter, ValueOptions, choose_by_hash

MAX_VALIDATED_VARIANTS = 5_000
_MAX_ENUMERATED_VARIANTS = 50_000


class VariantEnumeration(NamedTuple):
    """The `variants` that satisfy `require`. Each represents as many variants of the family as its weight."""

    variants: list[Environment]
    weights: list[float]
    rejected_count: int
    is_complete: bool


def enumerate_variants(family: Family, parameter_filter: ParameterFilter | None = None) -> VariantEnumeration:
    """List the variants that `parameter_filter` allows, or a fixed sample if there are too many."""
    candidates = list(islice(family.parameters.iterate_variants(parameter_filter), _MAX_ENUMERATED_VARIANTS + 1))
    if len(candidates) > _MAX_ENUMERATED_VARIANTS:
        return _sample_variants(family, parameter_filter)
    variants = [values for values in candidates if values is not None]
    return VariantEnumeration(variants, [1.0] * len(variants), len(candidates) - len(variants), True)


def _sample_variants(family: Family, parameter_filter: ParameterFilter | None) -> VariantEnumeration:
    """Take random walks through the lists. The product of their lengths on a walk estimates the total (Knuth, 1975)."""
    variants: dict[str, Environment] = {}
    weights: dict[str, float] = {}
    walk_count = rejected_count = 0
    length_product = 1.0

    def choose_value(name: str, options: ValueOptions) -> Value:
        nonlocal length_product
        length_product = min(length_product * len(options.items), 1e300)
        return choose_by_hash(f"sample {walk_count}", name, options)

    while len(variants) < MAX_VALIDATED_VARIANTS and walk_count < _MAX_ENUMERATED_VARIANTS:
        walk_count += 1
        length_product = 1.0
        if (values := family.parameters.build_variant(choose_value, parameter_filter)) is None:
            rejected_count += 1
        else:
            code = family.compute_variant_code(values)
            variants[code], weights[code] = values, length_product + weights.get(code, 0)
    mean_weights = [weight / walk_count for weight in weights.values()]
    return VariantEnumeration(list(variants.values()), mean_weights, rejected_count, False)
