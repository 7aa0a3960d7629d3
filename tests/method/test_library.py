"""A library of HMMER3 models in place of a database. The library is made of a small build's own families."""

import gzip
import io
import random
import shutil

import polars as pl
import pytest
from pyhmmer import plan7
from test_hmmer_models import gathered, share_found

import everestdb
from everestdb.database import protein_sets
from everestdb.engine import hmmer
from everestdb.errors import InputError
from everestdb.inputs.clans import read_clans
from everestdb.kernels.alphabet import LETTERS
from everestdb.library import cache, competition


@pytest.fixture(scope="module")
def models(small_db, tmp_path_factory):
    """Each has an accession with a version, and a name."""
    path = tmp_path_factory.mktemp("models") / "small.hmm"
    everestdb.open(small_db).export("hmm", path)
    with plan7.HMMFile(path) as file:
        models = list(file)
    for number, model in enumerate(models):
        model.name, model.accession = f"Known_{number}", f"PF{number:05}.7"
    return models


@pytest.fixture(autouse=True)
def cache_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return tmp_path / "cache"


def write(path, models):
    with gzip.open(path, "wb") as file:
        for model in models:
            model.write(file)
    return path


@pytest.fixture
def library(models, tmp_path):
    return write(tmp_path / "library", models)


def scan(path, fasta, clans=None, **options):
    return everestdb.scan(path, fasta, clans=clans, **options)


def test_it_finds_what_hmmsearch_does(library, models, demo_fasta):
    proteins = protein_sets.from_files(demo_fasta).proteins
    theirs = [
        ((proteins["protein"][target], model.accession.removesuffix(".7")), *rest)
        for model in models
        for target, *rest in gathered(model, proteins["residues"])
    ]
    found = scan(library, demo_fasta, compete=False)["protein", "family", "seq_start", "seq_end"].rows()
    ours = [((protein, family), start - 1, end) for protein, family, start, end in found]
    assert len(theirs) > 100
    assert min(share_found(theirs, ours), share_found(ours, theirs)) >= 0.98


def test_a_protein_alone_gets_the_domains_it_gets_in_company(library, small_fasta, small_proteins, everestdb_cli):
    together = scan(library, small_fasta, resolved=True, threads=2)
    name, residues = small_proteins.filter(protein=together["protein"][-1])["protein", "residues"].row(0)
    result = everestdb_cli("scan", library, "-", "--resolved", "-t", 1, stdin=f">{name}\n{residues}\n")
    alone = pl.read_csv(io.StringIO(result.stdout), separator="\t", schema=together.schema)
    assert alone.drop("source").rows() == together.filter(protein=name).drop("source").rows()


def test_a_long_model_with_no_accession_or_thresholds(tmp_path, write_fasta):
    residues = "".join(random.Random(0).choices(LETTERS, k=2500))
    model = hmmer.build_hmm([residues], weight=1)
    model.name = "3.40.50.300"
    fasta = write_fasta(tmp_path / "a.fasta", {"end": residues[2300:], "other": residues[::-1]})
    found = scan(write(tmp_path / "long", [model]), fasta)
    assert found["protein", "family", "seq_start", "seq_end"].rows() == [("end", "3.40.50.300", 1, 200)]


def test_rivals_compete_only_within_their_clan(models, small_fasta, tmp_path):
    twins = [models[0].copy() for _ in range(3)]
    for number, twin in enumerate(twins):
        twin.accession = f"PF9000{number}.1"
    library, clans = write(tmp_path / "twins", twins), tmp_path / "clans.tsv"
    clans.write_text("PF90000\tCL0001\nPF90001\tCL0001\nPF90002\t\\N\n")
    assert set(scan(library, small_fasta)["family"]) == {"PF90000"}
    within = scan(library, small_fasta, clans)
    assert set(within["family", "clan", "in_architecture"].rows()) == {
        ("PF90000", "CL0001", True),
        ("PF90002", None, False),
    }
    assert len(scan(library, small_fasta, clans, compete=False)) == 3 * len(within) // 2


def test_an_architecture_has_no_overlaps():
    spans = [("outer", 0, 100, 9), ("nested", 30, 50, 5), ("next", 90, 150, 1)]
    domains = pl.DataFrame(spans, ["family", "start", "stop", "bits"], orient="row").with_columns(sequence_id=0)
    drawn = competition.with_architecture(domains, -pl.col("bits"))
    assert drawn["resolved_start", "resolved_stop"].rows() == [(0, 95), (None, None), (95, 150)]


@pytest.mark.parametrize(
    "text",
    [
        "# STOCKHOLM 1.0\n#=GF ID   a\n#=GF AC   PF00001.24\n#=GF CL   CL0192\n//\n"
        "# STOCKHOLM 1.0\n#=GF AC   PF00002.1\n//\n",
        "PF00001\tCL0192\tGPCR_A\t7tm_1\t7 transmembrane, rhodopsin\nPF00002\t\t\t7tm_2\tSecretin\n",
        "\ufeffMy clans\r\nClan;Family\r\nCL0192;PF00001.24\r\nNA;PF00002\r\n",
    ],
)
def test_clans_as_pfam_and_people_write_them(text, tmp_path):
    (tmp_path / "clans").write_text(text, encoding="utf-8")
    assert read_clans(tmp_path / "clans", {"PF00001", "PF00002"}) == {"PF00001": "CL0192"}
    with pytest.raises(InputError, match="none of the library's families"):
        read_clans(tmp_path / "clans", {"TIGR00001"})


def test_a_library_is_parsed_once_for_its_content(library, models, cache_folder, tmp_path):
    notices = []
    cached = cache.open_library(library, None, notices.append).cached
    assert cache.open_library(shutil.copy(library, tmp_path / "moved"), None, notices.append).cached == cached
    assert len(notices) == 1
    cached.write_bytes(cached.read_bytes()[:1000])
    assert len(cache.open_library(library).models) == len(models)
    assert len(cache.open_library(write(library, models[:1])).models) == 1
    library.write_bytes(library.read_bytes()[:-100])
    with pytest.raises(InputError, match="cut off"):
        cache.open_library(library)
    assert [file.suffix for file in cached.parent.iterdir()] == [".arrow"] * 2


def test_a_cache_that_cannot_be_written_does_not_stop_a_scan(library, cache_folder, small_fasta):
    cache_folder.touch()
    assert len(scan(library, small_fasta)) > 20


def test_wrong_arguments_are_named(library, small_db, small_fasta, everestdb_cli):
    assert "families come first" in everestdb_cli("scan", small_fasta, library).output
    assert "applies to a library" in everestdb_cli("scan", small_db, small_fasta, "--clans", library).output
    assert "is an input" in everestdb_cli("scan", library, small_fasta, "-o", library).output
    assert "is too little" in everestdb_cli("scan", library, small_fasta, "--memory", "10M").output


def test_annotate_attaches_what_scan_finds(library, small_db, small_fasta, everestdb_cli, tmp_path):
    database = everestdb.open(shutil.copy(small_db, tmp_path))
    n_domains = database.annotate(library=library)
    assert f"finds {n_domains} domains" in everestdb_cli("annotate", database.path, "--library", library).output
    attached = database.sql("SELECT protein, seq_start, seq_end, reference_family, reference_name FROM known_domains")
    assert sorted(attached.rows()) == sorted(
        scan(library, small_fasta)["protein", "seq_start", "seq_end", "family", "name"].rows()
    )
    assert database.families()["novel"].mean() < 0.2
