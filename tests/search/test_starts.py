"""Searches that start from an alignment or a model."""

import gzip

import polars as pl
import pytest

import everestdb
from everestdb.engine.hmmer import build_hmm
from everestdb.homologues.queries import Query
from everestdb.homologues.starts import read_starts
from everestdb.kernels.profiles import ABSENT, DELETED

ROWS = ["MKW-LFEH", "MKWpgALFEH", "--WAL-EY", "MRWALF--"]
FORMS = {
    "a3m": "#8\t1\n>ss_pred\nCCHHHHCC\n>a\nMKW-LFEH\n>b/11-20\nMKWpgA\nLFEH\n>c\n--WAL-EY\n>d\nMRWALF--\n",
    "a2m": ">a\nMKW..-LFEH\n>b/11-20\nMKWpgALFEH\n>c\n--W..AL-EY\n>d\nMRW..ALF--\n",
    "fasta": ">a\nMKW---LFEH\n>b/11-20\nMKWPGALFEH\n>c\n--W--AL-EY\n>d\nMRW--ALF--\n",
    "lower case": ">a\r\nmkw---lfeh\r\n>b/11-20\r\nmkwpgalfeh\r\n>c\r\n~~w--al-ey\r\n>d\r\nmrw--alf~~\r\n",
    "stockholm": "# STOCKHOLM 1.0\na MKW..\nb/11-20 MKWPG\nc ..W..\nd MRW..\n\n"
    "a .LFEH\nb/11-20 ALFEH\n#=GR b/11-20 SS HHHHH\nc AL.EY\nd ALF..\n//\n",
}


@pytest.fixture
def read(tmp_path):
    def starts(text):
        (tmp_path / "family.gz").write_bytes(gzip.compress(text.encode()))
        return read_starts(tmp_path / "family.gz", aligned="STOCKHOLM" not in text).by_name

    return starts


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_alignment(read, form):
    start = read(FORMS[form])["family"]
    assert start.residues == "MKWALFEH"
    assert list(start.members) == list(zip("abcd", (1, 11, 1, 1), ROWS, strict=True))
    assert list(start.part(3, 8).members)[1] == ("b", 16, "ALFEH")


def test_stockholm_names_its_families_and_marks_their_columns(read):
    starts = read("# STOCKHOLM 1.0\n#=GF ID one\na MKWF\nb MKWF\n#=GC RF xx.x\n//\n" + FORMS["stockholm"])
    assert list(starts) == ["one", "family_2"] and starts["one"].members[0].row == "MKwF"


def test_the_ends_of_a_row_are_not_gaps():
    query = Query.of(["MKwF-H", "a-K-Fe-"])
    assert [(query.cells == code).nonzero()[1].tolist() for code in (DELETED, ABSENT)] == [[3, 2], [0, 4]]
    assert query.inserted.tolist() == [[0, 1, 0, 0, 0], [0] * 5]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (">a\nMKWF\n>b\nMKWFE\n", "line 3: 'b' has 5 columns, not 4"),
        (">a\nMKWF\n>b\nMK?F\n", "no residue or gap"),
        (">a\n----\n", "has no residues"),
        (">a\nACGT-ACGT\n>b\nACGTTACGT\n", "holds DNA"),
        ("CLUSTAL W\n", "not Stockholm, A3M or aligned FASTA"),
        (FORMS["stockholm"][:-3], "cut off"),
        ("# STOCKHOLM 1.0\na MKWF\n#=GC RF ....\n//\n", "no column"),
        ("# STOCKHOLM 1.0\n#=GF ID one\na MKWF\n//\n" * 2, "2 queries are named 'one'"),
    ],
)
def test_bad_alignments_are_explained(read, text, message):
    with pytest.raises(everestdb.InputError, match=message):
        read(text)


@pytest.fixture
def write_family(write_fasta, tmp_path):
    def write(rows, form):
        path, named = tmp_path / "family", {f"m{k}": row for k, row in enumerate(rows)}
        if form == "fasta":
            return write_fasta(path, named)
        if form == "hmm":
            model = build_hmm(rows)
            model.name = "family"
            with path.open("wb") as file:
                model.write(file)
        else:
            path.write_text("\n".join(["# STOCKHOLM 1.0", *map(" ".join, named.items()), "//\n"]))
        return path

    return write


@pytest.mark.parametrize("form", ["fasta", "stockholm", "hmm"])
def test_a_family_finds_what_its_first_member_cannot(
    evolution, write_family, write_fasta, everestdb_cli, tmp_path, form
):
    ancestor = evolution.protein(150)
    rows = [evolution.relative(ancestor, 0.35) for _ in range(25)]
    remote = evolution.protein(50) + evolution.relative(ancestor, 0.3) + evolution.protein(50)
    targets = write_fasta(tmp_path / "targets.fasta", {"remote": remote} | evolution.decoys(50))
    assert everestdb.search(write_fasta(tmp_path / "one.fasta", {"m0": rows[0]}), targets).hits.is_empty()
    options = ["--aligned"] * (form == "fasta") + ["--region", "11-150", "-o", tmp_path / "hits.tsv"]
    assert everestdb_cli("search", write_family(rows, form), targets, *options).exit_code == 0
    [hit] = pl.read_csv(tmp_path / "hits.tsv", separator="\t").to_dicts()
    assert (hit["query"], hit["protein"], hit["seq_start"] - hit["query_start"]) == ("family", "remote", 50)


@pytest.mark.parametrize("form", ["stockholm", "hmm"])
def test_the_guard_holds(lure, evolution, write_family, write_fasta, tmp_path, form):
    query, proteins = lure
    arguments = write_family([query, evolution.relative(query, 0.95)], form), write_fasta(tmp_path / "t.fa", proteins)
    assert everestdb.search(*arguments, guard=False).hits["seq_end"].max() > 240
    [hit] = everestdb.search(*arguments).hits.to_dicts()
    assert hit["protein"] == "both" and hit["seq_end"] <= 215


def test_a_grown_family_keeps_each_member_once(evolution, write_family, write_fasta, tmp_path):
    ancestor = evolution.protein(100)
    *rows, new = (evolution.relative(ancestor, 0.8) for _ in range(4))
    targets = write_fasta(tmp_path / "targets.fasta", {"m1": rows[1], "new": new})
    everestdb.search(write_family(["-" + rows[0][1:], *rows[1:]], "stockholm"), targets).write(tmp_path / "grown.sto")
    grown = read_starts(tmp_path / "grown.sto").by_name["family"]
    assert sorted(member.protein for member in grown.members) == ["family-query", "m0", "m1", "m2", "new"]
    assert ("m2", 1, rows[2]) in grown.members
