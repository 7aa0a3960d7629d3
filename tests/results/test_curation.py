import lzma
import shutil
from pathlib import Path

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import everestdb
from everestdb import pipeline
from everestdb.curation import saving
from everestdb.database import store
from everestdb.database.alignment import aligned, residues_before
from everestdb.events import Notice
from everestdb.pipeline import plans

SPAN = ["protein", "seq_start", "seq_end"]
# Of the large families that are one to a protein and start well inside it, the surest.
ROOMY = """
SELECT family, length(consensus) AS n_columns
FROM families JOIN domains USING (family)
WHERE n_domains = n_proteins AND n_sequences >= 15 AND length(consensus) >= 100 AND verdict IS NULL
GROUP BY family, consensus, families.confidence
HAVING median(seq_start) > 60
ORDER BY families.confidence DESC, family
"""


@pytest.fixture(scope="module")
def roomy(demo):
    return demo.sql(ROOMY).row(0)


@pytest.fixture
def is_sound(everestdb_cli):
    return lambda database: everestdb_cli("check", database.path).exit_code == 0


def spans(database, family):
    return database.sql("SELECT protein, seq_start, seq_end FROM domains WHERE family = ? ORDER BY ALL", [family])


def shifts(before, after):
    """How far the usual member's start and end have moved, and the share of members that are still there."""
    both = before.join(after, "protein")
    moved = ((both[f"{end}_right"] - both[end]).median() for end in SPAN[1:])
    return *moved, both["protein"].n_unique() / before["protein"].n_unique()


def give_away(database, family, twin, which):
    """Make a second family of some of a family's domains, as a build sometimes does."""
    with store.writing(database.path) as connection:
        for table in ("family_records", "family_models", "family_history", "family_summaries"):
            connection.execute(
                f"INSERT INTO {table} SELECT * REPLACE (? AS family) FROM {table} WHERE family = ?", [twin, family]
            )
        connection.execute(f"UPDATE domain_records SET family = ? WHERE family = ? AND {which}", [twin, family])


@given(st.lists(st.tuples(st.integers(1, 4), st.sampled_from("MID")), min_size=1, max_size=6), st.integers(-2, 30))
def test_a_column_maps_to_the_residue_that_the_alignment_shows(steps, column):
    cigar = "".join(f"{count}{kind}" for count, kind in steps)
    row = aligned("A" * 30, cigar)
    after_each = [place + 1 for place, letter in enumerate(row) if not letter.islower()]
    shown = row[: 0 if column <= 0 else after_each[column - 1] if column <= len(after_each) else None]
    assert residues_before(cigar, column) == len(shown.replace("-", ""))


def test_cut_makes_two_domains_and_join_makes_them_one_again(writable, roomy, is_sound, all_rows):
    family, n_columns = roomy
    states, whole = [all_rows(writable.path)], spans(writable, family)
    [new] = writable.cut(family, 50).created
    assert [len(writable.family(id)["consensus"]) for id in (family, new)] == pytest.approx([50, n_columns - 50], abs=2)
    assert shifts(whole, spans(writable, family)) == pytest.approx((0, 50 - n_columns, 1), rel=0.15, abs=0.15)
    assert shifts(whole, spans(writable, new)) == pytest.approx((50, 0, 1), rel=0.15, abs=0.15)
    assert writable.links(family).filter(link="precedes")["other_family"][0] == new
    assert writable.sql("SELECT family, event FROM family_history WHERE edit = 1 ORDER BY ALL").rows() == [
        *((family, "edited"), (new, "edited"), (new, "split_from"))
    ]
    assert is_sound(writable)

    states.append(all_rows(writable.path))
    writable.join(family, new)
    assert shifts(whole, spans(writable, family)) == pytest.approx((0, 0, 1), abs=0.05)
    with pytest.raises(everestdb.InputError, match=f"merged into {family} by `join {family} {new}`"):
        writable.family(new)
    assert is_sound(writable)

    while states:
        writable.undo()
        assert all_rows(writable.path) == states.pop()
    with pytest.raises(everestdb.InputError, match="nothing to undo"):
        writable.undo()


def test_ends_trims_and_extends_along_the_members(writable, roomy, output_of, is_sound):
    family, n_columns = roomy
    before = spans(writable, family)
    printed = output_of("curate", writable.path, "ends", family, f"-29-{n_columns - 20}")
    assert f"columns (was {n_columns})" in printed
    start, end, kept = shifts(before, spans(writable, family))
    assert (start, end) == pytest.approx((-30, -20), abs=8) and kept > 0.9
    assert is_sound(writable)
    for page in (["family", writable.path, family], ["export", writable.path, "methods"]):
        assert f"ends {family} -29-{n_columns - 20}" in " ".join(output_of(*page).split())


