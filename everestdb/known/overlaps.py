"""Where the domains of two frames meet. Both have `protein`, `seq_start`, `seq_end` and `family`."""

import polars as pl


def numbered(domains: pl.DataFrame) -> pl.DataFrame:
    """Each distinct domain once, with an `id` that follows protein, position and family."""
    spans = domains.select("protein", pl.col("seq_start", "seq_end").cast(pl.Int32), "family")
    return spans.unique().sort(pl.all()).with_row_index("id")


def overlaps(domains: pl.DataFrame, others: pl.DataFrame) -> pl.DataFrame:
    """Every pair of numbered domains, one from each frame, that share a residue. They share `first` to `last`."""
    start, end, other_start, other_end = map(pl.col, ("seq_start", "seq_end", "other_seq_start", "other_seq_end"))
    length, other_length = end - start + 1, other_end - other_start + 1
    first, last = pl.max_horizontal(start, other_start), pl.min_horizontal(end, other_end)
    overlap = last - first + 1
    return (
        domains.lazy()
        .join(others.lazy().rename(lambda name: f"other_{name}"), left_on="protein", right_on="other_protein")
        .filter(overlap > 0)
        .select(
            *("id", "family", "other_id", "other_family"),
            length=length,
            other_length=other_length,
            first=first,
            last=last,
            overlap=overlap,
            jaccard=overlap / (length + other_length - overlap),
        )
        .collect(engine="streaming")  # A protein with thousands of repeats has millions of pairs, few overlapping.
    )


def residues_covered(pairs: pl.DataFrame, *by: str) -> pl.DataFrame:
    """For each group of `overlaps`, its number of pairs and the residues that they share, each counted once."""
    # The groups are laid end to end, so that one running maximum serves them all.
    origin = pl.struct(by).rle_id().cast(pl.Int64) * 2**32
    first, last = origin + pl.col("first"), origin + pl.col("last")
    gained = last - pl.max_horizontal(first - 1, last.cum_max().shift())
    return (
        pairs.sort(*by, "first")
        .with_columns(gained=gained.clip(0))
        .group_by(by)
        .agg(n_pairs=pl.len(), covered=pl.col("gained").sum())
    )
