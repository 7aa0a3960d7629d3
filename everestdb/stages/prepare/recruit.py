"""Outside homologues: a diverse few for each stretch join the sequences, as evidence, with no protein record."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from everestdb.engine import search
from everestdb.inputs.names import with_source
from everestdb.inputs.streaming import PROTEINS, ProteinStream
from everestdb.kernels import profiles
from everestdb.kernels.alphabet import Sequences
from everestdb.kernels.complexity import masked
from everestdb.kernels.copies import Likeness, representatives
from everestdb.kernels.diversity import diverse
from everestdb.kernels.paths import Paths, lay_out
from everestdb.staging.contract import Output, Step, parameter, parameters, stage
from everestdb.staging.sequences import all_masked, all_sequences

BLOCK_RESIDUES = 50_000_000
HITS_FOR_EACH_KEPT = 4
SAME_HOMOLOGUES = Likeness(0.4, 40, 0.9)  # Sequences this alike would find the same, so only one of them searches.


@parameters("homologues")
class Recruiting:
    depth: int = parameter(8, "Outside homologues kept over any residue. More cost more time than they repay.", least=1)
    max_identity: float = parameter(0.7, "A homologue more like its query, or another one, adds little.", most=1)
    max_evalue: float = parameter(
        0.01, "Over the whole file. Once kept, a chance hit would pass for a better one.", least=1e-100, most=10
    )


@stage(reads=["sequences"], writes=["sequences", "homologue_records", "input_files"], stores_input=True)
def recruit(step: Step, homologues: ProteinStream, recruiting: Recruiting) -> Iterator[Output]:
    """Those kept so far compete with each further block of the file, so memory does not grow with the file."""
    own = all_masked(step)
    pieces = search.pieces(
        own.lengths * (representatives(*all_sequences(step), SAME_HOMOLOGUES) == np.arange(len(own.starts)))
    )
    tasks = [pieces[task.start : task.stop] for task in search.tasks((pieces["stop"] - pieces["start"]).to_numpy())]
    kept, space, batches = PROTEINS.to_frame(), 0, iter(homologues)
    # A block that outweighs those kept repays searching them again.
    while block := _next_block(batches, max(BLOCK_RESIDUES, 2 * _n_residues(kept))):
        space += sum(map(_n_residues, block))
        offered = pl.concat([kept, *block])
        chosen = np.concatenate(list(step.map(_chosen, tasks, own, masked(offered["residues"]), space, recruiting)))
        # By way of a copy, since a selection of strings keeps all of their block in memory.
        kept = pl.DataFrame(offered[np.unique(chosen)].rows(), PROTEINS, orient="row")

    new = (
        kept.join(step.read("ingest_stored", incoming=kept.select("residues")), "residues", "anti")
        .with_columns(length=pl.col("residues").str.len_bytes(), source=pl.lit(homologues.source))
        .sort("length", "residues", "protein")
        .unique("residues", keep="first", maintain_order=True)
        .with_row_index("sequence_id", offset=len(own.starts))
    )
    yield "sequences", new.select("sequence_id", "length", "residues")
    yield "homologue_records", new.select("sequence_id", "description", homologue=_names(new))
    file = {"kind": "homologues", "path": homologues.path, "sha256": homologues.sha256}
    yield "input_files", pl.DataFrame([file | {"n_records": homologues.n_records}])


def _next_block(batches: Iterator[pl.DataFrame], n_residues: int) -> list[pl.DataFrame]:
    block = []
    while n_residues > 0 and (batch := next(batches, None)) is not None:
        block.append(batch)
        n_residues -= _n_residues(batch)
    return block


def _n_residues(proteins: pl.DataFrame) -> int:
    return int(proteins["residues"].str.len_bytes().cast(pl.Int64).sum())


def _chosen(pieces: pl.DataFrame, own: Sequences, offered: Sequences, space: int, recruiting: Recruiting) -> np.ndarray:
    codes = [own.codes(sequence)[start:stop] for sequence, start, stop in pieces.iter_rows()]
    queries = profiles.Profiles.of([profiles.from_sequence(query) for query in codes])
    effort = search.Effort(recruiting.max_evalue, chance_windows=150.0, depth=HITS_FOR_EACH_KEPT * recruiting.depth)
    hits = search.find(queries, offered, space, effort).sort("profile", "evalue", maintain_order=True)
    paths, chosen = Paths.of(hits, offered.starts), [np.empty(0, np.int64)]
    for index, rows in search.runs(hits["profile"]):
        cells = lay_out(paths, np.arange(rows.start, rows.stop), offered.residues, len(codes[index]))[0]
        chosen.append(rows.start + diverse(codes[index], cells, recruiting.depth, recruiting.max_identity))
    return hits["sequence_id"].to_numpy()[np.concatenate(chosen)]


def _names(homologues: pl.DataFrame) -> pl.Series:
    """NAME@SOURCE, which tells them from the user's own in an alignment. A name that is used again gets a number."""
    name = pl.col("protein")
    while homologues["protein"].is_duplicated().any():
        number = name.cum_count().over(name)
        homologues = homologues.with_columns(
            pl.when(number == 1).then(name).otherwise(pl.format("{}_{}", name, number))
        )
    return with_source(homologues)
