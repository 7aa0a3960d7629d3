import gzip

import pytest
from Bio.Seq import reverse_complement
from made_genomes import coding, fasta, feature, genome_of, gff3, gtf

from everestdb.errors import InputError
from everestdb.inputs import lines
from everestdb.inputs.proteins import read_proteins


@pytest.fixture(scope="module")
def proteins(small_proteins):
    return {f"p{number}": residues for number, residues in enumerate(small_proteins["residues"][:6])}


@pytest.fixture
def read(tmp_path):
    def read(*texts):
        paths = [tmp_path / f"file{number}" for number in range(len(texts))]
        for path, text in zip(paths, texts, strict=True):
            path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_proteins(paths)

    return read


def residues_of(given):
    return dict(given.proteins.select("protein", "residues").rows())


@pytest.mark.parametrize(
    "files",
    [
        lambda dna, loci: (gff3(loci), dna),
        lambda dna, loci: (gzip.compress(dna.encode()), gtf(loci)),
        lambda dna, loci: (f"{gff3(loci)}##FASTA\n{dna}",),
        lambda dna, loci: ("\ufeff" + gff3(loci).replace("\n", "\r\n\r\n"), dna.replace("\n", " \r\n")),
        lambda dna, loci: ("".join(reversed(gff3(loci).splitlines(keepends=True))), dna),
    ],
    ids=["gff3", "gtf", "one file", "windows", "unsorted"],
)
def test_an_annotation_translates_to_its_proteins(read, proteins, monkeypatch, files):
    monkeypatch.setattr(lines, "HEAD_LENGTH", 700)
    monkeypatch.setattr(lines, "BLOCK_LENGTH", 900)  # Genes and exons then lie across blocks.
    contig, loci = genome_of(proteins)
    given = read(*files(fasta({"other": "ACGT" * 300, "chr1 A->B": contig}), loci))
    assert residues_of(given) == proteins
    assert set(given.proteins["description"]) == {"kinase, small"}
    assert given.issues.is_empty()
    assert sorted(given.genes.select("protein", "gene", "starts", "ends", "partial_end").rows()) == [
        (name, f"g{name}", [part[0] for part in parts], [part[1] for part in parts], False) for name, _, parts in loci
    ]


def test_an_annotation_gives_its_genes_to_proteins(read, proteins):
    contig, loci = genome_of(proteins)
    translated = read(gff3(loci), fasta({"chr1": contig})).genes.drop("source")
    given = read(fasta(proteins), gtf(loci))
    assert given.files["n_records"].to_list() == [6, 0]
    assert given.genes.drop("source").equals(translated)


BODY = "KELVIRDFQ"


@pytest.mark.parametrize(
    ("dna", "attributes", "phase", "residues", "ends"),
    [
        (f"GTG{coding(BODY)}TAA", "", 0, f"M{BODY}", (False, False)),
        (f"ATT{coding(BODY)}TAA", ";gbkey=CDS;transl_table=11", 0, f"M{BODY}", (False, False)),
        (f"ATT{coding(BODY)}TAA", "", 0, f"I{BODY}", (True, False)),
        (f"GTG{coding(BODY)}TAA", ";partial=10", 0, f"V{BODY}", (True, False)),
        (f"CCGTG{coding(BODY)}TAA", "", 2, f"V{BODY}", (True, False)),
        (f"ATG{coding(BODY)}GC", ";gbkey=CDS;end_range=32,.", 0, f"M{BODY}A", (False, True)),
        (f"ATGTGA{coding(BODY)}TAA", ";transl_table=4", 0, f"MW{BODY}", (False, False)),
        (f"ATGTGA{coding(BODY)}TAA", ";transl_except=(pos:4..6%2Caa:Sec)", 0, f"MU{BODY}", (False, False)),
        (f"ATGNNNGCN{coding(BODY)}TAA", "", 0, f"MXA{BODY}", (False, False)),
    ],
)
def test_starts_phases_codes_and_exceptions(read, dna, attributes, phase, residues, ends):
    given = read(feature("CDS", 1, len(dna), f"ID=a{attributes}", phase=phase) + f">chr1\n{dna}\n")
    assert residues_of(given) == {"a": residues}
    assert given.genes.select("partial_start", "partial_end").row(0) == ends


