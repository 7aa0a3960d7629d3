import pytest

from everestdb.inputs.proteins import read_proteins

RESIDUES = "MKELVIRDFQWHYTNPGACSLEKDIFRQ"


@pytest.fixture
def genes(tmp_path, write_fasta):
    return lambda proteins: read_proteins(write_fasta(tmp_path / "in.faa", proteins)).genes


@pytest.mark.parametrize(
    ("header", "gene", "partial_start", "partial_end"),
    [
        ("ENSP1.1 pep chromosome:GRCh38:9:10:5000:-1 gene:ENSG1.2 transcript:ENST1.1", "ENSG1.2", None, None),
        ("lcl|NC_1.1_prot_NP_1.1_1 [gene=thrL] [locus_tag=b0001] [partial=5']", "b0001", True, False),
        ("NP_1.1 TP53 [organism=Homo sapiens] [GeneID=7157] [isoform=a]", "GeneID:7157", None, None),
        ("XP_1.1 kinase, partial [Mus musculus]", None, False, True),
        ("tr|A0A1|A0A1_HUMAN Kinase (Fragment) OS=Homo sapiens OX=9606 GN=ABL1 PE=1", "ABL1", False, True),
        ("sp|P1-2|ABL1_HUMAN Isoform 2 of a kinase", "P1", None, None),
        ("anno1.g12.t2", "anno1.g12", None, None),
        ("TRINITY_DN1_c0_g1_i4.p1 ORF type:internal len:28 (+),score=9.1", "TRINITY_DN1_c0_g1", True, True),
        ("STRG.1.2.p1 STRG.1~~STRG.1.2.p1  ORF type:3prime_partial len:28", "STRG.1", False, True),
        ("k141_7_2 # 2 # 88 # 1 # ID=7_2;partial=10;start_type=Edge", "k141_7_2", True, False),
        ("k141_7_2 # 2 # 85 # -1 # ID=7_2;partial=10;start_type=ATG", "k141_7_2", False, True),
    ],
)
def test_a_header_gives_the_gene_and_its_ends(genes, header, gene, partial_start, partial_end):
    found = genes({header: RESIDUES}).select("gene", "partial_start", "partial_end")
    assert found.rows() == [(gene, partial_start, partial_end)]


def test_a_position_is_kept_only_if_it_fits_the_protein(genes):
    found = genes({"c_1_1 # 2 # 88 # -1 # ID=1_1": RESIDUES, "c_1_2 # 100 # 900 # 1 # ID=1_2": RESIDUES})
    assert found.select("contig", "starts", "ends", "strands").rows() == [("c_1", [2], [88], ["-"]), (None,) * 4]


def test_a_symbol_joins_only_isoforms_of_one_organism(genes):
    proteins = {"a OX=1 GN=x": RESIDUES * 2, "b OX=1 GN=x": RESIDUES, "c OX=1 GN=x": RESIDUES[::-1]}
    found = genes(proteins | {"d OX=2 GN=x": RESIDUES, "plain header": RESIDUES})
    assert found.select("protein", "gene").rows() == [("a", "x_1"), ("b", "x_1"), ("d", "x_2")]
