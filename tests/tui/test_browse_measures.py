from collections import Counter

import pytest

from everestdb.database import browsing
from everestdb.database.queries import Database
from everestdb.exports.drawing.lanes import lanes
from everestdb.exports.drawing.looks import Looks
from everestdb.tui.drawing.tracks import Track, Window
from everestdb.tui.links import Link, links_in
from everestdb.tui.views.alignment import _before_insertions


def span(start, end, family="EV000042"):
    return {"seq_start": start, "seq_end": end, "family": family}


def test_spread_agrees_with_the_public_views_and_the_alignment(path, sql, largest):
    members = sql(
        "SELECT d.length, seq_start - 1, p.length - seq_end FROM domains AS d JOIN proteins AS p USING (protein) "
        "WHERE family = ?",
        largest,
    )
    spread = browsing.spread(Database(path), largest)
    for measure, values in zip(("length", "flank_before", "flank_after"), zip(*members, strict=True), strict=True):
        assert spread[measure].counts == Counter(values)
    rows = ["".join(c for c in row["aligned"] if not c.islower()) for row in Database(path).alignment(largest)]
    assert spread["missed_before"].counts == Counter(len(row) - len(row.lstrip("-")) for row in rows)
    assert spread["missed_after"].counts == Counter(len(row) - len(row.rstrip("-")) for row in rows)


def test_unassigned_residues_stop_at_the_next_domain(path, sql):
    [(sequence_id,)] = sql("SELECT arg_max(sequence_id, length) FROM sequences")
    sql("DELETE FROM domain_records")
    for start, end, owner in ((5, 40, "other"), (48, 100, "ours"), (131, 160, "other"), (170, 190, "other")):
        sql(
            "INSERT INTO domain_records (sequence_id, seq_start, seq_end, family, bit_score, evalue, support, cigar, "
            "resolved_start, resolved_end) VALUES ($1, $2, $3, $4, 1, 1, 1, '1M', $2, $3)",
            *(sequence_id, start, end, owner),
        )
    spread = browsing.spread(Database(path), "ours")
    assert (list(spread["free_before"].counts), list(spread["free_after"].counts)) == ([7], [30])


def test_the_boundary_curve_peaks_where_ends_agree():
    protein = {"length": 200, "domains": [span(1, 100), span(101, 200)], "alternatives": [span(50, 100)]}
    curve = browsing.boundary_curve(protein)
    assert curve.index(max(curve)) == 99
    assert curve[49] == pytest.approx(1 / 6)
    assert curve[149] == 0


def test_warnings():
    sound = {"flags": [], "n_sequences": 50, "confidence": 0.9}
    even, uneven = browsing.Distribution({100: 19, 20: 1}), browsing.Distribution({100: 10, 20: 10})
    assert browsing.warnings(sound, even) == []
    assert browsing.warnings({"flags": ["low_complexity"], "n_sequences": 2, "confidence": 0.2}, uneven) == [
        "low complexity",
        "few sequences",
        "low confidence",
        "uneven lengths",
    ]


def test_domains_are_drawn_to_scale_and_are_links():
    spans = [span(31, 80), span(101, 102, "EV000007")]
    track = Track(Window(1, 10, 20)).backbone(500).domains(spans, Looks()).overflow(500)
    assert track.text().plain == "───▏EV42──▏────────▸"
    assert links_in(track.text()) == [Link("family", "EV000042"), Link("family", "EV000007")]


def test_overlapping_domains_get_lanes_of_their_own():
    assert lanes([span(50, 90), span(1, 50), span(51, 60)]) == [[span(1, 50), span(51, 60)], [span(50, 90)]]


def test_insertions_are_marked_on_the_column_before():
    assert _before_insertions("ACgh-DkE") == {1, 3}
