"""From a genome made of real proteins, and back to it."""

import io
import re

import polars as pl
import pytest
from Bio.Seq import translate
from drawn import draw, long_sequences, on, write_table
from made_genomes import fasta, feature, genome_of, gff3, gtf

import everestdb
from everestdb.exports import on_genome
from everestdb.exports.drawing.looks import Looks
from everestdb.inputs.proteins import read_proteins

FAMILIES = {"EV000001": on(range(12), 1, 150), "EV000002": on(range(6), 200, 400)}


@pytest.fixture(scope="module")
def genome(demo_fasta, tmp_path_factory):
    """A folder with the genome of p0 to p5. p0 lacks its start, p2 is an isoform of p1, and p5 has two loci."""
    sequences = long_sequences(demo_fasta)
    contig, loci = genome_of({f"p{n}": sequences[n] for n in range(6)} | {"copy": sequences[5]}, n_introns=6)
    annotation = gff3(loci[:-1]).replace("Parent=gene-gp2", "Parent=gene-gp1")
    annotation = annotation.replace("protein_id=p0", "protein_id=p0;start_range=.,1")
    annotation += gff3(loci[-1:]).replace("protein_id=copy", "protein_id=p5").replace("\nchr1", "\nchr2")
    folder = tmp_path_factory.mktemp("genome")
    (folder / "genome.fna").write_text(fasta({"chr1": contig, "chr2": contig}))
    (folder / "genome.gff").write_text(annotation)
    (folder / "other.gtf").write_text(gtf(genome_of({f"p{n}": sequences[n] for n in range(6, 12)})[1]))
    (folder / "stranger.gff").write_text(gff3(genome_of({f"p{n}": sequences[n + 20] for n in range(6)})[1]))
    return folder


@pytest.fixture
def unplaced(demo_fasta, tmp_path):
    draw(
        tmp_path / "a.duckdb", long_sequences(demo_fasta), {("a", 1): range(6), ("b", 1): range(6, 12)}, FAMILIES
    ).close()
    return everestdb.open(tmp_path / "a.duckdb")


@pytest.fixture
def placed(unplaced, genome, output_of):
    said = output_of("annotate", unplaced.path, "--genes", genome / "genome.gff")
    assert "6 of the 6 proteins of a, in 6 genes" in said
    return unplaced


@pytest.fixture
def translated_back(program):
    def check(bed, genome, proteins):
        """Each line of `bed` must encode the residues that its name gives. Returns the names."""
        lines = program("bedtools", "getfasta", "-s", "-split", "-nameOnly", "-tab", "-fi", genome, "-bed", bed)
        found = re.findall(r"(\S+?):(\S+)/(\d+)-(\d+)\([-+]\)\t(\w+)", lines)
        for _, protein, start, end, bases in found:
            assert translate(bases) == proteins[protein][int(start) - 1 : int(end)]
        return [(family, protein) for family, protein, *_ in found]

    return check


def test_bed_translates_back_to_each_domain_at_each_locus(placed, genome, translated_back, everestdb_cli, tmp_path):
    result = everestdb_cli("export", placed.path, "bed", "--on-genome", "-o", tmp_path / "a.bed")
    assert "Left out: 6 of 18 domains" in result.stderr
    proteins = dict(placed.sql("SELECT protein, sequence FROM proteins").rows())
    found = translated_back(tmp_path / "a.bed", genome / "genome.fna", proteins)
    assert sorted(found) == [(family, f"p{n}") for family in FAMILIES for n in [*range(6), 5]]


def test_gff3_is_valid_and_has_the_blocks_of_bed(placed, exported, program):
    bed, gff = (exported(placed, format, on_genome=True, source="a") for format in ("bed", "gff3"))
    blocks = [line.split("\t")[:3] for line in program("bedtools", "bed12tobed6", "-i", bed).splitlines()]
    parts = re.findall(r"(\w+)\teverestdb\tmatch_part\t(\d+)\t(\d+)", gff.read_text())
    assert [[contig, str(int(start) - 1), end] for contig, start, end in parts] == blocks
    assert gff.read_text().count("partial_start=true") == 1
    program("gt", "gff3validator", "-typecheck", "so", gff)


