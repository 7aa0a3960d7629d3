"""Boundary prediction from end to end: named proteins in; calls, their evidence and constructs out."""

from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from everestdb.database import protein_sets
from everestdb.database.protein_sets import Paths, ProteinSet
from everestdb.database.queries import Database
from everestdb.errors import InputError
from everestdb.exports.constructs import write_constructs
from everestdb.exports.curve_plot import write_curves
from everestdb.exports.files import output_file
from everestdb.exports.hits import three_figures
from everestdb.exports.tsv import write_tsv
from everestdb.fiefdom import curve as fiefdom
from everestdb.fiefdom.fragments import Reference, fragments, known_hits
from everestdb.homologues.queries import Query, in_tasks
from everestdb.homologues.targets import Targets
from everestdb.inputs.known_domains import DEFAULT_ANALYSIS, refuse_idle_analysis
from everestdb.kernels import nature
from everestdb.kernels.alphabet import codes_of

MIN_CONSTRUCT = 15
SURELY_DISORDERED = 0.7  # At the usual 0.5, one solved domain in sixteen would lose more than ten residues.
TABLES = ("calls", "fragments", "curves")
_CALLS = pl.Schema(
    {
        **{"protein": pl.String(), "position": pl.Int32(), "confidence": pl.Float64(), "call": pl.String()},
        **dict.fromkeys(["uncertainty", "n_fragments"], pl.Int32()),
    }
)
_CONSTRUCTS = pl.Schema(
    {
        "protein": pl.String(),
        **dict.fromkeys(["domain", "rank", "seq_start", "seq_end", "start_uncertainty", "end_uncertainty"], pl.Int32()),
        "residues": pl.String(),
    }
)


class Inputs(NamedTuple):
    queries: ProteinSet
    known: ProteinSet
    homologues: ProteinSet  # The known proteins, and then the others.
    has_table: bool  # Otherwise only a build says where domains lie.

    @classmethod
    def read(
        cls,
        queries: Paths,
        known: Paths | None = None,
        known_domains: str | Path | None = None,
        db: str | Path | None = None,
        homologues: Paths | None = None,
        analysis: str = DEFAULT_ANALYSIS,
    ) -> "Inputs":
        if (known is None) != (known_domains is None):
            raise InputError("--known and --known-domains go together.", hint="Give the proteins and their domains.")
        if known is None and db is None:
            raise InputError(
                "Boundaries are predicted from proteins whose domains are known, and none were given.",
                hint="Give --known FASTA --known-domains TABLE, or a build of related proteins with --db FILE.",
            )
        refuse_idle_analysis(analysis, known_domains)
        query_set = protein_sets.from_files(queries)
        sets = [] if known is None else [protein_sets.from_files(known, known_domains, analysis)]
        if db is not None:
            built = protein_sets.from_database(Database(db))
            sure = pl.col("confidence") ** fiefdom.BUILD_POWER * fiefdom.BUILD_CEILING
            sets.append(built._replace(domains=built.domains.with_columns(sure)))
        others = [] if homologues is None else [protein_sets.from_either(homologues)]
        return cls(query_set, protein_sets.combined(sets), protein_sets.combined(sets + others), known is not None)

    @property
    def files(self) -> list[str]:
        return self.queries.files + self.homologues.files


class _Protein(NamedTuple):
    name: str
    residues: str
    fragments: pl.DataFrame
    curve: fiefdom.Curve
    calls: list[fiefdom.Call]


class Boundaries:
    """What a prediction found. A position is the last residue before a boundary."""

    def __init__(self, inputs: Inputs, found: pl.DataFrame, threshold: float) -> None:
        self._inputs, self._found, self._threshold = inputs, found, threshold
        by_query = found.partition_by("profile", as_dict=True)
        self._proteins = []
        for index, (name, residues) in enumerate(inputs.queries.proteins["protein", "residues"].iter_rows()):
            own = by_query.get((index,), found.clear())
            curve = fiefdom.fuzzy_mean(own, len(residues))
            self._proteins.append(_Protein(name, residues, own, curve, fiefdom.calls(curve, own, threshold)))
        rows = [(protein.name, *call) for protein in self._proteins for call in protein.calls]
        self.calls = pl.DataFrame(rows, _CALLS, orient="row")

    def __repr__(self) -> str:
        return f"<everestdb boundaries: {self.calls['position'].count():,} in {len(self._proteins):,} proteins>"

    @cached_property
    def fragments(self) -> pl.DataFrame:
        """A row for each stretch of a known domain that a query matches, with the boundaries that it votes for."""
        return self._found.select(
            protein=self._inputs.queries.proteins["protein"].gather(self._found["profile"]),
            seq_start=pl.col("first") + 1,
            seq_end="last",
            boundary_before="cut_before",
            boundary_after="cut_after",
            known_protein=self._inputs.known.proteins["protein"].gather(self._found["sequence_id"]),
            known_start=pl.col("low") + 1,
            known_end="high",
            family="family",
            identity=pl.col("identity").round(3),
            evalue=three_figures("evalue"),
            weight=pl.col("weight").round(2),
            confidence=pl.col("confidence").round(3),
        )

    @cached_property
    def curves(self) -> pl.DataFrame:
        """A row for each residue: the likelihood of a boundary just after it, and the weight of the fragments there."""
        return pl.concat(
            pl.select(
                protein=pl.lit(protein.name),
                position=pl.int_range(1, len(protein.residues) + 1, dtype=pl.Int32),
                residue=pl.Series(list(protein.residues)),
                likelihood=protein.curve.likelihood[1:].round(3),
                evidence=protein.curve.evidence[1:].round(2),
            )
            for protein in self._proteins
        )

    @cached_property
    def constructs(self) -> pl.DataFrame:
        """For each predicted domain: the likeliest ends (rank 1), then ends moved out and in by their uncertainty."""
        rows = [(protein.name, *row) for protein in self._proteins for row in _constructs(protein)]
        return pl.DataFrame(rows, _CONSTRUCTS, orient="row")

    def write(self, path: str | Path | None, what: str = "calls") -> None:
        """Write calls, fragments or curves as TSV, constructs as FASTA, or plot as SVG. None is standard output."""
        if what not in (*TABLES, "constructs", "plot"):
            raise InputError(f"{what!r} cannot be written.", hint=f"Use one of: {', '.join(TABLES)}, constructs, plot.")
        with output_file(path, inputs=self._inputs.files) as handle:
            if what == "plot":
                write_curves(self.curves, self.calls, self.fragments, self._threshold, handle)
            elif what == "constructs":
                write_constructs(self.constructs, handle)
            else:
                write_tsv(getattr(self, what), handle)


