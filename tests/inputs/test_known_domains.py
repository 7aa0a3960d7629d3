import polars as pl
import pytest

from everestdb.errors import InputError
from everestdb.inputs.known_domains import read_known_domains, refuse_idle_analysis

KINASE = "sp|P12345|KIN_HUMAN"
PROTEINS = pl.DataFrame(
    [
        ("a", KINASE, "L" * 2000),
        ("a", "007", "L" * 50),
        ("a", "orf_1", "E" * 50),
        ("b", "orf_1", "K" * 50),
        ("a", "WP_1.1", "M" * 50),
        ("b", "WP_1.1", "M" * 50),
    ],
    schema=["source", "protein", "residues"],
    orient="row",
)
TABLE = f"protein\tstart\tend\tfamily\tname\tclan\n{KINASE}\t10\t1200\tPF1\tKinase\tCL1\n007\t1\t50\t1e5\t\t\n"
EXPECTED = [("a", "007", 1, 50, "1e5", None, None), ("a", KINASE, 10, 1200, "PF1", "Kinase", "CL1")]

MD5 = "0123456789abcdef" * 2
INTERPROSCAN = (
    f"P12345\t{MD5}\t2000\tSMART\tSM00220\t\t5\t95\t1E-9\tT\t01-01-2020\n"
    f"P12345\t{MD5}\t2000\tPfam\tPF00069\tPkinase\t10\t90\t1E-9\tT\t01-01-2020\tIPR000719\tKinase\n"
)
PROTEIN2IPR = "P12345\tIPR000719\tPkinase\tPF00069\t10\t90\nP12345\tIPR000719\tPkinase\tSM00220\t5\t95\n"
PFAM_PROTEOME = "#Pfam-A regions\nP12345\t12\t88\t10\t90\tPF00069\tPkinase\tDomain\t1\t80\t264\t99.5\t1e-30\tCL0016\n"
PFAM_SCAN = "# pfam_scan.pl\n\nP12345  12  88  10  90 PF00069.25  Pkinase  Domain  1  80  264  99.5  1e-30  1 CL0016\n"
SCORES = "1e-30 99.5 0.1 1 1 1e-33 1e-30 99.0 0.1 1 80 12 88 10 90 0.95 A description\n"
HMMSCAN = f"# target name\nPkinase PF00069.25 264 {KINASE} - 2000 {SCORES}"
HMMSEARCH = f"# target name\n{KINASE} - 2000 Pkinase PF00069.25 264 {SCORES}"


@pytest.fixture
def read(tmp_path):
    def read(text, **options):
        (tmp_path / "known.txt").write_bytes(text.encode())
        return read_known_domains(tmp_path / "known.txt", PROTEINS, **options)

    return read


def each_row(change, delimiter="\t"):
    return "".join(delimiter.join(change(line.split("\t"))) + "\n" for line in TABLE.splitlines())


@pytest.mark.parametrize(
    "text",
    [
        TABLE,
        TABLE.replace("\t", ","),
        TABLE.replace("\t", ", "),
        "sep=;\n" + TABLE.replace("\t", ";"),
        "\ufeff" + TABLE.replace("\n", "\r\n"),
        TABLE.replace("protein\tstart\tend", "#Protein\tSEQ_START\tSeq End"),
        each_row(lambda cells: cells[::-1]),
        each_row(lambda cells: [f'"{cell}"' for cell in cells], ","),
        each_row(lambda cells: ["", *cells, "note"], ";"),
        "Known domains, 2024\t\t\n\t\t\n" + TABLE.replace("\n", "\n\t\t\n\n"),
        TABLE.replace("\t10\t1200", "\t10.0\t1,200"),
        TABLE.replace("1e5\t\t", "1e5\t\tNo_clan"),
        TABLE.replace("1e5\t\t", "1e5"),
        TABLE.replace(KINASE, "P12345"),
        TABLE + TABLE,
    ],
)
def test_our_table_as_spreadsheets_save_it(read, text):
    assert read(text).domains.rows() == EXPECTED


@pytest.mark.parametrize(
    ("text", "clan"),
    [
        (INTERPROSCAN, None),
        (PROTEIN2IPR, None),
        (PFAM_PROTEOME, "CL0016"),
        (PFAM_SCAN, "CL0016"),
        (HMMSCAN, None),
        (HMMSEARCH, None),
        (HMMSCAN + "# Program:  hmmscan\n", None),
        (HMMSEARCH + "# Program:  hmmsearch\n", None),
    ],
)
def test_other_tools_give_the_pfam_envelope(read, text, clan):
    assert read(text).domains.rows() == [("a", KINASE, 10, 90, "PF00069", "Pkinase", clan)]


@pytest.mark.parametrize("text", [INTERPROSCAN, PROTEIN2IPR])
def test_another_member_database(read, text):
    assert read(text, analysis="smart").domains.select("seq_start", "reference_family").rows() == [(5, "SM00220")]
    with pytest.raises(InputError, match="no CDD rows, only rows of Pfam, SMART"):
        read(text, analysis="CDD")


def test_it_says_how_many_rows_matched(read):
    assert read(TABLE + "stranger\t1\t9\tPF2\n").summary == "2 of 3 known domains matched a protein."


def test_a_shared_name_needs_a_source_unless_the_sequences_agree(read):
    header = "protein,start,end,family,source\n"
    assert read(header + "WP_1.1,1,9,F,\n").domains["source"].to_list() == ["a", "b"]
    assert read(header + "orf_1,1,9,F,b\norf_1,2,9,F,a.faa.gz\n").domains.select("source", "seq_start").rows() == [
        ("a", 2),
        ("b", 1),
    ]
    with pytest.raises(InputError, match="fits different proteins: 'orf_1' in a and 'orf_1' in b"):
        read(header + "orf_1,1,9,F,\n")


