"""Profile against profile, beside hhsearch on the same alignments.

    python benchmarks/relations.py DATA WORK SET...

Each Pfam family that has a clan and five distinct members in the labelled sets gets one alignment. A sample of them
is searched against all the others. A pair is true within a clan and false between clans, and pairs are taken in order
of E-value for as long as 1% are false. A family whose domains enclose another clan's is not judged against that clan.
Needs HH-suite, whose table and time are kept in WORK.
"""

import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import polars as pl
from measuring import run, show
from training_sets import labelled_domains, shuffled

from everestdb.database.alignment import aligned
from everestdb.engine import context, hmmer
from everestdb.engine.executors import ThreadExecutor
from everestdb.engine.models import MAX_SEEDS
from everestdb.engine.relating import PAIR
from everestdb.inputs.proteins import read_proteins
from everestdb.kernels import align
from everestdb.kernels.alphabet import decode, encode
from everestdb.kernels.fitting import MIN_SCORE, align_within, evenly, model_of
from everestdb.kernels.paths import cigars
from everestdb.kernels.profiles import Profiles, from_bytes
from everestdb.known.evaluation import MIN_MEMBERS
from everestdb.library.relatives import MAX_EVALUE, in_part
from everestdb.stages.families.relate import among

N_QUERIES = 200


def families(data: Path, sets: list[str]) -> pl.DataFrame:
    """family, clan, `enclosed` clans, the `profile` that a build makes of the members, and their aligned `rows`."""
    members = pl.concat(
        labelled_domains(data, name).join(read_proteins(data / f"{name}.fasta.gz").proteins, "protein") for name in sets
    )
    stretch = pl.col("residues").str.slice(pl.col("seq_start") - 1, pl.col("seq_end") - pl.col("seq_start") + 1)
    grouped = (
        members.filter(pl.col("clan").str.starts_with("CL"))
        .group_by("family")
        .agg(pl.col("clan").min(), stretches=stretch.unique().sort())
        .filter(pl.col("stretches").list.len() >= MIN_MEMBERS)
    )
    spans = members.select("protein", "seq_start", "seq_end", "family", "clan")
    enclosed = (
        spans.join(spans, "protein")
        .filter(pl.col("seq_start") < pl.col("seq_start_right"), pl.col("seq_end_right") < pl.col("seq_end"))
        .group_by("family")
        .agg(enclosed=pl.col("clan_right").unique())
    )
    made = []
    for family, clan, stretches in shuffled(grouped, "family", "relations").rows():
        residues, starts, lengths = encode(pl.Series(stretches)[evenly(len(stretches), MAX_SEEDS)])
        profile = model_of(residues, starts, starts + lengths)
        hits, paths = align_within(profile, residues, starts, starts + lengths, MIN_SCORE)
        spans = hits[:, [align.START, align.STOP]]
        lines = cigars(paths, np.arange(len(hits)), *spans.T, len(profile))
        rows = [aligned(decode(residues[start:stop]), line) for (start, stop), line in zip(spans, lines, strict=True)]
        made.append((family, clan, profile.tobytes(), rows))
    return pl.DataFrame(made, ["family", "clan", "profile", "rows"], orient="row").join(
        enclosed, "family", "left", maintain_order="left"
    )


