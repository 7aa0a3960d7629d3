import pytest

from everestdb.errors import InputError
from everestdb.inputs.proteins import read_proteins


@pytest.mark.parametrize(
    ("files", "sources"),
    [
        (["x.faa.gz", "y.pep.fa", "GCF_000005845.2"], ["x", "y.pep", "GCF_000005845.2"]),
        (["a/protein.faa", "b/protein.faa", "b/other.faa"], ["a/protein", "b/protein", "other"]),
        (["a/1/p.faa", "b/1/p.faa", "b/2/p.faa"], ["a/1/p", "b/1/p", "2/p"]),
        (["p.faa", "p.fasta"], ["p.faa", "p.fasta"]),
    ],
)
def test_a_source_has_as_much_path_as_tells_it_apart(tmp_path, write_fasta, files, sources):
    paths = [write_fasta(tmp_path / file, {"orf_1": "MKL" + "E" * n}) for n, file in enumerate(files)]
    assert read_proteins(paths).proteins["source"].to_list() == sources
    assert read_proteins(paths[::-1]).proteins["source"].to_list() == sources[::-1]


def test_a_folder_gives_its_protein_files_and_reports_the_rest(tmp_path, write_fasta):
    for file in ["a/protein.faa", "b/protein.FAA", "b/genomic.fna", "b/._protein.faa", "x.duckdb.partial/y.faa"]:
        write_fasta(tmp_path / file, {"orf_1": "MKL"})
    (tmp_path / "b" / "loop").symlink_to(tmp_path)
    result = read_proteins([tmp_path, tmp_path / "a" / "protein.faa"])
    assert result.files["source"].to_list() == ["a/protein", "b/protein"]
    assert result.issues.select("source", "issue").rows() == [(str(tmp_path / "b" / "genomic.fna"), "same_genome")]


def test_a_folder_without_proteins(tmp_path):
    with pytest.raises(InputError, match="no protein files"):
        read_proteins(tmp_path)
