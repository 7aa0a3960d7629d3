import pytest

from everestdb.errors import InputError
from everestdb.inputs.proteins import read_proteins

GENBANK = """\
LOCUS       AB000001                  30 bp    DNA     linear   BCT 01-JAN-2020
DEFINITION  A contig.
ACCESSION   AB000001
VERSION     AB000001.1
FEATURES             Location/Qualifiers
     CDS             1..12
                     /locus_tag="t1"
                     /protein_id="BAA00001.1"
                     /product="first
                     enzyme"
                     /translation="MKV
                     LE"
     CDS             13..21
                     /locus_tag="t2"
                     /pseudo
     CDS             22..30
                     /translation="MEE"
ORIGIN
        1 atgaaagtgc tggaataata aatggaagaa
//
"""
EMBL = """\
ID   AB000001; SV 1; linear; genomic DNA; STD; PRO; 12 BP.
XX
AC   AB000001;
XX
FH   Key             Location/Qualifiers
FT   CDS             1..12
FT                   /locus_tag="t1"
FT                   /product="first enzyme"
FT                   /translation="MKVL"
XX
SQ   Sequence 12 BP; 5 A; 1 C; 3 G; 3 T; 0 other;
     atgaaagtgc tg                                                            12
//
"""
GENPEPT = """\
LOCUS       NP_000001                 12 aa            linear   ROD 01-JAN-2020
DEFINITION  first enzyme [Mus musculus].
ACCESSION   NP_000001
VERSION     NP_000001.2
FEATURES             Location/Qualifiers
     CDS             1..12
                     /gene="one"
ORIGIN
        1 mkvleeqwrt yp
//
"""
UNIPROT = """\
ID   ONE_MOUSE               Reviewed;          12 AA.
AC   P00001; Q00002;
DE   RecName: Full=First enzyme {ECO:0000305};
DE            EC=1.1.1.1;
OS   Mus musculus (Mouse).
SQ   SEQUENCE   12 AA;  1500 MW;  0123456789ABCDEF CRC64;
     MKVLEEQWRT YP
//
"""
GENBANK_PROTEINS = [("BAA00001.1", "first enzyme", "MKVLE"), ("AB000001.1_3", "", "MEE")]
PROKKA_LOCUS = "LOCUS       NODE_1_length_30_cov_26.98465330 bp   DNA linear\n"


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "in.txt").write_bytes(text.encode())
        return read_proteins(tmp_path / "in.txt")

    return read


@pytest.mark.parametrize(
    "resave", [str, str.rstrip, lambda text: "\ufeff\n" + text.replace("\n", "\r\n")], ids=["as is", "cut", "windows"]
)
@pytest.mark.parametrize(
    ("text", "proteins"),
    [
        (GENBANK, GENBANK_PROTEINS),
        (PROKKA_LOCUS + GENBANK.split("\n", 1)[1], GENBANK_PROTEINS),
        (EMBL, [("t1", "first enzyme", "MKVL")]),
        (GENPEPT, [("NP_000001.2", "first enzyme [Mus musculus]", "MKVLEEQWRTYP")]),
        (UNIPROT, [("sp|P00001|ONE_MOUSE", "First enzyme OS=Mus musculus (Mouse)", "MKVLEEQWRTYP")]),
    ],
    ids=["genbank", "prokka", "embl", "genpept", "uniprot"],
)
def test_each_format_gives_its_proteins(read, resave, text, proteins):
    assert read(resave(text)).proteins.drop("source").rows() == proteins


def test_a_pseudogene_is_recorded(read):
    assert read(GENBANK).issues.select("protein", "issue").rows() == [("t2", "no_translation")]


def test_a_clash_names_both_entries(read):
    with pytest.raises(InputError, match=r"line 9: .* different sequence \(line 1\)"):
        read(UNIPROT + UNIPROT.replace("MKV", "MRV"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (GENBANK + GENBANK[:300], "line 21: the file is cut off"),
        (GENBANK.replace("CDS ", "gene"), "DNA"),
        (UNIPROT.replace("SQ   SEQUENCE", "SQ"), "line 1: the entry is malformed"),
    ],
    ids=["cut off", "no genes", "malformed"],
)
def test_bad_entries(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_a_cds_keeps_its_place_and_each_of_its_loci(read):
    again = "     CDS             complement(join(<1..4,10..>21))\n" + "".join(
        f"{' ' * 21}/{qualifier}\n"
        for qualifier in ('locus_tag="t9"', 'protein_id="BAA00001.1"', "codon_start=2", 'translation="MKVLE"')
    )
    given = read(GENBANK.replace("ORIGIN", f"{again}ORIGIN"))
    assert given.genes.filter(protein="BAA00001.1").drop("source", "protein").rows() == [
        ("t1", "AB000001.1", [1], [12], ["+"], 0, False, False, ["t1"]),
        ("t9", "AB000001.1", [10, 1], [21, 4], ["-", "-"], 1, True, True, ["t9"]),
    ]
    assert given.issues["issue"].to_list() == ["no_translation"]
