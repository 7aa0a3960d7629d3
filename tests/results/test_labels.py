import polars as pl
import pytest

from everestdb.stages.families.summarise import labels


def label_of(*descriptions, span=(1, 100)):
    members = pl.DataFrame({"description": descriptions}).with_row_index("sequence_id")
    members = members.with_columns(
        family=pl.lit("F"),
        protein=pl.format("p{}", "sequence_id"),
        seq_start=span[0],
        seq_end=span[1],
        protein_length=100,
    )
    return labels(members)["label"].item()


@pytest.mark.parametrize(
    "header",
    [
        "Alanine racemase OS=Escherichia coli (strain K12) GN=alr PE=1 SV=1",
        "Alanine racemase (Fragment) OS=Escherichia coli",
        "MULTISPECIES: Alanine racemase [Enterobacteriaceae]",
        "Alanine racemase, partial [[Clostridium] innocuum]",
        "[gene=alr] [protein=Alanine racemase] [protein_id=NP_1.1] [location=1..3]",
        "pep chromosome:ASM:1:1:9:1 gene:b1 description:Alanine racemase [Source:UniProtKB;Acc:P1]",
        "Alanine racemase isoform X2 [Homo sapiens]",
        'wormpep=CE1 gene=WBGene1 status=Confirmed product="Alanine racemase"',
        'protein Name:"Similar to Alanine racemase (Mus musculus OX=10090)" AED:0.12 eAED:0.12 QI:0|1|0|1|1|1|2|0|99',
        "| Symbols: ALR1, ALR | Alanine racemase | chr1:3760-5630 FORWARD LENGTH=429",
        'ALR1 SGDID:S000000001, Chr I from 151-147, Verified ORF, "Alanine racemase; binds PLP"',
        "Alanine racemase scaffold_1:100-1300(+) AED:0.12",
    ],
)
def test_a_label_leaves_out_the_bookkeeping(header):
    assert label_of(header) == "Alanine racemase"


def test_brackets_inside_a_name_stay():
    name = "3-oxoacyl-[acyl-carrier-protein] synthase"
    assert label_of(f"{name} [Bacillus subtilis]") == name


def test_the_label_is_the_description_most_like_the_others():
    others = ["hypothetical protein"] * 5 + ["Sensor kinase CheA", "Probable sensor kinase YdcS", "Elongation factor"]
    assert label_of(*others, "Sensor kinase") == "Sensor kinase"


TRANSDECODER = [
    "TRINITY_DN1_c0_g1~~TRINITY_DN1_c0_g1_i1.p1  ORF type:complete len:300 (+),score=55 TRINITY_DN1_c0_g1_i1:1-900(+)",
    "type:5prime_partial len:300 gc:universal TRINITY_DN1_c0_g1_i1:1-900(+)",
]


def test_a_label_is_a_few_words():
    assert len(label_of("Subunit of a complex that does many things, " * 5)) < 75


@pytest.mark.parametrize(
    "header",
    [
        "",
        "[Listeria grayi]",
        "source=HUMAN",
        "# 2 # 301 # 1 # ID=1_1;partial=00",
        "Os01g0100100 protein",
        *TRANSDECODER,
    ],
)
def test_without_descriptions_the_label_names_a_member(header):
    assert label_of(header, header) == "like p0/1-100"


def test_a_part_of_a_protein_says_which():
    assert [label_of("Ligase", span=span) for span in [(1, 30), (35, 65), (70, 100)]] == [
        "Ligase, N-terminal",
        "Ligase, part",
        "Ligase, C-terminal",
    ]