def test_counts_go_by_genes(placed, exported):
    assert placed.sql("SELECT gene FROM genes WHERE protein IN ('p1', 'p2')")["gene"].to_list() == ["gp1", "gp1"]
    placed.attach_genes(placed.sql("SELECT path FROM input_files").item())  # A second time changes nothing.
    assert placed.sql("SELECT count(*) FROM input_files").item() == 1
    assert placed.sql("SELECT count(*) FROM genes WHERE protein = 'p5'").item() == 2
    assert placed.family("EV000002")["n_genes"] == 6
    assert exported(placed, "matrix").read_text().splitlines()[1:] == ["EV000001\t6\t6", "EV000002\t6\t0"]


def test_only_the_domain_at_a_cut_end_is_partial(placed):
    for view in ("domains", "resolved_domains"):
        partial = placed.sql(f"SELECT protein, family, partial_end FROM {view} WHERE partial_start OR partial_end")
        assert partial.rows() == [("p0", "EV000001", False)]


def test_a_reference_may_use_the_names_that_an_annotation_brings(placed, tmp_path):
    table = write_table(tmp_path / "known.tsv", {"Known": on([3], 1, 150)})
    table.write_text(table.read_text().replace("\np3", "\ntp3"))
    assert placed.annotate(table) == 1


def test_what_is_refused(unplaced, genome, error_of, output_of):
    path = unplaced.path
    assert "annotate FILE --genes" in error_of("export", path, "bed", "--on-genome")
    assert "stranger.gff does not fit" in error_of("annotate", path, "--genes", genome / "stranger.gff")
    output_of("annotate", path, "--genes", genome / "genome.gff", "--genes", genome / "other.gtf")
    assert "Both a and b have a contig called chr1" in error_of("export", path, "bed", "--on-genome")
    assert len(output_of("export", path, "bed", "--on-genome", "--source", "b").splitlines()) == 6
    assert "is an input" in error_of("export", path, "gff3", "-o", genome / "genome.gff")


def test_a_scan_of_a_genome(small_db, small_proteins, translated_back, output_of, tmp_path):
    proteins = dict(small_proteins.select("protein", "residues").rows())
    contig, loci = genome_of(proteins)
    (tmp_path / "a.fna").write_text(fasta({"chr1": contig}))
    (tmp_path / "a.gtf").write_text(gtf(loci))
    output_of("scan", small_db, tmp_path / "a.gtf", tmp_path / "a.fna", "--on-genome", "-o", tmp_path / "a.bed")
    stored = everestdb.open(small_db).sql("SELECT family, protein FROM domains").rows()
    assert sorted(translated_back(tmp_path / "a.bed", tmp_path / "a.fna", proteins)) == sorted(stored) != []


@pytest.mark.parametrize(
    ("features", "expected"),
    [
        ([("CDS", 11, 40, "+", 2)], [(12, 39)]),  # It starts inside a codon.
        ([("CDS", 11, 40, "-", 1)], [(12, 39)]),
        ([("CDS", 88, 114, "+", 0)], [(0, 14), (87, 100)]),  # Over the origin.
        ([("CDS", 1, 12, "+", 0), ("CDS", 12, 26, "+", 0)], [(0, 12), (11, 26)]),  # The ribosome slips back.
    ],
)
def test_unusual_genes(features, expected, tmp_path):
    text = "##gff-version 3\n" + feature("region", 1, 100, "ID=c;Is_circular=true")
    text += "".join(feature(kind, a, b, "ID=x;protein_id=x", strand, phase) for kind, a, b, strand, phase in features)
    (tmp_path / "a.gff").write_text(f"{text}##FASTA\n>chr1\n{'GC' * 50}\n")
    domain = pl.DataFrame({"protein": "x", "seq_start": 1, "seq_end": 9, "family": "F"})
    on_genome.write("bed", domain, read_proteins(tmp_path / "a.gff").genes, bed := io.StringIO(), Looks())
    assert [tuple(map(int, line.split("\t")[1:3])) for line in bed.getvalue().splitlines()] == expected
