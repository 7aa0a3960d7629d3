import polars as pl

from everestdb.kernels.alphabet import encode
from everestdb.staging.units import whole_turns

SEQUENCES = encode(pl.Series(["A" * 400] * 8))


def widened(sequence_ids, starts):
    seeds = pl.DataFrame({"model_id": 0, "sequence_id": sequence_ids, "start": starts})
    return whole_turns(seeds.with_columns(stop=pl.col("start") + 28), SEQUENCES, 0.4)["start", "stop"].rows()


def test_units_that_recur_at_one_period_are_widened_to_it_within_their_protein():
    starts = [1, 36, 71, 106, 176, 211, 370]
    assert widened([0] * 7, starts) == [(0, 33), *((start - 3, start + 32) for start in starts[1:-1]), (367, 400)]


def test_domains_that_are_seldom_in_tandem_keep_their_ends():
    sequence_ids, starts = [0, 0, 1, 1, 2, 3, 4, 5], [50, 85, 50, 85, 50, 50, 50, 50]
    assert widened(sequence_ids, starts) == [(start, start + 28) for start in starts]
