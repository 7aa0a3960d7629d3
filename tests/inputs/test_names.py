import polars as pl

from everestdb.inputs.known_domains import read_known_domains
from everestdb.inputs.names import qualified
from everestdb.inputs.proteins import read_proteins


def test_qualified_names_are_unique_words_that_match_as_a_reference(tmp_path):
    rows = [("a b", "x"), ("a%20b", "x"), ("c@d", "x"), ("e", "x@c@d"), ("e", "y")]
    proteins = pl.DataFrame(rows, ["source", "protein"], orient="row").with_columns(residues=pl.lit("MKV"))
    names = qualified(proteins).to_list()
    assert names == ["x@a%20b", "x@a%2520b", "x@c@d", "x@c@d@e", "y"]
    (tmp_path / "known.csv").write_text("protein,start,end,family\n" + "".join(f"{name},1,2,F\n" for name in names))
    assert read_known_domains(tmp_path / "known.csv", proteins).domains.select("source", "protein").rows() == rows


def test_control_characters_in_headers_and_file_names_are_not_stored(tmp_path):
    path = tmp_path / "in\x1b[31m\x07put.faa"
    path.write_text(">\x1b[01;31m\x1b[Kab\x1b[m\x1b[Kc one\0two\x01three\x1b]0;title\x07\nMKV\n")
    given = read_proteins(path)
    assert given.proteins.rows() == [("in put", "abc", "one two three ]0;title", "MKV")]
    assert given.files["path"].item().isprintable()


def test_a_relative_path_is_stored_whole(tmp_path, write_fasta, monkeypatch):
    write_fasta(tmp_path / "in.faa", {"a": "MKV"})
    monkeypatch.chdir(tmp_path)
    assert read_proteins("in.faa").files["path"].item() == str(tmp_path / "in.faa")