def test_a_dropped_member_stays_out_through_later_edits(writable, roomy, output_of):
    family, n_columns = roomy
    protein, start, end = writable.members(family)[SPAN].row(0)
    others = set(spans(writable, family)["protein"]) - {protein}
    output_of("curate", writable.path, "drop", family, f"{protein}/{start}-{end}")
    assert len(others & set(spans(writable, family)["protein"])) >= len(others) - 1  # It may have had a twin.
    parts = writable.cut(family, n_columns // 2).families["family"][:2]
    assert not any(protein in spans(writable, part)["protein"] for part in parts)


def test_a_sister_takes_over_what_is_dropped(writable, roomy):
    family, _ = roomy
    give_away(writable, family, "EV900000", "sequence_id % 2 = 0")
    protein = spans(writable, family)["protein"][0]
    writable.drop(family, protein)
    assert protein in spans(writable, "EV900000")["protein"]


@pytest.mark.parametrize("has_own_note", [False, True])
def test_merge_unites_sisters_and_keeps_their_notes(writable, roomy, has_own_note, all_rows, is_sound):
    family, _ = roomy
    whole = spans(writable, family)
    give_away(writable, family, "EV900000", "sequence_id % 2 = 0")
    writable.note("EV900000", name="sister")
    writable.note(family, note="mine" * has_own_note)
    notes, n_members = all_rows(writable.path)["family_notes"], len(spans(writable, "EV900000"))
    [said] = writable.merge(family, "sister").notes
    assert shifts(whole, spans(writable, family)) == (0, 0, 1) and is_sound(writable)
    if has_own_note:
        assert "orphaned" in said and len(writable.members("sister")) == n_members
    else:
        assert "moved" in said and writable.family("sister")["family"] == family
    writable.undo()
    assert [all_rows(writable.path)[table] for table in ("family_notes", "note_members")] == [notes, []]


def test_the_parts_of_a_cut_have_their_own_relations_and_their_parents_library_relatives(writable, roomy):
    family, n_columns = roomy
    give_away(writable, family, "EV900000", "sequence_id % 2 = 0")
    with store.writing(writable.path) as connection:
        row = "?, (SELECT min(sha256) FROM annotation_file), 'PF99999', 'Far', 1e-9, 1"
        connection.execute(f"INSERT INTO relative_records VALUES ({row})", [family])
    [new] = writable.cut(family, n_columns // 2).created
    for part in (family, new):
        assert "EV900000" in writable.links(part).filter(link="related_to")["other_family"]
        assert "Far" in writable.sql("FROM known_relatives WHERE family = ?", [part])["known_name"]


def test_join_spares_a_family_that_mostly_stands_alone(writable, roomy):
    family, n_columns = roomy
    [tail] = writable.cut(family, n_columns // 2).created
    with store.writing(writable.path) as connection:
        kept = "SELECT sequence_id FROM domain_records WHERE family = $1 ORDER BY bit_score DESC LIMIT 4"
        connection.execute(f"DELETE FROM domain_records WHERE family = $1 AND sequence_id NOT IN ({kept})", [tail])
    paired = spans(writable, tail)["protein"]
    writable.join(family, tail)
    assert len(writable.family(tail)["consensus"]) == pytest.approx(n_columns, rel=0.1)
    assert set(paired) <= set(spans(writable, tail)["protein"]) - set(spans(writable, family)["protein"])
    assert writable.sql("SELECT count(*) FROM family_history WHERE event = 'edited' AND edit = 2").item() == 1


def test_what_cannot_be_done_is_refused_and_changes_nothing(writable, roomy, error_of, all_rows, monkeypatch):
    (family, n_columns), before = roomy, all_rows(writable.path)
    stranger, protein = writable.sql(
        "SELECT family, min(protein) FROM domains GROUP BY family "
        "HAVING NOT bool_or(protein IN (SELECT protein FROM domains WHERE family = ?)) ORDER BY count(*) DESC, 1",
        [family],
    ).row(0)
    for *arguments, complaint in [
        ("join", family, family.lower(), "two different families"),
        ("join", family, stranger, "side by side in 0 places"),
        ("merge", family, stranger, "One model would find only"),
        ("cut", family, n_columns, f"has {n_columns} columns"),
        ("ends", family, "50-20", "keeps fewer than"),
        ("ends", family, f"1-{n_columns}", "has these ends already"),
        ("ends", family, "start", "not a range of columns"),
        ("drop", family, protein, "has no domain on"),
        ("cut", "EV999999", 20, "has no family"),
    ]:
        assert complaint in error_of("curate", writable.path, *arguments)

    def interrupt(*arguments):
        raise KeyboardInterrupt

    monkeypatch.setattr(saving, "relink", interrupt)
    with pytest.raises(KeyboardInterrupt):
        writable.cut(family, 50)
    assert all_rows(writable.path) == before


def test_undo_takes_back_notes_one_by_one(writable, roomy, output_of):
    family, _ = roomy
    writable.note(family, name="first")
    writable.note(family, name="second", verdict="doubtful")
    writable.note(family, name="second")  # It changes nothing, so it is no step.
    assert f"undo note {family}" in output_of("curate", writable.path, "undo")
    assert writable.sql("SELECT name, verdict FROM family_notes").rows() == [("first", None)]


def test_a_rejected_family_is_left_out_unless_asked_for(writable, roomy, output_of, write_fasta, tmp_path):
    family, _ = roomy
    path, protein = writable.path, spans(writable, family)["protein"][0]
    fasta = write_fasta(tmp_path / "one.fasta", {"one": writable.protein(protein)["sequence"]})
    drawn, gff3 = writable.sql("FROM resolved_domains ORDER BY ALL"), output_of("export", path, "gff3")
    writable.note(family, verdict="rejected")
    assert set(writable.sql("FROM resolved_domains")[SPAN].rows()) == set(
        drawn.filter(pl.col("family") != family)[SPAN].rows()
    )
    assert writable.sql("FROM architectures WHERE list_contains(families, ?)", [family]).is_empty()
    assert not writable.sql("FROM domains WHERE family = ?", [family])["in_architecture"].any()
    assert family not in [span["family"] for span in writable.protein(protein)["resolved"]]
    assert "rejected" in output_of("protein", path, protein)
    for command in (["scan", path, fasta], *(["export", path, format] for format in ("tsv", "matrix", "itol"))):
        assert family not in output_of(*command) and family in output_of(*command, "--with-rejected")
    for asking in (["--family", family], ["--verdict", "rejected"]):
        assert family in output_of("export", path, "bed", *asking)
    assert output_of("export", path, "gff3", "--with-rejected").count("\n") == gff3.count("\n")
    assert "rejected by hand, and left out: 1." in " ".join(output_of("export", path, "methods").split())
    writable.undo()
    assert writable.sql("FROM resolved_domains ORDER BY ALL").equals(drawn)


@pytest.fixture
def edited(small_db, tmp_path):
    """With its largest family cut in two, and its best member dropped from the first part."""
    database = everestdb.open(shutil.copy(small_db, tmp_path))
    query = "SELECT family, length(consensus) FROM families WHERE length(consensus) > 60 ORDER BY n_sequences DESC, 1"
    family, n_columns = database.sql(query).row(0)
    database.cut(family, n_columns // 2)
    database.drop(family, database.members(family)["protein"][0])
    return database


def test_edits_survive_an_add_against_a_better_rival(edited, write_fasta, tmp_path, monkeypatch):
    query = (
        "SELECT protein, seq_start, seq_end, family FROM domains "
        "SEMI JOIN (FROM family_history WHERE event = 'edited') USING (family) ORDER BY ALL"
    )
    before = edited.sql(query)
    protein = before["protein"].mode().min()
    stored = edited.sql("FROM domain_records SEMI JOIN (FROM family_history WHERE event = 'edited') USING (family)")
    spare = plans.spare.function

    def with_a_rival(step):
        """Whatever the add picks, it also finds a family that claims every edited stretch with a far better score."""
        rival = stored.with_columns(pick_id=0, bit_score=1e4)
        with step._connection.cursor() as cursor:
            cursor.register("rival", rival.select(cursor.table("voted_domains").columns))
            cursor.execute("INSERT INTO voted_domains BY NAME FROM rival")
        step._connection.commit()
        step._connection.begin()
        yield from spare(step)

    monkeypatch.setitem(vars(plans.spare), "function", with_a_rival)
    edited.add(write_fasta(tmp_path / "new.fasta", {"new": edited.protein(protein)["sequence"] + "G"}), threads=1)
    after = edited.sql(query)
    assert after.filter(pl.col("protein") != "new").equals(before)
    assert set(after.filter(protein="new")["family"]) == set(before.filter(protein=protein)["family"])
    assert edited.sql("FROM voted_domains WHERE bit_score = 1e4").is_empty()
    with pytest.raises(everestdb.InputError, match="proteins were added after `drop"):
        edited.undo()


def test_a_rebuild_says_that_it_loses_the_edits_and_reuses_none(edited, small_db, small_fasta):
    events = []
    pipeline.build(small_fasta, edited.path, force=True, reuse=edited.path, on_event=events.append)
    said = " ".join(event.text for event in events if isinstance(event, Notice))
    assert "not your edits" in said and "drop EV" in said and "Stages reused" in said
    assert edited.sql("FROM domains ORDER BY ALL").equals(everestdb.open(small_db).sql("FROM domains ORDER BY ALL"))


def test_a_file_of_format_1_can_be_edited(tmp_path, is_sound):
    path, fixture = tmp_path / "old.duckdb", Path(__file__).parents[2] / "fixtures" / "format_1_0.2.0.duckdb.xz"
    path.write_bytes(lzma.decompress(fixture.read_bytes()))
    database, query = everestdb.open(path), "FROM domains JOIN families USING (family) ORDER BY ALL"
    before = database.sql(query)
    family = database.families().filter(pl.col("median_length") > 60)["family"][0]
    assert len(database.cut(family, 30).families) >= 2 and is_sound(database)
    database.undo()
    assert database.sql(query).equals(before)
