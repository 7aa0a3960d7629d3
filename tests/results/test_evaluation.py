import json
from xml.etree import ElementTree

import polars as pl

from everestdb.known.diagrams import score_diagrams
from everestdb.known.evaluation import best_matches, evaluate


def frame(*groups):
    """Each group is a family, a span and the proteins that have it."""
    rows = [(f"p{protein}", *span, family) for family, span, proteins in groups for protein in proteins]
    return pl.DataFrame(rows, schema=["protein", "seq_start", "seq_end", "family"], orient="row")


REFERENCE = frame(("A", (1, 100), range(8)), ("B", (101, 200), range(8)), ("C", (1, 100), range(10, 15)))


def test_the_reference_scores_perfectly_against_itself():
    figures = evaluate(REFERENCE, REFERENCE).figures
    assert [figures.pop(name) for name in ("families", "domains", "redundant")] == [3, 21, 0]
    assert [figures.pop(name) for name in ("glued", "broken", "missed", "repeats")] == [0, 0, 0, 0]
    assert set(figures.values()) == {100}


def test_a_fragment_passes_only_the_papers_rule():
    figures = evaluate(frame(("x", (10, 40), range(8))), REFERENCE).figures
    assert (figures["paper_coverage"], figures["paper_hetero_coverage"], figures["paper_accuracy"]) == (33.3, 50, 100)
    assert (figures["strict_coverage"], figures["strict_accuracy"]) == (0, 0)


def test_two_domains_glued_together_halve_selectivity():
    row = evaluate(frame(("x", (1, 200), range(8))), REFERENCE).families.row(0, named=True)
    assert (row["paper_selectivity"], row["paper_sensitivity"], row["paper_score"]) == (0.5, 1, 0.5)
    assert not row["paper_good"]


def test_a_misplaced_domain_costs_only_under_the_strict_rule():
    row = evaluate(frame(("x", (1, 100), range(6)), ("x", (1, 20), [6, 7])), REFERENCE).families.row(0, named=True)
    assert (row["paper_score"], row["strict_selectivity"], row["strict_sensitivity"]) == (1, 0.75, 0.75)
    assert (row["strict_score"], row["strict_good"]) == (0.6, True)


def test_new_and_small_families_do_not_count_against_accuracy():
    domains = frame(("x", (1, 100), range(8)), ("new", (300, 400), range(8)), ("small", (101, 200), range(2)))
    evaluation = evaluate(domains, REFERENCE)
    assert evaluation.figures["paper_accuracy"] == 100
    assert evaluation.judged_means()["paper_sensitivity"] == 1
    assert best_matches(domains, REFERENCE).select("family", "reference_family").rows() == [("small", "B"), ("x", "A")]


def test_both_copies_of_a_stretch_are_redundant():
    domains = frame(("x", (1, 100), range(6)), ("y", (11, 100), range(2)))
    assert evaluate(domains, REFERENCE).figures["redundant"] == 50


def test_no_domains_score_nothing():
    figures = evaluate(REFERENCE.clear(), REFERENCE).figures
    assert figures.pop("missed") == 100 and set(figures.values()) == {0}


def test_each_known_domain_has_a_fate_and_each_box_a_verdict():
    boxes = frame(
        ("a", (1, 70), [0, 1]),  # Just enough of A.
        ("b", (101, 200), [0, 1]),
        ("other", (5, 100), [2]),
        ("ab", (1, 200), [3]),
        ("half", (1, 50), [4]),
        ("half", (51, 100), [4]),  # Two halves place nothing outside a family of repeats.
        ("stub", (1, 29), [5]),
        ("a", (1, 69), [6]),
        ("new", (171, 300), [7]),
    )
    diagrams = score_diagrams(boxes, REFERENCE, min_members=6)
    of_a = diagrams.known.filter(family="A")
    assert of_a["fate"].to_list() == ["placed"] * 3 + ["glued", "broken", "missed", "broken", "missed"]
    assert of_a["right"].to_list() == [True] * 2 + [False] * 6
    verdicts = dict(diagrams.boxes.filter(pl.col("family") != "a").select("family", "verdict").rows())
    assert verdicts == {"b": "useful", "other": "useful", "ab": "spare", "half": "spare", "stub": "spare", "new": None}
    assert diagrams.figures == {
        **{"placed": 31.2, "right": 25, "glued": 12.5, "broken": 18.8, "missed": 37.5},
        **{"boxes": 50, "proteins": 25, "largest": 25, "repeats": 0},
    }


def test_units_of_one_family_place_a_repeat_together():
    known = frame(("R", (1, 100), range(3)), ("R", (101, 200), range(3)))
    boxes = frame(
        *(("unit", span, [0]) for span in [(1, 35), (36, 70), (101, 140), (111, 169)]),  # The last two cover 69.
        ("unit", (1, 50), [1]),
        ("another", (51, 100), [1]),
    )
    diagrams = score_diagrams(boxes, known)
    assert diagrams.known["fate"].to_list() == ["placed", "broken", "broken", "missed", "missed", "missed"]
    assert (diagrams.figures["repeats"], diagrams.figures["boxes"]) == (16.7, 33.3)


def test_the_command_writes_figures_rows_and_a_picture(output_of, demo, demo_reference, tmp_path):
    rows, plot = tmp_path / "rows.tsv", tmp_path / "plot.svg"
    before = demo.path.read_bytes()
    printed = output_of("evaluate", demo.path, "--reference", demo_reference, "--json", "-o", rows, "--plot", plot)
    reference = pl.read_csv(demo_reference, separator="\t").rename({"start": "seq_start", "end": "seq_end"})
    assert (
        json.loads(printed) == evaluate(demo.sql("FROM domains"), reference, demo.sql("FROM resolved_domains")).figures
    )
    assert set(pl.read_csv(rows, separator="\t")["family"]) == set(demo.families()["family"])
    assert "Coverage: hetero reference families" in ElementTree.parse(plot).getroot().itertext()
    assert demo.path.read_bytes() == before


def test_the_command_falls_back_on_the_attached_reference(output_of, error_of, demo, demo_db):
    assert f"{demo.evaluate().figures['strict_accuracy']}%" in output_of("evaluate", demo.path)
    assert "annotate" in error_of("evaluate", demo_db)
