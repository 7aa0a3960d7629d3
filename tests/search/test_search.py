import io
import shutil
import tracemalloc

import numpy as np
import polars as pl
import pyhmmer
import pytest

import everestdb
from everestdb.database.alignment import match_columns
from everestdb.engine import search as search_engine
from everestdb.homologues import guard
from everestdb.homologues.estimates import first_profile
from everestdb.homologues.finding import THOROUGH, find
from everestdb.homologues.iterate import Plan, iterate
from everestdb.homologues.queries import Query
from everestdb.homologues.targets import Targets
from everestdb.inputs.proteins import read_proteins
from everestdb.kernels.complexity import masked
from everestdb.kernels.profiles import Profiles, from_sequence

PLAN = Plan(5, THOROUGH._replace(max_evalue=0.002))


@pytest.fixture
def search(write_fasta, tmp_path):
    def run(queries, targets, **options):
        paths = write_fasta(tmp_path / "queries.fasta", queries), write_fasta(tmp_path / "targets.fasta", targets)
        return everestdb.search(*paths, **options)

    return run


@pytest.fixture
def family(evolution, write_fasta, tmp_path):
    """A query and five relatives at 51-200 of their proteins, one with an insertion and a deletion."""
    domain = evolution.protein(150)
    relatives = [evolution.relative(domain, 0.7) for _ in range(5)]
    relatives[0] = relatives[0][:50] + "WPG" + relatives[0][50:100] + relatives[0][103:]
    targets = {f"p{k}": evolution.protein(50) + one + evolution.protein(50) for k, one in enumerate(relatives)}
    targets |= {"query": domain} | evolution.decoys(20)
    return write_fasta(tmp_path / "query.fasta", {"query": domain}), write_fasta(tmp_path / "targets.fasta", targets)


def test_hits_lie_on_the_planted_domains(family):
    hits = everestdb.search(*family).hits
    assert sorted(hits["protein"]) == ["p0", "p1", "p2", "p3", "p4", "query"]
    assert hits.filter(protein="query").select("seq_start", "seq_end", "round").row(0) == (1, 150, 1)
    relatives = hits.filter(pl.col("protein") != "query")
    assert relatives["seq_start"].is_between(51, 60).all() and relatives["seq_end"].is_between(190, 200).all()


def test_a_target_of_a_few_residues_is_still_searched(evolution):
    """Chance then scores next to nothing, and a bar of zero would pass the vectors' unused lanes too."""
    targets = masked(pl.Series([evolution.protein(30)]))
    hits = search_engine.find(Profiles.of([from_sequence(targets.codes(0))]), targets, 1, search_engine.Effort())
    assert hits["stop"].max() - hits["start"].min() == 30


def test_later_rounds_reach_relatives_of_relatives(search, evolution):
    chain = [evolution.protein(150)]
    for _ in range(3):
        chain.append(evolution.relative(chain[-1], 0.45))
    arguments = {"query": chain[0]}, {f"step{k}": chain[k] for k in (1, 2, 3)} | evolution.decoys(50)
    rounds = dict(search(*arguments).hits["protein", "round"].rows())
    assert rounds["step1"] == 1 and rounds["step3"] > 1
    assert "step3" not in search(*arguments, iterations=1).hits["protein"]


def test_the_guard_keeps_a_neighbouring_domain_out(search, lure):
    query, targets = lure
    arguments = {"query": query}, targets
    assert "other0" in search(*arguments, guard=False).hits["protein"]
    [hit] = search(*arguments).hits.to_dicts()
    assert hit["protein"] == "both" and hit["seq_end"] <= 215 and hit["unguarded_end"] > 240


def test_a_hit_feeds_the_profile_with_its_first_ends(evolution):
    domain = evolution.protein(100)
    targets = Targets.of(pl.Series([domain]))
    hits = iterate([Query.of([domain])], targets, PLAN).hits
    held = guard.held(hits.with_columns(joined_start=20, joined_stop=70), targets.sequences)
    assert held.select("start", "stop", "first_column", "last_column", "path").row(0) == (20, 70, 20, 70, [50])


