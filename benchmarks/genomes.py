"""What isoforms and fragments do to the families, and how fast an annotation is read.

    python benchmarks/genomes.py DATA WORK [PART...]

DATA holds the labelled protein sets and the folder genomes/. `reading` needs gffread.
"""

import argparse
import gzip
import random
import re
import sys
from pathlib import Path

import polars as pl
from measuring import run, show

import everestdb
from everestdb.inputs.proteins import read_proteins
from everestdb.known.diagrams import score_diagrams

# Each genome, and another of its genus.
RELATIVES = {
    "pfam27_listeria_grayi": "pfam27_listeria_ivanovii",
    "ips_chlorobium_luteolum": "ips_chlorobium_chlorochromatii",
}
SHORTEST_FRAGMENT = 50
AMINO_ACIDS = "ACDEFGHIKLMNPQRSTVWY"
HUMAN_BASES, HUMAN_TRANSCRIPTS = 3_100_000_000, 110_000


def isoforms(data: Path, work: Path) -> None:
    """The share of families that lie within one gene, by the annotation, whether or not the build saw it."""
    folder = data / "genomes" / "ncbi_arabidopsis"
    inputs = {"named": [folder / "genomic.gff.gz", folder / "genomic.fna.gz"], "unnamed": [folder / "protein.faa.gz"]}
    genes, rows = read_proteins(inputs["named"]).genes.select("protein", "gene"), []
    for name, files in inputs.items():
        database = everestdb.build(files, work / f"isoforms_{name}.duckdb", force=True)
        members = database.sql("SELECT family, protein FROM domains").join(genes, "protein")
        families = members.group_by("family").agg(
            in_one_gene=pl.col("gene").n_unique() == 1, is_repeat=pl.col("protein").is_duplicated().any()
        )
        is_false = pl.col("in_one_gene") & ~pl.col("is_repeat")
        counts = families.select(
            families=pl.len(), repeats=(pl.col("in_one_gene") & pl.col("is_repeat")).sum(), others=is_false.sum()
        )
        n_genes = database.sql("SELECT count(DISTINCT gene) FROM genes").item()
        rows.append({"isoforms": name, "genes": n_genes, **counts.row(0, named=True)})
    show("Families within one gene", pl.DataFrame(rows))


def pieces(proteins: list[str], number: int, substituted: float) -> list[tuple[str, str]]:
    """Random stretches that lack one end or both, each with Prodigal's mark."""
    rng, found = random.Random(0), []
    for residues in rng.choices([each for each in proteins if len(each) >= 2 * SHORTEST_FRAGMENT], k=number):
        length = rng.randint(SHORTEST_FRAGMENT, int(0.8 * len(residues)))
        mark = rng.choice(["01", "10", "11"])
        start = {"01": 0, "10": len(residues) - length, "11": rng.randint(1, len(residues) - length - 1)}[mark]
        kept = residues[start : start + length]
        found.append((mark, "".join(rng.choice(AMINO_ACIDS) if rng.random() < substituted else x for x in kept)))
    return found


def fragment_sets(data: Path, work: Path) -> dict[str, Path]:
    """The whole proteins alone, and in one file with twice as many fragments of each kind."""
    whole = read_proteins([data / f"{name}.fasta.gz" for name in RELATIVES]).proteins
    others = read_proteins([data / f"{name}.fasta.gz" for name in RELATIVES.values()]).proteins
    kinds = {
        "strains": pieces(whole["residues"].to_list(), 2 * len(whole), 0.05),
        "species": pieces(others["residues"].to_list(), 2 * len(whole), 0),
    }
    sets = {"none": ([], False)}
    sets |= {
        f"{kind}_{marks}": (cut, marks == "marked") for kind, cut in kinds.items() for marks in ("marked", "unmarked")
    }
    for name, (cut, is_marked) in sets.items():
        records = [(protein, "00", residues) for protein, residues in whole.select("protein", "residues").rows()]
        records += [(f"fragment{mark}_{number}", mark, residues) for number, (mark, residues) in enumerate(cut)]
        header = ">{} # 1 # 2 # 1 # ID=1_1;partial={}\n{}\n" if is_marked else ">{0}\n{2}\n"
        (work / f"fragments_{name}.faa").write_text("".join(header.format(*record) for record in records))
    return {name: work / f"fragments_{name}.faa" for name in sets}


def fragments(data: Path, work: Path) -> None:
    """How the whole proteins score among fragments of other strains (5% substitutions) or of other species."""
    tables = (pl.read_csv(data / f"{name}.domains.tsv.gz", separator="\t") for name in RELATIVES)
    reference = pl.concat(table.select("protein", "family", seq_start="start", seq_end="end") for table in tables)
    rows = []
    for name, fasta in fragment_sets(data, work).items():
        database = everestdb.build(fasta, fasta.with_suffix(".duckdb"), force=True)
        drawn = database.sql("FROM resolved_domains WHERE protein NOT LIKE 'fragment%'")
        figures = score_diagrams(drawn, reference).figures
        rows.append({"fragments": name, **{key: figures[key] for key in ("placed", "right", "broken", "boxes")}})
    show("Whole proteins among twice as many fragments", pl.DataFrame(rows), 1)


def reading(data: Path, work: Path) -> None:
    """A genome of the human's size and number of coding transcripts, from copies of a stretch of Arabidopsis."""
    folder = data / "genomes" / "ncbi_arabidopsis"
    features = gzip.decompress((folder / "genomic.gff.gz").read_bytes()).decode()
    header, _, bases = gzip.decompress((folder / "genomic.fna.gz").read_bytes()).decode().partition("\n")
    contig, n_copies = header[1:].split()[0], HUMAN_TRANSCRIPTS // features.count("\tmRNA\t")
    features = re.sub(r"\b(gene-|rna-|cds-|exon-|protein_id=)", rf"\g<1>{contig}_", features)
    whole_lines = "".join(bases.splitlines(keepends=True)[:-1])
    bases = whole_lines * (HUMAN_BASES // n_copies // len(whole_lines))
    gff, fasta = work / "large.gff", work / "large.fna"
    with gff.open("w") as annotation, fasta.open("w") as genome:
        for copy in range(n_copies):
            annotation.write(features.replace(contig, f"chr{copy}"))
            genome.write(f">chr{copy}\n{bases}")
    code = "import sys; from everestdb.inputs.proteins import read_proteins as read; print(len(read(sys.argv[1:])[0]))"
    peak = "import resource; print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10)"
    output, seconds = run(sys.executable, "-c", f"{code}; {peak}", gff, fasta)
    n_proteins, megabytes = map(int, output.split())
    fasta.with_suffix(".fna.fai").unlink(missing_ok=True)
    rows = [{"reader": "everestdb", "proteins": n_proteins, "CPU seconds": seconds, "MB": megabytes}]
    _, seconds = run("gffread", gff, "-g", fasta, "-y", work / "large.faa")
    rows.append(
        {"reader": "gffread -y", "proteins": (work / "large.faa").read_text().count(">"), "CPU seconds": seconds}
    )
    show(f"{gff.stat().st_size >> 20:,} MB of GFF3, {fasta.stat().st_size >> 20:,} MB of FASTA", pl.DataFrame(rows), 1)


PARTS = {part.__name__: part for part in (isoforms, fragments, reading)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("parts", nargs="*", help=f"Any of {', '.join(PARTS)}. Default: all.")
    arguments = parser.parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)
    for part in arguments.parts or PARTS:
        PARTS[part](arguments.data, arguments.work)
