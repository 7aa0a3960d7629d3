"""`build --homologues`: outside proteins as evidence only."""

import gzip
import hashlib
import shutil

import numpy as np
import polars as pl
import pytest

import everestdb
from everestdb.inputs import streaming
from everestdb.inputs.streaming import ProteinStream
from everestdb.kernels.diversity import diverse
from everestdb.kernels.profiles import ABSENT
from everestdb.stages.prepare import recruit


@pytest.fixture(scope="module")
def files(small_proteins, demo_reference, write_fasta, tmp_path_factory):
    """A genome with one member of each of two families, and a file with the rest of four families."""
    folder = tmp_path_factory.mktemp("homologues")
    known = pl.read_csv(demo_reference, separator="\t", infer_schema=False).select("protein", "family").unique()
    members = known.join(small_proteins, on="protein").sort("protein")
    largest = members["family"].value_counts().sort("count", "family").tail(2)
    own = members.join(largest, on="family").sort("protein").group_by("family").head(1).unique("protein")
    return write_fasta(folder / "genome.faa", own), write_fasta(folder / "outside.fasta", small_proteins)


@pytest.fixture(scope="module")
def built(files, checked_build):
    genome, outside = files
    return everestdb.open(checked_build(genome, genome.with_suffix(".duckdb"), "--homologues", outside))


def test_a_lone_protein_gets_a_family_and_the_homologues_stay_outside(built, files):
    own = set(built.sql("FROM proteins")["protein"])
    assert len(own) == built.info()["n_sequences"] == 2 and set(built.sql("FROM domains")["protein"]) == own
    families, outside = built.families(), built.sql("FROM homologue_domains")
    assert len(families) == built.info()["n_families"] == outside["family"].n_unique()
    assert families["n_domains"].sum() == built.info()["n_domains"] == len(built.sql("FROM domains"))
    assert families["n_homologue_domains"].sum() == len(outside) >= 4
    assert outside["homologue"].str.ends_with("@outside").all()
    assert not own & set(outside["homologue"].str.strip_suffix("@outside"))  # The file has the user's own too.
    [checksum] = built.sql("SELECT sha256 FROM input_files WHERE kind = 'homologues'")["sha256"]
    assert checksum == hashlib.sha256(files[1].read_bytes()).hexdigest()


def test_only_alignments_show_them(built, everestdb_cli, tmp_path):
    family = built.families().row(0, named=True)
    n_own, n_outside = family["n_domains"], family["n_homologue_domains"]
    assert built.alignment(family["family"])["outside"].to_list() == [False] * n_own + [True] * n_outside

    def text(format, *options):
        result = everestdb_cli("export", built.path, format, "-o", tmp_path / format, *options)
        assert result.exit_code == 0, result.output
        return (tmp_path / format).read_text()

    for format in ("fasta", "gff3", "bed", "tsv", "matrix", "itol", "svg"):
        assert "outside" not in text(format)
    one = ("--family", family["family"])
    assert text("stockholm", *one).count("@outside") == n_outside
    assert "outside" not in text("a3m", *one).split()[0]
    leaves = {line[1:] for line in text("afa", *one).split() if line.startswith(">")}
    assert leaves == {line.split()[0] for line in text("itol", "--by-domain", *one).split("DATA\n")[1].splitlines()}
    assert len(leaves) == n_own + n_outside == int(text("hmm", *one).split("NSEQ")[1].split()[0])
    assert "outside.fasta" in text("methods")
    built.export("site", tmp_path / "site")
    assert "@outside" in (tmp_path / "site" / "families" / f"{family['family']}.html").read_text()


def test_an_added_homologue_becomes_the_user_s_own(built, write_fasta, everestdb_cli, tmp_path):
    database = everestdb.open(shutil.copy(built.path, tmp_path))
    query = "FROM homologue_domains JOIN homologue_records USING (homologue) JOIN sequences AS s USING (sequence_id)"
    name, family, residues = database.sql(f"SELECT homologue, family, s.residues {query} ORDER BY bit_score").row(-1)
    database.add(write_fasta(tmp_path / "more.faa", {"mine": residues}))
    assert family in [domain["family"] for domain in database.protein("mine")["domains"]]
    assert name not in database.sql("FROM homologue_domains")["homologue"]
    assert everestdb_cli("check", database.path).exit_code == 0


def test_an_edit_cannot_leave_a_family_on_homologues_alone(built, everestdb_cli, tmp_path):
    copy = shutil.copy(built.path, tmp_path)
    query = "SELECT family, protein FROM domains JOIN families USING (family) WHERE n_proteins = 1"
    family, protein = built.sql(f"{query} ORDER BY n_homologue_domains").row(-1)
    assert "only on outside homologues" in everestdb_cli("curate", copy, "drop", family, protein).output


def test_a_few_are_kept_however_the_file_is_cut(evolution, write_fasta, monkeypatch, tmp_path):
    query = evolution.protein(200)
    relatives = {f"relative{k}": evolution.relative(query, 0.55) for k in range(20)}
    copies = {f"copy{k}": evolution.relative(query, 0.95) for k in range(3)}
    outside = write_fasta(tmp_path / "outside.fa", copies | evolution.decoys(10) | relatives)
    genome, kept = write_fasta(tmp_path / "genome.fa", {"query": query}), []
    for size in (10**6, 1000):
        monkeypatch.setattr(streaming, "BATCH_CHARACTERS", size)
        monkeypatch.setattr(recruit, "BLOCK_RESIDUES", size)
        options = {"homologues": outside, "until": "recruit", "settings": {"homologues.depth": 6}}
        database = everestdb.build(genome, tmp_path / f"{size}.duckdb", **options)
        kept.append({name.removesuffix("@outside") for name in database.sql("FROM homologue_records")["homologue"]})
    assert kept[0] == kept[1] < set(relatives) and 6 <= len(kept[0]) <= 7


def test_each_stretch_gets_its_own_few_and_no_copies():
    random = np.random.default_rng(1)
    query, *others = random.integers(0, 20, (6, 100), np.int8)
    first, second = (np.where(np.arange(100) // 50 == half, others, ABSENT).astype(np.int8) for half in (0, 1))
    cells = np.array([query, first[0], first[0], first[1], first[2], second[0]])
    assert diverse(query, cells, 2, 0.7).tolist() == [1, 3, 5]


def test_a_stream_gives_every_record_in_small_batches(monkeypatch, tmp_path):
    monkeypatch.setattr(streaming, "BATCH_CHARACTERS", 30)
    text = (
        "\ufeff# A comment\r\n"
        + "".join(f">p{k // 2} about\r\nmkwlf\r\nEH{'Y' * k}.\r\n" for k in range(20))
        + ">empty\n"
    )
    (path := tmp_path / "outside.gz").write_bytes(gzip.compress(text.encode()))
    batches = list(ProteinStream(path))
    assert len(batches) > 5 and pl.concat(batches)["residues"].to_list() == [f"MKWLFEH{'Y' * k}" for k in range(20)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("LOCUS x\n", "not a FASTA file"),
        (">a\n" + "ACGT" * 99, "holds DNA"),
        (None, "cannot be read"),
    ],
)
def test_a_bad_file_is_refused_before_any_work(files, tmp_path, text, message):
    if text is not None:
        (tmp_path / "outside").write_text(text)
    with pytest.raises(everestdb.InputError, match=message):
        everestdb.build(files[0], tmp_path / "new.duckdb", homologues=tmp_path / "outside")
    assert not list(tmp_path.glob("new.duckdb*"))
