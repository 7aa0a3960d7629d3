"""Where known domains are lost: each stage's ceiling, and how the largest families are drawn."""

import numpy as np
import polars as pl

import everestdb
from everestdb.kernels.alphabet import encode
from everestdb.kernels.matching import placings
from everestdb.kernels.members import Members
from everestdb.known.diagrams import FATES, MIN_MEMBERS, score_diagrams
from everestdb.rules import TOUCHES
from everestdb.selector.labels import Reference

N_LARGEST, N_DRAWN = 30, 3
SPAN = "sequence_id, seq_start - 1 AS start, seq_end AS stop"
STAGES = {
    "picked clusters": f"SELECT round, model_id AS id, {SPAN} FROM model_seeds",
    "their models' hits": f"SELECT round, model_id AS id, {SPAN} FROM hits WHERE strength >= log2(100)",
    "those hits, cut": f"""SELECT c.round, c.rowid AS id, {SPAN}
        FROM (SELECT rowid, round, first_member + unnest(range(n_members)) AS member_id FROM candidates) AS c
        JOIN candidate_members USING (round, member_id)""",
}


def ceilings(database: everestdb.FamilyDatabase, known: pl.DataFrame) -> pl.DataFrame:
    """The share of known domains on representatives that their family's best candidate places, up to each round."""
    sequences = encode(database.sql("SELECT residues FROM sequences ORDER BY sequence_id")["residues"])
    domains = database.sql(
        f"""SELECT DISTINCT {SPAN}, family, clan FROM known JOIN proteins USING (protein)
        WHERE sequence_id IN (SELECT representative_id FROM representatives) ORDER BY ALL""",
        tables={"known": known},
    )
    reference = Reference.of(domains, sequences)
    sizes = reference.known.sizes * (reference.known.sizes >= MIN_MEMBERS)
    rows = []
    for stage, query in STAGES.items():
        best, row = np.zeros(len(sizes) + 1), {"Candidates": stage}
        for (round,), stretches in database.sql(f"{query} ORDER BY ALL").group_by("round", maintain_order=True):
            members = Members.by_runs(stretches["id"], stretches, sequences)
            _, n_placing, families = placings(members, reference.known, np.zeros_like(reference.is_repeat)).T
            np.maximum.at(best, families, n_placing)
            row[f"Round {round}"] = 100 * np.minimum(best[:-1], sizes).sum() / sizes.sum()
        rows.append(row)
    return pl.DataFrame(rows)


def largest(resolved: pl.DataFrame, known: pl.DataFrame) -> pl.DataFrame:
    """The known families with most proteins, their fates, and the commonest boxes on them, from their starts."""
    families = score_diagrams(resolved, known).known_families.head(N_LARGEST)
    start, end, box_start, box_end = (pl.col(f"seq_{name}") for name in ("start", "end", "start_right", "end_right"))
    shared = pl.min_horizontal(end, box_end) - pl.max_horizontal(start, box_start)
    lengths = known.group_by("family").agg(pl.first("name"), length=(end - start + 1).median().cast(int))
    span = ((edge - start + 1).median().cast(int) for edge in (box_start, box_end))
    boxes = (
        known.join(resolved, "protein")
        .filter(shared > TOUCHES * pl.min_horizontal(end - start, box_end - box_start))
        .group_by("family", "family_right")
        .agg(pl.len(), box=pl.format("{} of {} at {}..{}", pl.len(), pl.first("family_right"), *span))
        .group_by("family")
        .agg(boxes=pl.col("box").sort_by("len", "box", descending=True).head(N_DRAWN).str.join("; "))
    )
    return (
        families.join(lengths, "family", maintain_order="left")
        .join(boxes, "family", "left", maintain_order="left")
        .select("name", "n_domains", "length", pl.col(FATES) * 100 // pl.col("n_domains"), "boxes")
    )
