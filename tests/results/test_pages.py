import io

import polars as pl
import pytest

from everestdb.cli.pages import print_table


def test_info_shows_counts_parameters_times_and_the_headline(output_of, demo, demo_db):
    page = output_of("info", demo.path)
    for text in ("1,000 from 1 source", "rounds=2", "summarise", f"{demo.info()['n_beyond_residues']:,}", "known.tsv"):
        assert text in page
    assert "beyond" not in output_of("info", demo_db)


def test_schema_needs_no_database(output_of, error_of, demo_db):
    assert output_of("schema") == output_of("schema", demo_db)
    assert "Last residue, inclusive." in output_of("schema", demo_db, "domains")
    assert "domain_records" in output_of("schema", demo_db, "--tables")
    assert "The views are" in error_of("schema", demo_db, "nothing")


def test_families_are_filtered_and_sorted(output_of, demo):
    printed = output_of(
        "families", demo.path, "--known", "--min-size", 8, "--sort", "median_length", "--reverse", "-n", 5
    )
    expected = demo.families(novel=False, min_size=8).sort("median_length", "family").head(5)
    assert pl.read_csv(io.StringIO(printed), separator="\t")["family"].to_list() == expected["family"].to_list()


def test_a_wide_table_fits_the_terminal_and_says_what_is_missing(monkeypatch):
    terminal = io.StringIO()
    monkeypatch.setattr(terminal, "isatty", lambda: True)
    monkeypatch.setenv("COLUMNS", "40")
    print_table(["words", "n", "more"], [["word " * 20, "12345678", "x" * 30]], terminal)
    _, row, remark = terminal.getvalue().splitlines()
    assert (len(row), row[-11:]) == (40, "…  12345678")
    assert "No room for: more." in remark


def test_a_family_page_draws_its_members(output_of, demo):
    families = demo.families(novel=False)
    family = families.filter(families["median_length"] >= 100).row(0, named=True)  # A short box has no brackets.
    best = demo.members(family["family"]).row(0, named=True)
    page = output_of("family", demo.path, family["family"], "--alignment", "-n", 3)
    assert page.startswith(f"{family['family']}  {family['label']}\n")
    assert family["reference_family"] in page
    drawn, aligned, *_ = (
        line for line in page.splitlines() if line.startswith(f"{best['protein']}/{best['seq_start']}-")
    )
    assert "[" in drawn
    assert drawn.endswith(f" {best['protein_length']}")
    assert "[" not in aligned


def test_an_alternative_family_has_a_page_but_no_model(output_of, error_of, demo):
    family, n_domains = demo.sql("SELECT family, n_domains FROM alternative_families ORDER BY 1").row(0)
    assert "alternative" in output_of("family", demo.path, family)
    assert output_of("export", demo.path, "fasta", "--family", family).count(">") == n_domains
    assert "no model" in error_of("export", demo.path, "hmm", "--family", family)


def test_a_protein_page_lists_its_domains(output_of, demo):
    name = demo.sql("SELECT min(protein) FROM domains SEMI JOIN known_domains USING (protein)").item()
    protein = demo.protein(name)
    page = output_of("protein", demo.path, name.split("|")[1])
    assert all(span["family"] in page for span in protein["domains"] + protein["known"])
    assert protein["sequence"][:60] in page


def test_notes_cannot_steer_the_terminal(output_of, awkward):
    page = output_of("family", awkward.path, awkward.families()["family"][0])
    assert "[acyl] & 'co'; a|b tab line  [31m" in page


def test_annotate_replaces_the_reference(output_of, writable, demo_reference):
    n_novel = writable.info()["n_novel_families"]
    assert "2,184 of 2,184" in output_of("annotate", writable.path, "--reference", demo_reference)
    assert writable.info()["n_reference_domains"] == 2184
    assert writable.info()["n_novel_families"] < n_novel
    output_of("check", writable.path)


def test_a_bad_reference_changes_nothing(error_of, writable, tmp_path):
    (tmp_path / "other.tsv").write_text("protein\tstart\tend\tfamily\nstranger\t1\t9\tPF1\n")
    before = writable.path.read_bytes()
    assert "No row" in error_of("annotate", writable.path, "--reference", tmp_path / "other.tsv")
    assert writable.path.read_bytes() == before


def test_a_database_without_families_still_answers(output_of, empty):
    assert "0.0%" in output_of("info", empty.path)
    assert len(output_of("families", empty.path).splitlines()) == 1
    assert "No domains" in output_of("protein", empty.path, "lonely")


@pytest.mark.parametrize("command", ["info", "families", "schema", "evaluate"])
def test_another_kind_of_file_is_refused(error_of, demo_fasta, command):
    assert "not an everestdb database" in error_of(command, demo_fasta)


def test_curate_changes_only_what_it_is_given(output_of, error_of, writable):
    family = writable.families()["family"][0]

    def note(key, *options):
        output_of("curate", writable.path, "note", key, *options)
        return [writable.family(family)[field] for field in ("name", "note", "verdict")]

    assert note(family, "--name", "Hook", "--note", "Ends agree.") == ["Hook", "Ends agree.", None]
    assert note("hook", "--name", "Eye", "--verdict", "doubtful") == ["Eye", "Ends agree.", "doubtful"]
    assert note("Eye", "--note", "", "--verdict", "") == ["Eye", None, None]
    assert "Give --name" in error_of("curate", writable.path, "note", family)
    assert "no family" in error_of("curate", writable.path, "note", "EV999999", "--note", "x")