def test_a_known_domain_stops_a_short_extension(evolution):
    domain, neighbour = evolution.protein(100), evolution.protein(100)
    query, proteins = [Query.of([domain + neighbour[:5]])], pl.Series([domain + neighbour])
    domains = pl.DataFrame({"sequence_id": [0, 0], "start": [0, 100], "stop": [100, 200], "confidence": 1.0})
    doubtful = domains.with_columns(confidence=pl.Series([1.0, 0.1]))
    assert iterate(query, Targets.of(proteins), PLAN).hits["stop"].to_list() == [105]
    assert iterate(query, Targets.of(proteins, domains), PLAN).hits["stop"].to_list() == [100]
    assert iterate(query, Targets.of(proteins, doubtful), PLAN).hits["stop"].to_list() == [105]


def test_an_inserted_domain_is_left_out_of_the_hits(search, evolution):
    domain = evolution.protein(200)
    hits = search({"query": domain}, {"host": domain[:100] + evolution.protein(40) + domain[100:]}).hits
    before, after = hits.sort("seq_start").to_dicts()
    assert abs(before["seq_end"] - 100) <= 3 and abs(after["seq_start"] - 141) <= 3


def test_a_region_keeps_the_query_s_numbering(search, evolution):
    first, second = evolution.protein(100), evolution.protein(100)
    hits = search({"query": first + second}, {"first": first, "second": second}, region=(101, 200)).hits
    assert hits.select("protein", "query_start", "query_end").rows() == [("second", 101, 200)]


def test_a_query_longer_than_a_profile_finds_each_part_once(search, evolution):
    query = evolution.protein(4200)
    starts = {"first": 0, "overlap": 1850, "last": 4100}
    hits = search({"long": query}, {name: query[start : start + 100] for name, start in starts.items()}).hits
    assert sorted(hits["protein", "query_start"].rows()) == sorted((name, at + 1) for name, at in starts.items())


def test_memory_is_linear_in_a_query_s_length(search, evolution):
    unit = evolution.protein(100)
    targets = {f"p{k}": evolution.relative(unit, 0.7) for k in range(40)}
    peaks = []
    for copies in (1, 10, 40):  # The first loads the kernels.
        tracemalloc.start()
        hits = search({"long": "".join(unit + evolution.protein(900) for _ in range(copies))}, targets).hits
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert len(hits) > 500 and peaks[2] < 4 * peaks[1]


@pytest.mark.parametrize("membrane", [False, True])
def test_evalues_count_the_hits_on_shuffled_proteins(demo_fasta, membrane):
    proteins = read_proteins(demo_fasta).proteins["residues"].str.head(400)
    if membrane:
        proteins = proteins[(proteins.str.count_matches("[AFGILMVW]") / proteins.str.len_bytes()).arg_sort().tail(100)]
    queries, random = masked(proteins.head(200)), np.random.default_rng(1)
    shuffled = pl.Series(
        ["".join(random.permutation(list(one))) for one in proteins.sample(1000, with_replacement=True, seed=1)]
    )
    rows = [from_sequence(queries.codes(k)) for k in range(len(queries.starts))]
    hits = find(Profiles.of(rows), masked(shuffled), THOROUGH)
    assert len(rows) / 2 < len(hits) < len(rows) * 2
    assert (hits["evalue"] <= 0.1).sum() < 0.2 * len(rows)


def test_a_query_s_hits_do_not_depend_on_the_others_or_on_threads(search, small_proteins):
    together = search(small_proteins[::6], small_proteins, threads=2).hits
    alone = search(small_proteins[6], small_proteins, threads=1).hits
    assert len(alone) > 1 and alone.equals(together.filter(query=small_proteins["protein"][6]))


def test_every_format_describes_the_same_alignments(family, everestdb_cli, tmp_path):
    paths = {ending: tmp_path / f"hits.{ending}" for ending in ("tsv", "m8", "a3m", "sto", "hmm")}
    assert everestdb_cli("search", *family, *(f"-o{path}" for path in paths.values())).exit_code == 0
    hits = pl.read_csv(paths["tsv"], separator="\t")
    proteins = dict(read_proteins(family[1]).proteins["protein", "residues"].rows())

    query, *rows = paths["a3m"].read_text().splitlines()[1::2]
    assert query == proteins["query"] and {len(match_columns(row)) for row in rows} == {150}
    stretches = [proteins[name][start - 1 : end] for name, start, end in hits["protein", "seq_start", "seq_end"].rows()]
    assert [row.replace("-", "").upper() for row in rows] == stretches

    blast = {line.split("\t")[1]: line.split("\t") for line in paths["m8"].read_text().splitlines()}
    assert blast["query"][2:10] == ["100.000", "150", "0", "0", "1", "150", "1", "150"]
    assert blast["p0"][5] == "2" and 55 < float(blast["p0"][2]) < 80

    with pyhmmer.easel.MSAFile(paths["sto"]) as file:
        assert len(file.read().sequences) == len(hits) + 1
    with pyhmmer.plan7.HMMFile(paths["hmm"]) as file, pyhmmer.easel.SequenceFile(family[1], digital=True) as targets:
        [model], block = file, targets.read_block()
    found = pyhmmer.plan7.Pipeline(model.alphabet).search_hmm(model, block)
    assert (model.name, model.M) == ("query", 150)
    assert {hit.name for hit in found if hit.evalue < 1e-6} == set(hits["protein"])


