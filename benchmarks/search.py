"""Score `everestdb search` beside psiblast and jackhmmer, and check its E-values on shuffled proteins.

    python benchmarks/search.py DATA [--set pfam_xref_bacteria] [--seeds 1 2 3] [--tools everestdb] [--keep FOLDER]

DATA holds the labelled protein sets. The peers must be on the PATH (Debian: ncbi-blast+ and hmmer). CPU seconds are of
whole commands on one thread, start-up included.
"""

import argparse
import hashlib
import io
import json
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import polars as pl
from labelled import read_domains, read_sequences, write_fasta
from measuring import EVERESTDB, run, show
from overextension import Trial, draw, judge

from everestdb.engine.hmmer import build_hmm
from everestdb.homologues.estimates import first_profile
from everestdb.homologues.finding import THOROUGH, find
from everestdb.homologues.iterate import Plan, iterate
from everestdb.homologues.queries import Query
from everestdb.homologues.targets import Targets
from everestdb.kernels.complexity import masked
from everestdb.kernels.profiles import Profiles

ROUNDS, INCLUSION = "5", "0.002"
# Pfam labels only a part of this domain on most P-type ATPases, so every tool's whole alignments there count as errors.
PARTLY_LABELLED = "PF00702"
EVALUES = (0.002, 0.01, 0.1, 1.0)
N_CHANCE_QUERIES, CHANCE_LENGTH = 2000, 400
_HITS = pl.Schema({"query": pl.String(), "protein": pl.String(), "seq_start": pl.Int64(), "seq_end": pl.Int64()})

Found = tuple[pl.DataFrame, float]  # The last round's included hits, and CPU seconds.


def everestdb(queries: dict[str, str], library: Path, *options: str) -> Found:
    fasta = write_fasta(queries.items(), library.with_name("queries.fasta"))
    return searched(fasta, library, *options)


def from_hmms(queries: dict[str, str], library: Path) -> Found:
    """Each query as the flat model that hmmbuild's entropy weighting makes of it."""
    with (models := library.with_name("queries.hmm")).open("wb") as file:
        for name, residues in queries.items():
            model = build_hmm([residues])
            model.name = name
            model.write(file)
    return searched(models, library)


def searched(queries: Path, library: Path, *options: str) -> Found:
    table, seconds = run(EVERESTDB, "search", queries, library, "-t1", "-n", ROUNDS, "--inclusion", INCLUSION, *options)
    return pl.read_csv(io.StringIO(table), separator="\t", columns=_HITS.names(), schema_overrides=_HITS), seconds


def psiblast(queries: dict[str, str], library: Path) -> Found:
    rows, seconds = [], run("makeblastdb", "-dbtype", "prot", "-in", library)[1]
    for query in queries.items():
        report, more = run(
            *("psiblast", "-query", write_fasta([query], library.with_name("queries.fasta")), "-db", library),
            *("-num_iterations", ROUNDS, "-inclusion_ethresh", INCLUSION, "-evalue", INCLUSION),
            *("-max_target_seqs", "10000", "-outfmt", "7 qseqid sseqid sstart send"),
            *("-logfile", library.with_name("psiblast.log")),
        )
        rows += [line.split("\t") for line in report.rpartition("# Iteration:")[2].splitlines() if "\t" in line]
        seconds += more
    return pl.DataFrame(rows, _HITS.names(), orient="row").cast(_HITS), seconds


def jackhmmer(queries: dict[str, str], library: Path) -> Found:
    fasta, table = write_fasta(queries.items(), library.with_name("queries.fasta")), library.with_name("domains")
    options = ("--cpu", "0", "-N", ROUNDS, "--incE", INCLUSION, "--incdomE", INCLUSION, "--noali", "-o", "/dev/null")
    _, seconds = run("jackhmmer", *options, "--domtblout", table, fasta, library)
    lines = (line.split() for line in table.read_text().splitlines() if not line.startswith("#"))
    # The query, the target and the alignment's ends, where the domain's own E-value is good enough.
    rows = [(line[3], line[0], *line[17:19]) for line in lines if float(line[12]) <= float(INCLUSION)]
    return pl.DataFrame(rows, _HITS.names(), orient="row").cast(_HITS), seconds