def predict(
    inputs: Inputs,
    *,
    max_identity: float | None = None,
    leave_out: str | None = None,
    threshold: float | None = None,
    termini: bool = True,
    threads: int | None = None,
) -> Boundaries:
    for name, share in (("The maximum identity", max_identity), ("The threshold", threshold)):
        if share is not None and not 0 <= share <= 1:
            raise InputError(f"{name} lies between 0 and 1, not at {share}.", hint="Write 40% as 0.4.")
    if threshold is None:
        threshold = fiefdom.THRESHOLD if inputs.has_table else fiefdom.BUILD_THRESHOLD
    left_out = _left_out(inputs, max_identity is not None, leave_out)
    homologues = Targets.of(inputs.homologues.proteins["residues"], inputs.homologues.domains)
    known = homologues.sequences.take(np.arange(len(inputs.known.proteins)))
    found = in_tasks(
        _fragments,
        [Query.of([residues]) for residues in inputs.queries.proteins["residues"]],
        threads,
        homologues,
        Reference.of(known, inputs.known.domains, termini),
        None if max_identity == 1 else max_identity,
    )
    found = found.join(left_out, on=["profile", "sequence_id"], how="anti").with_columns(weight=fiefdom.WEIGHT)
    return Boundaries(inputs, found.sort("profile", "evalue", "sequence_id", "low", "first"), threshold)


def _fragments(
    queries: list[Query], homologues: Targets, reference: Reference, max_identity: float | None
) -> pl.DataFrame:
    return fragments(queries, known_hits(queries, homologues, reference.sequences), reference, max_identity)


def _left_out(inputs: Inputs, identical: bool, level: str | None) -> pl.DataFrame:
    """Pairs of a query and a known protein that is identical to it, or shares a family or clan with its namesake."""
    queries = inputs.queries.proteins.with_row_index("profile")
    known = inputs.known.proteins.with_row_index("sequence_id").cast({"sequence_id": pl.Int32})
    pairs = [queries.join(known if identical else known.clear(), on="residues")]
    if level is not None:
        if level not in ("family", "clan"):
            raise InputError(f"A family or a clan can be left out, not {level!r}.")
        namesakes = queries.join(known, on="protein")
        if strangers := queries.join(namesakes, on="profile", how="anti")["protein"].to_list():
            raise InputError(f"{strangers[0]!r} is not among the known proteins, so its {level} cannot be left out.")
        groups = inputs.known.domains.select("sequence_id", group=pl.coalesce(level, "family")).unique()
        pairs.append(namesakes.join(groups, on="sequence_id").select("profile", "group").join(groups, on="group"))
    return pl.concat(pair.select("profile", "sequence_id").cast(pl.Int32) for pair in pairs)


def _constructs(protein: _Protein) -> list[tuple[int, int, int, int, int, int, str]]:
    if protein.calls[0].call == "no evidence":
        return []
    length, rows = len(protein.residues), []
    order = SURELY_DISORDERED - nature.disorder(codes_of(protein.residues.encode()))
    cuts = [0, *(call.position for call in protein.calls if call.position), length]
    for domain, (before, after) in enumerate(pairwise(cuts), 1):
        # Only fragments of this domain say where it ends.
        own = protein.fragments.filter(((pl.col("first") + pl.col("last")) // 2).is_between(before, after))
        start, stop = fiefdom.domain_edge(own, "query_start", before), fiefdom.domain_edge(own, "query_stop", after)
        spans = dict.fromkeys(
            _ordered_part(order, max(0, start.place - out * start.uncertainty), stop.place + out * stop.uncertainty)
            for out in (0, 1, -1)
        )
        long_enough = [(first, last) for first, last in spans if last - first >= MIN_CONSTRUCT]
        for rank, (first, last) in enumerate(long_enough, 1):
            rows.append(
                (domain, rank, first + 1, last, start.uncertainty, stop.uncertainty, protein.residues[first:last])
            )
    return rows


def _ordered_part(order: np.ndarray, first: int, last: int) -> tuple[int, int]:
    """The stretch within these ends that has the greatest total of `order`, which is negative where disordered."""
    totals = np.append(0, np.cumsum(order[first : max(first, last)]))
    stop = int(np.argmax(totals - np.minimum.accumulate(totals)))
    return first + int(np.argmin(totals[: stop + 1])), first + stop