@pytest.mark.parametrize("format", ["tsv", "blast", "a3m", "stockholm", "hmm"])
def test_a_query_with_no_hits_still_writes(search, evolution, tmp_path, format):
    found = search({"short": "MKW"}, evolution.decoys(3))
    found.write(tmp_path / "out", format)
    assert found.hits.is_empty() and found.alignment("short").is_empty()
    assert ("short" in (tmp_path / "out").read_text()) == (format not in ("tsv", "blast"))


def test_names_stay_text_and_stay_in_the_folder(search, evolution, tmp_path):
    domain = evolution.protein(80)
    found = search({"../up": domain, "=cmd": domain}, {"target": domain})
    (tmp_path / "out").mkdir()
    found.write(tmp_path / "out" / "{query}.tsv")
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == ["%2E.%2Fup.tsv", "%3Dcmd.tsv"]
    assert "\n'=cmd\ttarget" in (tmp_path / "out" / "%3Dcmd.tsv").read_text()
    with pytest.raises(everestdb.InputError, match="one alignment"):
        found.write(tmp_path / "all.a3m")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--region", "100-151"], "has 150 residues"),
        (["--region", "90-10"], "not a region"),
        (["--region", "start"], "START-END"),
        (["--iterations", "0"], "at least one"),
        (["--inclusion", "nan"], "E-value above 0"),
    ],
)
def test_bad_options_are_explained(family, everestdb_cli, options, message):
    result = everestdb_cli("search", *family, *options)
    assert result.exit_code and message in result.stderr


@pytest.mark.parametrize(
    ("outputs", "message"),
    [
        (["targets.fasta"], "is an input"),
        (["{query}.fasta"], "is an input"),
        (["query.tsv", "{query}.tsv"], "Two outputs"),
    ],
)
def test_nothing_is_overwritten(family, everestdb_cli, tmp_path, outputs, message):
    assert message in everestdb_cli("search", *family, *(f"-o{tmp_path / name}" for name in outputs)).stderr
    assert sorted(tmp_path.iterdir()) == list(family)


def test_a_database_of_any_name_is_a_target(
    small_db, small_fasta, small_proteins, write_fasta, everestdb_cli, tmp_path
):
    query, renamed = write_fasta(tmp_path / "query.fasta", small_proteins[0]), shutil.copy(small_db, tmp_path / "db")
    hits = everestdb.open(small_db).search(query).hits
    assert small_proteins["protein"][0] in hits["protein"] and hits["protein"].n_unique() > 3
    table = everestdb_cli("search", query, renamed).stdout
    assert pl.read_csv(io.StringIO(table), separator="\t").rows() == hits.rows()
    assert "is an input" in everestdb_cli("search", query, renamed, "-o", small_fasta).stderr


def test_a_near_miss_joins_before_the_next_search(evolution):
    """So its own relative is found a round sooner."""
    query = evolution.protein(150)
    close = evolution.relative(query, 0.45)
    candidates = [evolution.relative(close, 0.4) for _ in range(40)]
    first = find(Profiles.of([first_profile(Query.of([query]))]), masked(pl.Series(candidates)), THOROUGH)
    missed = candidates[first.filter(pl.col("evalue") > 0.05)["sequence_id"][0]]
    proteins = [close, missed, evolution.relative(missed, 0.4), *evolution.decoys(50).values()]
    hits = iterate([Query.of([query])], Targets.of(pl.Series(proteins)), PLAN._replace(iterations=2)).hits
    assert hits["sequence_id", "round"].rows() == [(0, 1), (1, 2), (2, 2)]
