"""The histograms of the EVEREST paper's figure 5."""

from typing import IO

import polars as pl

from everestdb.exports.drawing.charts import HEIGHT, WIDTH, bar_chart, grid_chart
from everestdb.exports.drawing.markup import Element, moved, picture
from everestdb.known.evaluation import MIN_MEMBERS, RULES, Evaluation

SCORE_BINS = 10
GRID_BINS = 4  # So that the top right cell starts at the threshold of a good family.


def write_plot(evaluation: Evaluation, handle: IO[str]) -> None:
    """Scores under both rules, above selectivity against sensitivity under the paper's."""
    countable = pl.col("n_domains") >= MIN_MEMBERS
    known = evaluation.reference_families.filter(countable)
    panels = {
        "Accuracy: families that meet the reference": evaluation.families.filter(countable),
        "Coverage: reference families": known,
        "Coverage: hetero reference families": known.filter("hetero"),
    }
    charts = []
    for column, (heading, families) in enumerate(panels.items()):
        charts.append(moved(column * WIDTH, 0, *_scores(heading, families)))
        charts.append(moved(column * WIDTH, HEIGHT, *_grid(_judged(families, "paper"))))
    handle.write(picture(len(panels) * WIDTH, 2 * HEIGHT, *charts) + "\n")


def _judged(families: pl.DataFrame, rule: str) -> pl.DataFrame:
    return families.drop_nulls(f"{rule}_good")


def _scores(heading: str, families: pl.DataFrame) -> list[Element]:
    series = {
        f"{rule} rule": _percentages(_bins(_judged(families, rule)[f"{rule}_score"], SCORE_BINS), SCORE_BINS)
        for rule in RULES
    }
    edges = [f"{edge / SCORE_BINS:g}" for edge in range(SCORE_BINS + 1)]
    return bar_chart(heading, "Score of the best match", "% of families", edges, series, edges=True)


def _grid(families: pl.DataFrame) -> list[Element]:
    cells = _bins(families["paper_selectivity"], GRID_BINS) * GRID_BINS + _bins(
        families["paper_sensitivity"], GRID_BINS
    )
    flat = _percentages(cells, GRID_BINS**2)
    rows = [flat[start : start + GRID_BINS] for start in range(0, len(flat), GRID_BINS)]
    return grid_chart(f"% of those {families.height:,} families, paper rule", "Sensitivity", "Selectivity", rows)


def _bins(shares: pl.Series, n_bins: int) -> pl.Series:
    """As in the paper, a bin includes its upper edge, and a family with no match is in the lowest."""
    return ((shares.fill_null(0) * n_bins).round(9).ceil() - 1).clip(0).cast(pl.Int32)


def _percentages(bins: pl.Series, n_bins: int) -> list[float]:
    return [100 * int((bins == index).sum()) / max(1, len(bins)) for index in range(n_bins)]
