"""Builds that start from known domains: a table of some of the demo's, or a library."""

import random
import shutil

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyhmmer import plan7

import everestdb
from everestdb.engine import voting
from everestdb.errors import InputError
from everestdb.exports.hmm import text
from everestdb.kernels.alphabet import LETTERS, encode
from everestdb.library import stretches
from everestdb.staging.known import Belonging, inferred

SPAN = ["protein", "seq_start", "seq_end", "family"]


def made_up(n_proteins, seed=0, likeness=0.7):
    """Proteins of a `first` domain and a `second`, each 70% like its ancestor, on residues 11-110 and 131-220."""
    ancestors = [random.Random(length).choices(LETTERS, k=length) for length in (100, 90)]
    rng = random.Random(seed)

    def protein():
        first, second = ([a if rng.random() < likeness else rng.choice(LETTERS) for a in one] for one in ancestors)
        return "".join(rng.choices(LETTERS, k=10) + first + rng.choices(LETTERS, k=20) + second)

    return {f"p{seed}_{k}": protein() for k in range(n_proteins)}


@pytest.fixture(scope="module")
def from_table(write_fasta, checked_build, tmp_path_factory):
    """The table knows the first domain, but lacks it on p0_0 and has only 60 residues of it on p0_1."""
    folder, proteins = tmp_path_factory.mktemp("table"), made_up(14)
    rows = [(name, 11, 70 if name == "p0_1" else 110, "ENO-like", "Enolase") for name in list(proteins)[1:]]
    table = pl.DataFrame(rows, [*SPAN, "name"], orient="row")
    table.write_csv(folder / "known.tsv", separator="\t")
    fasta = write_fasta(folder / "a.fasta", proteins)
    return everestdb.open(checked_build(fasta, folder / "a.duckdb", "--known-domains", folder / "known.tsv")), table


def test_given_domains_are_drawn_as_given_and_the_rest_is_discovered(from_table):
    database, table = from_table
    for view in ("domains", "resolved_domains"):
        assert sorted(database.sql(f"FROM {view} WHERE origin = 'known'")[SPAN].rows()) == sorted(table[SPAN].rows())
    known, new = database.sql("FROM families ORDER BY origin DESC").to_dicts()
    assert (known["family"], known["origin"], known["known_name"]) == ("ENO-like", "known", "Enolase")
    assert (known["novel"], new["novel"], new["n_domains"]) == (False, True, 14)
    assert set(database.sql("FROM architectures")["architecture"]) == {f"ENO-like-{new['family']}"}
    assert database.family("enolase")["family"] == "ENO-like"


def test_a_missed_member_and_the_rest_of_a_domain_are_reported_as_that(from_table):
    database, _ = from_table
    missed, rest = database.sql("FROM inferred_domains ORDER BY protein").to_dicts()
    assert (missed["protein"], missed["role"], rest["protein"], rest["role"]) == (
        "p0_0",
        "missed_member",
        "p0_1",
        "rest",
    )
    ends = [row[end] for row in (missed, rest) for end in ("seq_start", "seq_end")]
    assert ends == pytest.approx([11, 110, 71, 110], abs=5)
    assert database.sql("SELECT protein, family FROM domains WHERE origin = 'inferred'").rows() == [
        ("p0_0", "ENO-like")
    ]


def test_members_too_remote_for_a_scan_are_gleaned_from_the_leftovers(from_table, write_fasta, tmp_path):
    database = everestdb.open(shutil.copy(from_table[0].path, tmp_path))
    [family], close, remote = database.sql("FROM novel_families")["family"], made_up(20, 1), made_up(20, 1, 0.17)
    fasta = write_fasta(tmp_path / "b.fasta", {name: close[name][:130] + remote[name][130:] for name in close})
    scanned = everestdb.scan(database.path, fasta).filter(family=family)
    database.add(fasta)
    added = database.sql("FROM resolved_domains WHERE source = 'b'").filter(family=family)
    assert set(added["protein"]) > set(scanned["protein"])
    assert (added["seq_start"].median(), added["seq_end"].median()) == pytest.approx((131, 220), abs=10)


def test_a_known_neighbour_vouches_for_a_member_lost_in_a_large_search(from_table):
    query = "SELECT family AS set, * FROM family_models WHERE voter = 0 AND family LIKE 'EV%'"
    leader, space = voting.with_thresholds(from_table[0].sql(query), 10**12), 10**12
    remote = [protein[130:] for likeness in (0.25, 0) for protein in made_up(20, 1, likeness).values()]
    targets, vouched = encode(pl.Series(remote)), pl.DataFrame({"set": leader["set"][0], "sequence_id": range(40)})
    alone, beside = (voting.accepted(leader, targets, space, pairs)["sequence_id"] for pairs in (None, vouched))
    assert len(alone) + 5 <= len(beside) and beside.max() < 20


