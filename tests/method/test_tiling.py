"""Domains that want the same residues."""

import polars as pl
import pytest

from everestdb.engine.tiling import rated, tiled

COLUMNS = ("start", "stop", "aligned_start", "aligned_stop", "bit_score", "confidence")


def domains(*rows):
    frame = pl.DataFrame(rows, COLUMNS, orient="row")
    return frame.with_columns(sequence_id=0, cigar=pl.format("{}M", pl.col("stop") - pl.col("start")))


def drawn(*rows):
    return tiled(domains(*rows))["resolved_start", "resolved_stop"].rows()


def test_a_sure_domain_is_not_trimmed_for_doubtful_neighbours():
    before, sure, after = (0, 135, 0, 135, 90, 0.1), (93, 283, 93, 283, 200, 0.8), (240, 390, 240, 390, 90, 0.1)
    assert drawn(before, sure, after) == [(0, 93), (93, 283), (283, 390)]


def test_aligned_residues_count_for_more_than_an_end_that_was_added():
    assert drawn((0, 120, 0, 90, 80, 0.7), (80, 200, 80, 200, 80, 0.5)) == [(0, 90), (90, 200)]


def test_of_two_families_on_one_stretch_the_surer_and_better_fitting_has_it():
    assert drawn((0, 100, 0, 100, 60, 0.7), (10, 120, 10, 120, 70, 0.2)) == [(0, 100)]
    assert drawn((0, 100, 0, 100, 30, 0.7), (10, 120, 10, 120, 150, 0.6)) == [(10, 120)]


def test_a_domain_is_less_sure_in_a_doubtful_family_or_with_a_part_missing():
    whole = domains((0, 100, 0, 100, 90, 0.7))
    cut_short = domains((0, 55, 0, 55, 60, 0.7)).with_columns(cigar=pl.lit("55M45D"))
    guessed, doubtful = whole.with_columns(aligned_stop=pl.lit(40, pl.Int64)), whole.with_columns(confidence=0.2)
    sure, *others = rated(pl.concat([whole, cut_short, guessed, doubtful]))["confidence"]
    assert sure == pytest.approx(0.7, abs=0.1)
    assert max(others) < sure - 0.05