def test_a_qualified_name_as_our_exports_write_it(read):
    assert read("protein,start,end,family\norf_1@b,1,9,F\n").domains.select("source", "protein").rows() == [
        ("b", "orf_1")
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        (PROTEIN2IPR.replace("\t10\t", "\tNA\t"), "line 1: 'NA' is not a position"),
        (PFAM_PROTEOME.replace("PF00069", "") + PFAM_PROTEOME, "line 2: the row has no family"),
        ("protein\tstart\tend\n007\t1\t9\n", "not a table of known domains"),
        (TABLE.splitlines()[0], "no rows"),
        ("protein,start,end,family\nENSP1,1,9,F\n", "names like 'ENSP1'.*names like 'sp"),
        ("protein,start,end,family,source\n007,1,9,F,Pfam\n", "source column says 'Pfam'"),
        (TABLE.replace("\t50", "\t150"), r"line 3: the domain ends at 150, but '007' has 50 residues \(1 of 2"),
        (TABLE.replace("\t1\t", "\t0\t"), "line 3: the domain starts at 0"),
        (TABLE.replace("10\t1200", "1200\t10"), "after its end"),
        (TABLE.replace("1200", "1.000"), "'1.000' is not a position"),
        (TABLE.replace("1200", "12.5"), "'12.5' is not a position"),
        (TABLE.replace("PF1", ""), "line 2: the row has no family"),
        (TABLE.replace("name", "seq_start"), "two columns could be 'start'"),
        (TABLE.replace("\t", ",").replace("1200", "1,200"), "more cells than the header"),
        (TABLE.replace("\t", ",").replace("Kinase", '"Kinase'), "quotes"),
        (PFAM_SCAN + "P12345 12 88", "line 4: the row has 3 of 13 columns"),
    ],
)
def test_bad_tables_name_the_cause(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


@pytest.mark.parametrize(
    ("cell", "name"),
    [
        ('"Hypothetical" protein', '"Hypothetical" protein'),
        ('"5 prime', '"5 prime'),
        ('"A ""big"" one"', 'A "big" one'),
    ],
)
def test_quotes_in_a_tab_separated_name(read, cell, name):
    assert name in read(TABLE.replace("Kinase", cell)).domains["reference_name"]


def test_an_analysis_is_refused_where_it_cannot_apply(read):
    for text in (TABLE, PFAM_SCAN, HMMSCAN):
        with pytest.raises(InputError, match="--analysis SMART does not apply"):
            read(text, analysis="SMART")
    with pytest.raises(InputError, match="no table was given"):
        refuse_idle_analysis("SMART", None)


def hmmer_row(family, protein_evalue, domain_evalue):
    scores = f"{protein_evalue} 9 0 1 1 {domain_evalue} 50 9 0 1 80 12 88 10 90 0.9 -"
    return f"{family} - 264 {KINASE} - 2000 {scores}\n"


def test_hmmers_chance_hits_are_not_known_domains(read):
    table = hmmer_row("repeat", 1e-20, 0.003) + hmmer_row("chance", 0.02, 1e-5) + hmmer_row("scrap", 1e-20, 0.5)
    assert read(table).domains["reference_family"].to_list() == ["repeat"]
    assert read(f"{table}# Option settings: hmmscan --cut_ga Pfam-A.hmm x.faa\n").n_rows == 3
    assert read(PFAM_SCAN + PFAM_SCAN.replace("1 CL0016", "0 CL0016")).n_rows == 1


def test_cd_search(read):
    table = (
        "#Batch CD-search tool\tNIH/NLM/NCBI\n\n"
        "Query\tHit type\tPSSM-ID\tFrom\tTo\tE-Value\tBitscore\tAccession\tShort name\tIncomplete\tSuperfamily\n"
        f"Q#1 - >{KINASE} A kinase\tspecific\t1\t10\t90\t1e-20\t90.0\tpfam00069\tPkinase\t - \tcl21453\n"
        f"Q#1 - >{KINASE} A kinase\tnon-specific\t2\t10\t90\t0.009\t30.0\tcd00001\tOther\t - \tcl21453\n"
        "Q#2 - 007(A protein)\tsuperfamily\t3\t1\t40\t1e-9\t50.0\tcl00002\tSome superfamily\tN\t - \n"
    )
    assert read(table).domains.rows() == [
        ("a", "007", 1, 40, "cl00002", "Some superfamily", "cl00002"),
        ("a", KINASE, 10, 90, "PF00069", "Pkinase", "cl21453"),
    ]
    with pytest.raises(InputError, match=r"line 4: 'specific\.' is not one"):
        read(table.replace("\tspecific", "\tspecific."))


def test_eggnog_mapper(read):
    table = "# emapper-2.1.12\n# query_name\thit\nP12345\tPkinase\t1e-20\t90.0\t2000\t1\t80\t10\t90\t0.04\n"
    assert read(table).domains.rows() == [("a", KINASE, 10, 90, "Pkinase", "Pkinase", None)]
    with pytest.raises(InputError, match="gives no positions"):
        read("## emapper\n#query\tseed_ortholog\tevalue\n")


def test_control_characters_are_not_stored(read):
    known = read(TABLE.replace("Kinase", "\x1b[31mKin\0ase\x1b]0;x\x07").replace("CL1", "CL1\x9b"))
    assert known.domains.row(1)[5:] == ("Kin ase ]0;x", "CL1")
