from concurrent.futures import ThreadPoolExecutor

import duckdb
import pytest

import everestdb
from everestdb.database import store
from everestdb.database.alignment import aligned, conservation, match_columns, padded
from everestdb.database.queries import Database, FamilyFilter
from everestdb.errors import InputError


def test_pages_of_families_add_up_to_the_sorted_list(annotated_db):
    database = Database(annotated_db)
    everything = database.families(sort="median_length", descending=False)
    pages = [database.families(FamilyFilter(), "median_length", False, 25, at) for at in range(0, len(everything), 25)]
    assert [row for page in pages for row in page] == everything
    assert everything == sorted(everything, key=lambda row: (row["median_length"], row["family"]))
    assert pages[0][0]["n_matching"] == len(everything)
    with pytest.raises(InputError, match="cannot be sorted"):
        database.families(sort="1; SELECT 2")


def test_filters(demo):
    everything = demo.families()
    assert demo.families(min_size=10, max_size=20).equals(everything.filter(everything["n_domains"].is_between(10, 20)))
    assert demo.families(min_confidence=0.5).equals(everything.filter(everything["confidence"] >= 0.5))
    assert demo.families(novel=True).equals(everything.filter("novel"))
    in_headers = demo.sql(
        "SELECT family FROM domains JOIN proteins USING (protein) WHERE description LIKE '%Brucella%'"
    )
    assert set(demo.families("bRUCELLA")["family"]) == set(in_headers["family"]) != set()
    assert demo.families("%' OR '1").is_empty()
    with pytest.raises(InputError, match="no source"):
        demo.families(source="mars")


def test_a_family_is_found_by_id_or_by_reference(demo):
    best = (
        demo.families().sort("reference_score", "family", descending=[True, False], nulls_last=True).row(0, named=True)
    )
    for key in (best["family"].lower(), best["reference_family"], best["reference_name"]):
        assert demo.family(key)["family"] == best["family"]
    with pytest.raises(InputError, match="no family 'EV999999'"):
        demo.family("EV999999")


def test_an_id_that_is_gone_says_what_became_of_it(writable):
    with duckdb.connect(writable.path) as connection:
        connection.execute("INSERT INTO family_history VALUES (2, 'EV900000', 'merged_into', 'EV000001', NULL, NULL)")
    with pytest.raises(InputError, match="merged into EV000001 in release 2"):
        writable.family("EV900000")


def test_members_and_their_alignment_agree(demo):
    family = demo.family(demo.families()["family"][0])
    members, rows = demo.members(family["family"]), demo.alignment(family["family"])
    assert members.height == family["n_domains"]
    assert members.select("protein", "seq_start").equals(rows.select("protein", "seq_start"))
    assert {len(match_columns(row)) for row in rows["aligned"]} == {len(family["consensus"])}
    assert [row.replace("-", "").upper() for row in rows["aligned"]] == rows["residues"].to_list()
    assert demo.architectures(family["family"])["n_proteins"].sum() == family["n_proteins"]


def test_alignment_rows():
    rows = [aligned("MKVLA", "1D2M2I1M"), aligned("AMRA", "4M"), aligned("WAMKG", "1I3M1D1I")]
    assert rows == ["-MKvlA", "AMRA", "wAMK-g"]
    assert padded(rows) == [".-MKvlA.", ".AMR..A.", "wAMK..-g"]
    assert conservation(rows) == [2 / 3, 1, 2 / 3, 2 / 3]


def test_a_protein_is_found_by_accession(demo):
    assert demo.protein("Q1IYK9")["protein"] == "sp|Q1IYK9|ALR_DEIGD"
    with pytest.raises(InputError, match="no protein"):
        demo.protein("Q1IYK")


def test_a_shared_name_must_be_qualified(awkward):
    with pytest.raises(InputError, match="several proteins") as refusal:
        awkward.protein("orf_1")
    assert "orf_1@gut" in refusal.value.hint
    assert awkward.protein("orf_1@gut")["source"] == "gut"


def test_notes_are_kept_until_removed(writable, demo_reference):
    family = writable.families()["family"][0]
    writable.note(family, name="it's mine", verdict="accepted")
    writable.note("it's mine", note="checked")
    writable.note(family, verdict="")
    writable.annotate(demo_reference)
    saved = everestdb.open(writable.path).sql("SELECT name, note, verdict FROM families WHERE family = ?", [family])
    assert saved.rows() == [("it's mine", "checked", None)]
    with pytest.raises(InputError, match="not a verdict"):
        writable.note(family, verdict="lovely")


def test_two_families_cannot_share_a_name(writable):
    first, second = writable.families()["family"][:2]
    writable.note(first, name="Kinase")
    writable.note(first, name="kinase")
    for name in (" KINASE ", first.lower()):
        with pytest.raises(InputError, match=r"already called|another family's id"):
            writable.note(second, name=name, note="lost")
    assert writable.sql("SELECT family, name, note FROM family_notes").rows() == [(first, "kinase", None)]


def test_threads_may_read_while_one_saves(writable):
    database = Database(writable.path)
    family = database.families()[0]["family"]
    with ThreadPoolExecutor(4) as pool:
        jobs = [
            pool.submit(database.members, family) if number % 4 else pool.submit(database.save_note, family, "x")
            for number in range(12)
        ]
    assert [job.exception() for job in jobs] == [None] * 12
    assert database.family(family)["name"] == "x"


def test_a_page_opens_the_file_once(output_of, marked, monkeypatch):
    """Opening a file of an earlier format takes ten times as long as a query."""
    opened, connect = [], store.connect
    monkeypatch.setattr(store, "connect", lambda path: opened.append(path) or connect(path))
    output_of("family", marked.path, "Whole")
    assert len(opened) == 1
    connect(marked.path, writable=True).close()