TOOLS: dict[str, Callable[[dict[str, str], Path], Found]] = {
    "everestdb": everestdb,
    "from an HMM": from_hmms,
    "no-guard": lambda *inputs: everestdb(*inputs, "--no-guard"),
    "psiblast": psiblast,
    "jackhmmer": jackhmmer,
}
PEERS = ("psiblast", "jackhmmer")


def kept(peer: str, queries: dict[str, str], library: Path, folder: Path) -> Found:
    """What a peer found, from an earlier run on the same input if there was one."""
    checksum = hashlib.sha256(repr((queries, ROUNDS, INCLUSION)).encode() + library.read_bytes()).hexdigest()
    file = folder / f"{peer}-{checksum[:16]}.json"
    if not file.exists():
        hits, seconds = TOOLS[peer](queries, library)
        folder.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps([hits.rows(), seconds]))
    rows, seconds = json.loads(file.read_text())
    return pl.DataFrame(rows, _HITS, orient="row"), seconds


def figures(trial: Trial, tools: list[str], keep: Path | None) -> Iterator[dict]:
    with tempfile.TemporaryDirectory() as work:
        library = write_fasta((trial.real | trial.shuffled).items(), Path(work, "library.fasta"))
        for tool in tools:
            inputs = trial.queries, library
            hits, seconds = kept(tool, *inputs, keep) if keep and tool in PEERS else TOOLS[tool](*inputs)
            others = trial._replace(
                queries={name: query for name, query in trial.queries.items() if name != PARTLY_LABELLED}
            )
            without = {
                f"errors without {PARTLY_LABELLED}": judge(others, hits.filter(pl.col("query") != PARTLY_LABELLED))[
                    "errors"
                ]
            }
            yield {"tool": tool, "queries": len(trial.queries), **judge(trial, hits), **without, "cpu": seconds}


def chance_hits(trial: Trial) -> Iterator[dict]:
    """Hits among the shuffled proteins, for each real one that is a query, over the E-value that they reach."""
    real, shuffled = (pl.Series(list(proteins.values())) for proteins in (trial.real, trial.shuffled))
    queries = [Query.of([residues[:CHANCE_LENGTH]]) for residues in real.shuffle(seed=1).head(N_CHANCE_QUERIES)]
    single = Profiles.of([first_profile(query) for query in queries])
    deep = iterate(queries, Targets.of(real), Plan(2, THOROUGH._replace(max_evalue=0.002, depth=100))).profiles
    for name, profiles in (("one sequence", single), ("profile", deep)):
        evalues = find(profiles, masked(shuffled), THOROUGH)["evalue"]
        yield {"query": name} | {str(limit): (evalues <= limit).sum() / len(queries) / limit for limit in EVALUES}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--set", default="pfam31_proteomes")
    parser.add_argument("--seeds", type=int, nargs="+", default=list(range(1, 11)))
    parser.add_argument("--tools", nargs="+", choices=list(TOOLS), default=list(TOOLS))
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep the peers' hits here, so that they run once")
    arguments = parser.parse_args()
    trial = partial(draw, read_sequences(arguments.data, arguments.set), read_domains(arguments.data, arguments.set))

    # This also compiles the kernels, so that the timed commands need not.
    show("Chance hits over their E-value", pl.DataFrame(chance_hits(trial(arguments.seeds[0]))))
    table = pl.DataFrame(
        {"seed": seed, **row}
        for seed in arguments.seeds
        for row in figures(trial(seed), arguments.tools, arguments.keep)
    )
    show("Each seed", table)
    show("Mean", table.drop("seed").group_by("tool", maintain_order=True).mean())


if __name__ == "__main__":
    main()