def test_sharing_only_a_part_with_a_known_family_makes_no_member():
    found = pl.DataFrame({"sequence_id": [0, 1], "aligned_start": [20, 300]}).with_columns(
        family=pl.lit("K"), start=0, stop=400, aligned_stop=380, bit_score=60.0, evalue=1e-12
    )
    known = found[:0].with_columns(role=pl.lit("given"))
    models = pl.DataFrame({"family": "K", "length": 400})
    assert inferred(found, known, models, Belonging()).rows() == [("K", 0, 0, 400, "missed_member")]


def test_known_families_are_exported_and_shown_like_any(from_table, everestdb_cli, tmp_path):
    database, _ = from_table
    for name in ("hmm", "stockholm", "fasta", "gff3", "itol", "svg", "report"):
        database.export(name, tmp_path / name)
        assert "ENO-like" in (tmp_path / name).read_text() or "Enolase" in (tmp_path / name).read_text(), name
    assert "known before the build" in everestdb_cli("family", database.path, "ENO-like").output


def test_an_add_finds_known_families_and_keeps_their_notes(from_table, write_fasta, tmp_path):
    database, table = everestdb.open(shutil.copy(from_table[0].path, tmp_path)), from_table[1]
    database.note("ENO-like", note="mine")
    database.add(write_fasta(tmp_path / "b.fasta", made_up(3, seed=1)))
    assert sorted(database.sql("FROM domains WHERE origin = 'known'")[SPAN].rows()) == sorted(table[SPAN].rows())
    added = database.sql("SELECT list(origin ORDER BY seq_start) FROM domains WHERE source = 'b' GROUP BY protein")
    assert added.rows() == [(["inferred", "discovered"],)] * 3
    assert database.family("ENO-like")["note"] == "mine"