def hhsearch(made: pl.DataFrame, work: Path) -> tuple[pl.DataFrame, float]:
    """Its defaults, but with no alignments to refine or merge. Making its models is not timed."""
    table, seconds = work / "hhsearch.tsv", work / "hhsearch.seconds"
    if not seconds.exists():
        alignments, models = work / "a3m", work / "hhm"
        for folder in (alignments, models):
            folder.mkdir(exist_ok=True)
        for family, rows in made["family", "rows"].rows():
            (alignments / family).write_text("".join(f">{family}\n{row}\n" for row in rows))
            run("hhmake", "-v", "0", "-i", alignments / family, "-o", models / family)
        for kind, folder in (("a3m", alignments), ("hhm", models), ("cs219", models)):  # Of the last, only the names.
            run("ffindex_build", "-s", work / f"db_{kind}.ffdata", work / f"db_{kind}.ffindex", folder)
        options = "-v", "0", "-cpu", "1", "-norealign", "-alt", "1", "-e", "0", "-p", "0", "-o", work / "one.hhr"
        found, total = [], 0.0
        for family in made["family"][:N_QUERIES]:
            total += run("hhsearch", "-i", models / family, "-d", work / "db", "-blasttab", table, *options)[1]
            found += [(family, row[1], float(row[10])) for row in map(str.split, table.read_text().splitlines())]
        pl.DataFrame(found, ["family", "other", "evalue"], orient="row").write_csv(table, separator="\t")
        seconds.write_text(str(total))
    return pl.read_csv(table, separator="\t"), float(seconds.read_text())


def judged(pairs: pl.DataFrame, made: pl.DataFrame) -> dict[str, float]:
    clan = dict(made["family", "clan"].rows())
    pairs = (
        pairs.filter(pl.col("family") != pl.col("other"), pl.col("family").is_in(made["family"][:N_QUERIES].implode()))
        .group_by("family", "other")
        .agg(pl.col("evalue").min())
        .with_columns(is_false=pl.col("family").replace(clan) != pl.col("other").replace(clan))
        .sort("evalue", "family", "other")
    )
    enclosing = {(family, inner) for family, inners in made["family", "enclosed"].rows() for inner in inners or []}
    is_unclear = pl.Series([bool({(a, clan[b]), (b, clan[a])} & enclosing) for a, b in pairs["family", "other"].rows()])
    pairs = pairs.filter(~(is_unclear & pairs["is_false"]))
    is_false = pairs["is_false"].to_numpy()
    n_false, ranks = np.cumsum(is_false), np.arange(1, len(pairs) + 1)
    true = {f"true at {k}%": int((ranks - n_false)[100 * n_false <= k * ranks].max(initial=0)) for k in (1, 5)}
    sure = pairs.filter(pl.col("evalue") <= 1e-3)["is_false"]
    return true | {"E<0.001: true": int((~sure).sum()), "false": int(sure.sum())}


def ours(made: pl.DataFrame) -> dict[str, tuple[pl.DataFrame, float]]:
    """As a family meets a library, which is HMMER's models of the alignments, and as a build's families meet."""
    own = Profiles.of([from_bytes(stored) for stored in made["profile"]])
    queries = Profiles.of([own.one(index) for index in range(N_QUERIES)])
    models = (hmmer.build_hmm(rows, hmmer.effective_number(rows)) for rows in made["rows"].to_list())
    library = [hmmer.profile_of(model).tobytes() for model in models]

    def timed(search: Callable[[], pl.DataFrame], share: float) -> tuple[pl.DataFrame, float]:
        search()  # Loads the kernels.
        started, found = time.process_time(), search()
        seconds, (one, other) = time.process_time() - started, (made["family"][found[side]] for side in PAIR)
        return found.select("evalue", family=one, other=other), seconds * share

    def with_library() -> pl.DataFrame:
        return in_part((0, library), context.of_own(queries), len(made), len(own.rows))

    def both_ways() -> pl.DataFrame:
        found = among(own, np.arange(len(made)), MAX_EVALUE, ThreadExecutor(1).map)
        return pl.concat([found, found.with_columns(query="target", target="query")])

    return {
        "against a library": timed(with_library, 1),
        "among our own": timed(both_ways, N_QUERIES / len(made)),
    }


def main(data: Path, work: Path, *sets: str) -> None:
    work.mkdir(exist_ok=True)
    made = families(data, list(sets))
    results = {"hhsearch": hhsearch(made, work), **ours(made)}
    rows = [{"method": name, **judged(pairs, made), "CPU s": seconds} for name, (pairs, seconds) in results.items()]
    show(f"{N_QUERIES} of {len(made):,} families against the others", pl.DataFrame(rows))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), *sys.argv[3:])