def test_prodigals_marks_are_for_the_edges_of_the_contig(read):
    dna = reverse_complement(f"ATG{coding(BODY)}")
    given = read(feature("CDS", 1, 30, "ID=1_7;partial=10;start_type=ATG", "-") + f">chr1\n{dna}\n")
    assert given.genes.select("protein", "partial_start", "partial_end").rows() == [("chr1_7", False, True)]


def test_ensembls_names_and_incomplete_first_codon(read):
    ids = 'gene_id "ENSG1"; transcript_id "ENST1";'
    text = feature("CDS", 1, 31, f'{ids} protein_id "ENSP1"; protein_version "4";', phase=1)
    given = read(text + feature("Selenocysteine", 2, 4, ids, phase="."), f">chr1\nCTGA{coding(BODY)}\n")
    assert residues_of(given) == {"ENSP1.4": f"XU{BODY}"}
    assert given.genes["phase"].item() == -2


def test_a_code_that_is_not_stated_is_told_from_the_stops(read):
    given = read(feature("CDS", 1, 36, "ID=a") + f">chr1\nATGTGA{coding(BODY)}TAA\n")
    assert residues_of(given) == {"a": f"MW{BODY}"}
    assert "code 4" in given.issues.filter(issue="genetic_code")["detail"].item()


@pytest.mark.parametrize("strand", "+-")
def test_a_gene_across_the_origin_of_a_circle(read, strand):
    dna = f"ATG{coding(BODY)}TAA"
    dna = dna if strand == "+" else reverse_complement(dna)
    text = feature("region", 1, 40, "ID=chr1;Is_circular=true") + feature("CDS", 31, 63, "ID=a", strand)
    assert residues_of(read(f"{text}>chr1\n{dna[10:]}GGGGGGG{dna[:10]}\n")) == {"a": f"M{BODY}"}


def test_copies_pseudogenes_and_clashing_names(read):
    dna = f"ATG{coding(BODY)}TAA"
    text = "".join(
        feature("CDS", 33 * n + 1, 33 * n + 33, f"ID=c{n};locus_tag=L{n};protein_id=WP_1.1{more}")
        for n, more in enumerate(["", "", ";pseudo=true", ""])
    )
    given = read(f"{text}>chr1\n{dna * 3}ATG{coding(BODY[::-1])}TAA\n")
    assert given.genes.select("protein", "gene").rows() == [("WP_1.1", "L0"), ("WP_1.1", "L1"), ("WP_1.1_2", "L3")]
    assert given.issues["issue"].to_list() == ["no_translation", "repeated_name"]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (
            lambda dna, text, _: (text, fasta({"1": dna})),
            "does not fit .*file1: there is no sequence 'chr1', only.*'1'",
        ),
        (lambda dna, text, _: (text, fasta({"chr1": dna[:2000]})), "a CDS reaches base .* which has 2,000"),
        (lambda dna, text, _: (text, fasta({"chr1": f"A{dna}"})), "of 6 proteins would have a stop inside"),
        (lambda dna, text, _: (text, fasta({"chr1": dna}) * 2), "two sequences called 'chr1'"),
        (lambda dna, text, _: (text,), "an annotation without sequences"),
        (lambda dna, text, own: (text, fasta({n: f"{r}EEE" for n, r in own.items()})), "only 0 of 6 proteins have"),
        (lambda dna, text, _: (text.replace("CDS", "exon"), fasta({"chr1": dna})), "no CDS features"),
        (lambda dna, text, _: (text.replace("\t", " "), fasta({"chr1": dna})), "line 2: .*not a feature"),
        (lambda dna, text, _: (text.replace("\t+\t", "\t.\t"), fasta({"chr1": dna})), "line 4: a CDS needs a strand"),
    ],
)
def test_a_mismatch_is_named(read, proteins, files, message):
    contig, loci = genome_of(proteins)
    with pytest.raises(InputError, match=message):
        read(*files(contig, gff3(loci), proteins))