def test_a_library_is_drawn_as_scan_finds_it_and_applied_by_an_add(from_table, write_fasta, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    library, [family] = tmp_path / "ours.hmm", from_table[0].sql("FROM novel_families")["family"]
    from_table[0].export("hmm", library, families=[family])
    first, second = (write_fasta(tmp_path / f"{seed}.fasta", made_up(n, seed)) for seed, n in ((2, 10), (3, 2)))
    database = everestdb.build(first, tmp_path / "a.duckdb", library=library)
    # The library's ids are of our own kind, and no discovered family may take one.
    assert database.sql("SELECT family, origin FROM families ORDER BY 1")["origin"].to_list() == ["known", "discovered"]

    shutil.rmtree(tmp_path / "cache")
    library = library.rename(tmp_path / "moved.hmm")
    with pytest.raises(InputError, match=r"ours\.hmm is gone"):
        database.add(second)
    database.add(second, library=library)
    scanned, columns = everestdb.scan(library, [first, second]), [*SPAN, "bit_score", "evalue"]
    assert len(scanned) == 12
    assert sorted(database.sql("FROM domains WHERE origin = 'known'")[columns].rows()) == sorted(
        scanned[columns].rows()
    )
    assert database.sql("SELECT n_examined, novel FROM families WHERE origin = 'discovered'").rows() == [(12, True)]


def test_a_library_is_applied_to_outside_homologues_too(from_table, write_fasta, everestdb_cli, tmp_path, monkeypatch):
    """The user's proteins have only the first family. The homologues have the second too."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    from_table[0].export("hmm", tmp_path / "both.hmm")
    own = write_fasta(tmp_path / "a.fasta", {name: protein[:120] for name, protein in made_up(3, 6).items()})
    options = "--library", tmp_path / "both.hmm", "--homologues", write_fasta(tmp_path / "h.fasta", made_up(8, 7))
    built = everestdb_cli("build", own, "-o", tmp_path / "a.duckdb", *options, "--rounds=1")
    assert "1 known, 0 discovered" in built.output
    database = everestdb.open(tmp_path / "a.duckdb")
    assert everestdb_cli("check", database.path).exit_code == 0
    assert database.sql("SELECT family, n_domains FROM families").rows() == [("ENO-like", 3)]
    masked = database.sql("SELECT count(DISTINCT family) FROM known_records JOIN homologue_records USING (sequence_id)")
    assert masked.item() == 2
    assert "stage" not in everestdb_cli("export", database.path, "methods").output


def test_an_add_applies_the_library_that_was_attached(from_table, write_fasta, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    from_table[0].export("hmm", tmp_path / "ours.hmm")
    database = everestdb.build(write_fasta(tmp_path / "a.fasta", made_up(8, 4)), tmp_path / "a.duckdb", rounds=1)
    database.annotate(library=tmp_path / "ours.hmm")
    copy = database.sql("FROM proteins")["sequence"][0]
    added = write_fasta(tmp_path / "b.fasta", {**made_up(1, 5), "copy": copy})
    scanned = everestdb.scan(tmp_path / "ours.hmm", added)
    (tmp_path / "ours.hmm").unlink()
    database.add(added)
    attached = database.sql(
        "SELECT protein, seq_start, seq_end, reference_family FROM known_domains WHERE source = 'b'"
    )
    assert sorted(attached.rows()) == sorted(scanned[SPAN].rows())
    assert attached["protein"].n_unique() == 2
    assert set(database.sql("FROM domains")["origin"]) == {"discovered"}


def test_a_far_branch_of_a_known_family_is_not_novel(from_table, tmp_path, monkeypatch):
    """The library has the discovered family too, but asks more of a member than any of them can score."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    database, library = everestdb.open(shutil.copy(from_table[0].path, tmp_path)), tmp_path / "strict.hmm"
    [family] = database.sql("FROM novel_families")["family"]
    database.export("hmm", library)
    with plan7.HMMFile(library) as file:
        known, strict = file
    strict.name, strict.accession, strict.cutoffs.gathering = "Strict", "PF00002.1", (999, 999)
    library.write_text(text(known) + text(strict))
    database.annotate(library=library)
    row = database.family(family)
    assert (row["known_share"], row["nearest_known"], row["nearest_name"]) == (0, "PF00002", "Strict")
    assert (row["far_branch"], row["novel"], len(database.sql("FROM novel_families"))) == (True, False, 0)
    database.annotate(from_table[0].path.with_name("known.tsv"))
    assert (database.family(family)["nearest_known"], database.family(family)["novel"]) == (None, True)


def test_options_that_exclude_one_another_are_refused(small_fasta, everestdb_cli, tmp_path):
    build = ("build", small_fasta, "-o", tmp_path / "a.duckdb")
    assert "only one of" in everestdb_cli(*build, "--library", "a", "--reference", "b").output
    assert "no --library" in everestdb_cli(*build, "--clans", "a").output
    assert "HMMER3" in everestdb_cli(*build, "--library", small_fasta).output


spans = st.lists(st.tuples(st.integers(0, 1), st.integers(0, 40), st.integers(1, 20)), max_size=6)


@given(spans, spans)
def test_free_parts_are_the_longest_uncovered_runs(own, taken):
    own, taken = ([(k, start, start + length) for k, start, length in side] for side in (own, taken))
    schema = dict.fromkeys(["sequence_id", "start", "stop"], pl.Int32)
    found = stretches.free_parts(*(pl.DataFrame(side, schema, orient="row") for side in (own, taken)))
    for sequence, start, stop, first, last in found.rows():
        line = "".join(
            " " if any(k == sequence and a <= i < b for k, a, b in taken) else "x" for i in range(start, stop)
        )
        longest = max(line.split(), key=len, default="")
        expected = (
            (start + line.index(longest), start + line.index(longest) + len(longest)) if longest else (None, None)
        )
        assert (first, last) == expected


def test_an_edit_leaves_known_domains_as_given(from_table, everestdb_cli, tmp_path):
    database, query = everestdb.open(shutil.copy(from_table[0].path, tmp_path)), "FROM resolved_domains ORDER BY ALL"
    before, new = database.sql(query), database.family("p0_2/180")
    with pytest.raises(InputError, match="is a known family"):
        database.join(new["family"], "Enolase")
    database.ends(new["family"], -49, len(new["consensus"]))
    after = database.sql(query)
    assert after.filter(family="ENO-like").equals(before.filter(family="ENO-like"))
    assert after.filter(family=new["family"])["seq_start"].median() == 111
    assert everestdb_cli("check", database.path).exit_code == 0


def test_evaluate_says_that_given_domains_are_no_finding(from_table, everestdb_cli):
    database, table = from_table
    result = everestdb_cli("evaluate", database.path, "--reference", database.path.with_name("known.tsv"))
    assert f"was given {len(table)} of its domains" in result.stderr
