import io
from xml.etree import ElementTree

import polars as pl
import pytest

import everestdb
from everestdb.fiefdom import curve as fiefdom
from everestdb.fiefdom import prediction
from everestdb.inputs.proteins import read_proteins


@pytest.fixture
def domains(evolution):
    return {name: evolution.protein(length) for name, length in {"A": 120, "B": 150, "C": 100}.items()}


@pytest.fixture
def known(domains, evolution, write_fasta, tmp_path):
    """A protein of A and B, and one of C alone."""
    proteins = {"ab": domains["A"] + domains["B"], "c": domains["C"]} | evolution.decoys(30)
    table = tmp_path / "known.tsv"
    table.write_text("protein\tstart\tend\tfamily\tclan\nab\t1\t120\tA\tX\nab\t121\t270\tB\tY\nc\t1\t100\tC\tX\n")
    return {"known": write_fasta(tmp_path / "known.fasta", proteins), "known_domains": table}


@pytest.fixture
def predict(known, write_fasta, tmp_path):
    return lambda queries, **options: everestdb.boundaries(
        write_fasta(tmp_path / "queries.fasta", queries), **known, **options
    )


def verdicts(found):
    return [position or call for position, call in found.calls["position", "call"].rows()]


def test_the_three_calls(predict, domains, evolution):
    queries = {
        "two": evolution.relative(domains["A"], 0.6) + evolution.relative(domains["B"], 0.6),
        "one": evolution.relative(domains["B"], 0.6),
        "none": evolution.protein(300),
    }
    found = predict(queries)
    assert verdicts(found) == [120, "one domain", "no evidence"]
    assert found.calls["confidence"][:2].min() > 0.8 and found.calls["confidence"][2] is None
    assert found.constructs["protein"].unique(maintain_order=True).to_list() == ["two", "one"]


def test_a_boundary_follows_the_alignment_through_a_gap(predict, domains):
    assert verdicts(predict({"query": domains["A"][:50] + domains["A"][65:] + domains["B"]})) == [105]


def test_the_end_of_a_known_protein_marks_a_boundary(predict, domains, evolution):
    queries = {"long": evolution.protein(130) + domains["C"], "tagged": evolution.protein(25) + domains["C"]}
    assert verdicts(predict(queries)) == [130, "one domain"]
    assert verdicts(predict(queries, termini=False)) == ["no evidence", "one domain"]


def test_a_short_overhang_is_less_surely_a_domain(predict, domains, evolution):
    found = predict({f"q{n}": domains["C"] + evolution.protein(n) for n in (66, 90, 200)})
    assert found.calls["confidence"].to_list() == pytest.approx([0.55, 0.75, 1], abs=0.07)


def test_max_identity_leaves_out_close_proteins(predict, domains, evolution):
    whole = domains["A"] + domains["B"]
    queries = {"same": whole, "close": evolution.relative(whole, 0.9), "far": evolution.relative(whole, 0.45)}
    assert verdicts(predict(queries)) == [120, 120, 120]
    assert verdicts(predict(queries, max_identity=1)) == ["no evidence", 120, 120]
    assert verdicts(predict(queries, max_identity=0.7)) == ["no evidence", "no evidence", 120]


def test_relatives_can_be_left_out(predict, domains):
    query = {"c": domains["A"] + domains["B"]}  # Its namesake shares a clan with `ab`, but no family.
    assert verdicts(predict(query, leave_out="family")) == [120]
    assert verdicts(predict(query, leave_out="clan")) == ["no evidence"]
    with pytest.raises(everestdb.InputError, match="not among the known"):
        predict({"stranger": domains["A"]}, leave_out="family")


def test_homologues_bridge_to_a_remote_known_protein(predict, domains, evolution, write_fasta, tmp_path):
    chain = [domains["A"] + domains["B"]]
    for _ in range(4):
        chain.append(evolution.relative(chain[-1], 0.5))
    homologues = write_fasta(tmp_path / "homologues.fasta", {f"step{k}": chain[k] for k in (1, 2, 3)})
    assert verdicts(predict({"query": chain[4]})) == ["no evidence"]
    assert verdicts(predict({"query": chain[4]}, homologues=homologues)) == [120]


@pytest.mark.parametrize(("first", "second", "verdict"), [(0.9, 0.6, 120), (0.4, 0.9, 120), (0.9, 0.1, "one domain")])
def test_a_call_is_no_surer_than_its_domains(known, domains, write_fasta, tmp_path, first, second, verdict):
    queries = write_fasta(tmp_path / "queries.fasta", {"two": domains["A"] + domains["B"], "one": domains["B"]})
    inputs = prediction.Inputs.read(queries, **known)
    guesses = inputs.known.domains.with_columns(confidence=pl.Series([first, second, 1]))
    found = prediction.predict(inputs._replace(known=inputs.known._replace(domains=guesses), has_table=False))
    assert verdicts(found) == [verdict, "one domain"]
    assert 0.85 * min(first, second) < found.curves["likelihood"].max() <= min(first, second)
    assert 0.5 * second < found.calls["confidence"][1] <= second


