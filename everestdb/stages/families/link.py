"""Relations between families, and the other level: families that cut or group the same stretches differently."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from everestdb.kernels import align
from everestdb.kernels.alphabet import Sequences
from everestdb.kernels.fitting import MIN_SCORE, align_within
from everestdb.kernels.profiles import from_sequence
from everestdb.staging.contract import Output, Step, parameter, parameters, stage
from everestdb.staging.sequences import all_masked, on_own_proteins

STRETCHES_PER_TASK = 5000


@parameters("link")
class Linking:
    max_gap: int = parameter(100, "Residues between two domains that are side by side. More could hold a third.")


@stage(
    reads=[
        "sequences",
        "protein_records",
        "representatives",
        "isoform_records",
        "picks",
        "pick_members",
        "domain_records",
        "alternative_records",
        "family_history",
        "known_families",
    ],
    writes=["alternative_records", "link_records"],
)
def link(step: Step, linking: Linking) -> Iterator[Output]:
    members = step.read("alternative_members")
    copies = step.read("near_copies").group_by("sequence_id", maintain_order=True).agg("copy_id")
    tasks = list(members.join(copies, "sequence_id", maintain_order="left").iter_slices(STRETCHES_PER_TASK))
    on_copies = step.map(_on_copies, tasks, all_masked(step))
    new = pl.concat([members, *on_copies], how="vertical_relaxed").join(
        step.read("picks").select("pick_id", "confidence"), "pick_id"
    )
    new = on_own_proteins(new, step.read("own_sequences"), "pick_id")
    number = pl.col("pick_id").rank("dense").cast(pl.Int64) + step.read("last_numbers")["alternative"].item()
    new = new.with_columns(family="EA" + number.cast(pl.String).str.zfill(6)).drop("pick_id")
    other_level = pl.concat([step.read("alternative_records"), new], how="diagonal_relaxed")
    links = step.read("level_links", other_level=other_level)
    linked = pl.concat([links["family"], links["other_family"]]).implode()
    step.delete("alternative_records")
    yield "alternative_records", other_level.filter(pl.col("family").is_in(linked)).sort(pl.all())
    step.delete("link_records")
    yield "link_records", links
    yield "link_records", step.read("side_by_side", max_gap=linking.max_gap)


def _on_copies(members: pl.DataFrame, sequences: Sequences) -> pl.DataFrame:
    """Each representative's stretch where it lies on the sequences that it stands for."""
    rows = []
    for pick_id, sequence_id, start, stop, copy_ids in members.iter_rows():
        ids = np.array(copy_ids)
        origins, lengths = sequences.starts[ids], sequences.lengths[ids]
        slack = sequences.lengths[sequence_id] - lengths + 10
        box = origins + np.clip(start - slack, 0, lengths), origins + np.minimum(stop + slack, lengths)
        hits, _ = align_within(
            from_sequence(sequences.codes(sequence_id)[start:stop]), sequences.residues, *box, MIN_SCORE
        )
        for copy, first, last in hits[:, [align.BOX, align.START, align.STOP]]:
            rows.append((pick_id, ids[copy], first - origins[copy], last - origins[copy]))
    return pl.DataFrame(np.array(rows, np.int64).reshape(-1, 4), members.columns[:4], orient="row")