def test_constructs_leave_out_disordered_ends(domains, write_fasta, tmp_path):
    tail = "MEEPQSDPSVEPPLSQETFSDLWKLLPENNVLSPLPSQAMDDLMLSPDDIEQWFTEDPGPDEAPRMPEAAPPVAPAPAAPTPAAPAPAPSW"  # Of p53.
    protein = write_fasta(tmp_path / "protein.fasta", {"p": tail + domains["B"]})
    (table := tmp_path / "whole.tsv").write_text(f"protein\tstart\tend\tfamily\np\t1\t{len(tail) + 150}\tB\n")
    constructs = everestdb.boundaries(protein, known=protein, known_domains=table).constructs
    assert len(constructs) and (abs(constructs["seq_start"] - len(tail)) < 20).all()
    assert constructs["seq_end"][0] == len(tail) + 150


def test_the_curve_is_a_weighted_mean():
    columns = {"first": [0, 0], "last": [100, 200], "weight": [30.0, 10.0], "cut_after": [100, None]}
    fragments = pl.DataFrame(columns).with_columns(
        cut_before=pl.lit(None, pl.Int64), confidence=1, confidence_before=1, confidence_after=1
    )
    curve = fiefdom.fuzzy_mean(fragments, 200)
    assert curve.likelihood[110] == pytest.approx(0.75 * 30 / (40 + fiefdom.DOUBT))
    assert curve.likelihood[50] == 0 and list(curve.evidence[[50, 150]]) == [40, 10]
    assert [call.position for call in fiefdom.calls(curve, fragments, 0.5)] == [100]
    assert [call.call for call in fiefdom.calls(curve, fragments, 0.8)] == ["one domain"]


def test_the_command_writes_its_evidence(known, domains, write_fasta, everestdb_cli, tmp_path):
    name, residues = "=<b>&", domains["A"] + domains["B"]
    query = write_fasta(tmp_path / "query.fasta", {name: residues})
    files = {"fragments": "f.tsv", "curves": "c.tsv", "plot": "p.svg", "constructs": "c.fasta"}
    options = [f"--{option}={tmp_path / file}" for option, file in files.items()]
    reference = ["--known", known["known"], "--known-domains", known["known_domains"]]
    result = everestdb_cli("boundaries", query, *reference, *options)
    assert pl.read_csv(io.StringIO(result.stdout), separator="\t")["protein", "position"].rows() == [(f"'{name}", 120)]

    fragments = pl.read_csv(tmp_path / "f.tsv", separator="\t")
    assert fragments["family", "boundary_before", "boundary_after"].rows() == [("A", None, 120), ("B", 120, None)]
    curve = pl.read_csv(tmp_path / "c.tsv", separator="\t")
    assert "".join(curve["residue"]) == residues and curve["position"][curve["likelihood"].arg_max()] == 120
    assert f"{name}: cut after 120" in "".join(ElementTree.parse(tmp_path / "p.svg").getroot().itertext())
    constructs = dict(read_proteins(tmp_path / "c.fasta").proteins["protein", "residues"].rows())
    assert list(constructs)[:3] == [f"{name}/1-120", f"{name}/1-125", f"{name}/6-115"]
    assert constructs[f"{name}/121-270"] == domains["B"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], "none were given"),
        (["--known", "a.fasta"], "go together"),
        (["--plot", "a.png"], "must end in .svg"),
        (["--db", "a.duckdb", "--analysis", "SMART"], "no table was given"),
    ],
)
def test_bad_options_are_explained(everestdb_cli, known, options, message):
    result = everestdb_cli("boundaries", known["known"], *options)
    assert result.exit_code and message in result.stderr


def test_two_outputs_cannot_share_a_file(everestdb_cli, known, tmp_path):
    reference = ["--known", known["known"], "--known-domains", known["known_domains"]]
    result = everestdb_cli("boundaries", known["known"], *reference, "-o", tmp_path / "x", "--curves", tmp_path / "x")
    assert "Two outputs" in result.stderr and not (tmp_path / "x").exists()


def test_identity_is_a_share(predict, domains):
    with pytest.raises(everestdb.InputError, match="between 0 and 1"):
        predict({"query": domains["A"]}, max_identity=40)


def test_a_build_s_domains_combine_with_known_ones(small_db, known, domains, write_fasta, tmp_path):
    database = everestdb.open(small_db)
    [domain] = database.sql(
        "SELECT sequence[seq_start:seq_end] FROM resolved_domains AS d JOIN proteins USING (protein) "
        "WHERE d.length >= 80 ORDER BY confidence DESC, protein LIMIT 1"
    ).to_series()
    query = write_fasta(tmp_path / "query.fasta", {"fusion": domain + domains["A"] + domains["B"]})
    alone, both = (database.boundaries(query, threshold=0.01, **more) for more in ({}, known))
    for found in (alone, both):
        assert found.calls["position"].is_between(len(domain) - 20, len(domain) + 20).any()
    assert alone.calls["confidence"].max() <= alone.fragments["confidence"].max() < 1
    assert verdicts(both)[-1] == len(domain) + 120 and both.calls["confidence"][-1] > 0.9
