"""How right the diagrams and the families are, by the rules of `everestdb evaluate`.

    python benchmarks/quality.py DATA WORK [PART...] [--sets NAME...]

DATA holds the labelled sets. Their databases stay in WORK, and after a change to everestdb only the stages that it
touches run again.
"""

import argparse
import random
import shlex
import time
from dataclasses import dataclass

import peers
import polars as pl
from builds import Bench, figures, judged, stage_seconds
from measuring import parse_parts, show
from sklearn.metrics import roc_auc_score
from training_sets import write_fasta

import everestdb
from everestdb.known.evaluation import MIN_MEMBERS, evaluate

TEST_SETS = ("pfam_xref_bacteria", "ips_arabidopsis_chr1", "pfam34_pombe", "demo")
ABLATIONS = (
    *(
        "--set pick.regret_weight=0",
        "--set pick.min_family_score=0",
        "--set model_sets.max_scouts=0",
        "--set model_sets.min_tandem_share=1",
    ),
    *("--set pick.unfolded_factor=1", "--rounds 3", "--rounds 1", "--set cut.min_peak=1"),
)
BARS = (0.3, 0.5, 0.7)
N_BANDS = 5
REPRESENTATIVES = "SELECT protein FROM proteins WHERE sequence_id IN (SELECT representative_id FROM representatives)"
FIRST_COME = """
    WITH members AS (FROM pick_members SEMI JOIN (FROM picks WHERE NOT is_alternative) USING (pick_id))
    SELECT protein, m.seq_start, m.seq_end, m.pick_id::VARCHAR AS family
    FROM members AS m JOIN proteins USING (sequence_id)
    WHERE NOT EXISTS (
        FROM members AS o WHERE o.sequence_id = m.sequence_id AND o.pick_id < m.pick_id
        AND 2 * (least(o.seq_end, m.seq_end) - greatest(o.seq_start, m.seq_start))
            > least(o.seq_end - o.seq_start, m.seq_end - m.seq_start)
    )"""


@dataclass(frozen=True)
class Trial(Bench):
    sets: list[str]
    changes: list[str]


def scores(trial: Trial) -> None:
    """Diagrams, families and CPU time of default builds."""
    rows = []
    for name in trial.sets:
        database = trial.built(name)
        rows.append({"Set": name, **figures(judged(database, trial.known(name))), "CPU s": stage_seconds(database)})
    show("Default builds", pl.DataFrame(rows), 1)


def held_out(trial: Trial) -> None:
    """The clans that no training saw, beside the others."""
    tables = []
    for name in trial.sets:
        known = trial.known(name)
        evaluation, sides = judged(trial.built(name), known), known.select("family", "is_held_out").unique("family")
        fates = (
            evaluation.diagrams.known.filter("counted")
            .join(sides, "family")
            .group_by("is_held_out")
            .agg(
                pl.len().alias("Domains"),
                *(_percent(pl.col("fate") == fate, fate.title()) for fate in ("placed", "glued", "broken", "missed")),
            )
        )
        covered = (
            evaluation.reference_families.filter(pl.col("n_domains") >= MIN_MEMBERS)
            .join(sides, left_on="reference_family", right_on="family")
            .group_by("is_held_out")
            .agg(
                pl.len().alias("Families"),
                *(_percent(pl.col(f"{rule}_good"), f"{rule.title()} coverage") for rule in ("paper", "strict")),
            )
        )
        side = pl.when("is_held_out").then(pl.lit("held out")).otherwise(pl.lit("others")).alias("Clans")
        both = fates.join(covered, "is_held_out").sort("is_held_out")
        tables.append(both.select(pl.lit(name).alias("Set"), side, pl.exclude("is_held_out")))
    show("Clans kept out of training", pl.concat(tables), 1)


def calibration(trial: Trial) -> None:
    """Confidence beside the share that is right, for resolved domains and for families."""
    domains, placing, good = [], [], []
    for name in trial.sets:
        database = trial.built(name)
        evaluation, confidences = judged(database, trial.known(name)), database.families()["family", "confidence"]
        boxes = evaluation.diagrams.boxes.drop_nulls("verdict").with_columns(right=pl.col("verdict") == "useful")
        drawn = database.sql("SELECT protein, seq_start, confidence FROM resolved_domains")
        domains.append(_calibrated(name, boxes.join(drawn, ["protein", "seq_start"])))
        by_family = boxes.group_by("family").agg(pl.col("right").mean())
        placing.append(_calibrated(name, by_family.join(confidences, "family")))
        verdicts = evaluation.families.select("family", right="strict_good").drop_nulls()
        good.append(_calibrated(name, verdicts.join(confidences, "family")))
    show("Resolved domains that place a known one, by confidence (and how many)", pl.DataFrame(domains))
    show("Share of a family's boxes that place a known domain, by its confidence", pl.DataFrame(placing))
    show("Families that are good by the strict rule, by confidence", pl.DataFrame(good))


def confident(trial: Trial) -> None:
    """The scores without the less confident families."""
    rows = []
    for name in trial.sets:
        database, known = trial.built(name), trial.known(name)
        for bar in BARS:
            domains, resolved = (
                database.sql(f"FROM {view} WHERE family IN (SELECT family FROM families WHERE confidence >= ?)", [bar])
                for view in ("domains", "resolved_domains")
            )
            rows.append({"Set": name, "Confidence": f"{bar} or more", **figures(evaluate(domains, known, resolved))})
    show("Only the more confident families", pl.DataFrame(rows), 1)


def controls(trial: Trial) -> None:
    """The first set's proteins, each shuffled: alone, and mixed in with the real ones."""
    name, rng = trial.sets[0], random.Random(0)
    residues = ["".join(rng.sample(text, len(text))) for text in trial.proteins(name)["residues"]]
    proteins = pl.DataFrame({"residues": residues}).with_columns(protein=pl.format("shuffled_{}", pl.row_index()))
    shuffled = write_fasta(proteins, trial.work / "shuffled.fasta")
    alone, mixed = trial.build("shuffled", [shuffled]), trial.build("mixed", [shuffled, trial.fasta(name)])
    with_domain = mixed.sql("SELECT count(DISTINCT protein) FROM domains WHERE source = 'shuffled'").item()
    row = {"Proteins": len(proteins), "Families, alone": len(alone.families()), "With a domain, mixed in": with_domain}
    show(f"Shuffled proteins of {name}", pl.DataFrame([row]))


def flags(trial: Trial) -> None:
    """Whether biased stretches join unrelated families."""
    for name in trial.sets:
        database = trial.built(name)
        by_clan = judged(database, trial.known(name).with_columns(family="clan")).families
        met = by_clan.filter(pl.col("n_domains") >= MIN_MEMBERS).drop_nulls("paper_selectivity")
        flagged = met.join(database.families()["family", "flags"], "family").explode("flags", empty_as_null=True)
        purity = flagged.group_by(Flag="flags").agg(
            pl.len().alias("Families"), _percent(pl.col("paper_selectivity") >= 0.75, "Of one clan, %")
        )
        show(f"Families by flag, {name}", purity.sort("Flag"), 1)


def ablations(trial: Trial) -> None:
    """Builds with other options, each from the default build's unchanged stages."""
    rows = []
    for name in trial.sets:
        default, known = trial.built(name), trial.known(name)
        for change in ["", *trial.changes]:
            options = (*shlex.split(change), "--from", default.path)
            database = trial.build("ablation", [trial.fasta(name)], *options) if change else default
            measured = {**figures(judged(database, known)), "CPU s": stage_seconds(database)}
            rows.append({"Set": name, "Options": change, **measured})
    show("Other options", pl.DataFrame(rows), 1)


def preview(trial: Trial) -> None:
    """A quick look at a change to `pick`: the diagrams of the picks' own members, with no new models and no vote.

    It starts from the set's database in WORK, whatever code made that, and runs again the stages that differ.
    """
    rows = []
    for name in trial.sets:
        started, earlier = time.process_time(), trial.work / f"{name}.duckdb"
        options = {"reuse": earlier if earlier.exists() else None, "until": "pick", "force": True}
        database = everestdb.build(trial.fasta(name), trial.work / "preview.duckdb", **options)
        drawn, known = database.sql(FIRST_COME), trial.known(name).join(database.sql(REPRESENTATIVES), "protein")
        rows.append({"Set": name, **figures(evaluate(drawn, known)), "CPU s": time.process_time() - started})
    show("Picks, on the representatives", pl.DataFrame(rows), 1)


def losses(trial: Trial) -> None:
    """Where known domains are lost, and how the largest families are drawn."""
    from diagnosis import ceilings, largest  # It follows the working tables, which the other parts do not need.

    for name in trial.sets:
        database, known = trial.built(name), trial.known(name)
        show(f"What a perfect selector could place, {name}", ceilings(database, known), 1)
        show(f"The largest families, {name}", largest(database.sql("FROM resolved_domains"), known))


def scop(trial: Trial) -> None:
    """The families of Swiss-Prot, scanned against SCOPe's chains."""
    database, chains = trial.built("swissprot2014_114k"), trial.fasta("scope207_40")
    known = trial.known("scope207_40").filter(~pl.col("family").str.ends_with(".0"))  # Bins of automated matches.
    evaluation = evaluate(database.scan(chains), known, database.scan(chains, resolved=True))
    show("SCOPe families", pl.DataFrame([figures(evaluation)]), 1)


def peer(trial: Trial) -> None:
    """MMseqs2, hmmbuild and hmmsearch by the same rules. All their hits count as drawn."""
    rows = []
    for name in trial.sets:
        hits, seconds = peers.families(trial.proteins(name), trial.work)
        evaluation = evaluate(hits, trial.known(name))
        measured = {"Redundant": evaluation.figures["redundant"], "CPU s": sum(seconds.values())}
        rows.append({"Set": name, **figures(evaluation), **measured})
    show("MMseqs2, hmmbuild and hmmsearch", pl.DataFrame(rows), 1)


def _percent(flag: pl.Expr, title: str) -> pl.Expr:
    return (100 * flag.mean()).alias(title)


def _calibrated(name: str, cases: pl.DataFrame) -> dict[str, object]:
    """Error is the mean distance between a band's confidence and its share. For AUC, most of a case must be right."""
    bands = cases.group_by(band=(N_BANDS * pl.col("confidence")).cast(int).clip(0, N_BANDS - 1)).agg(
        pl.len(), pl.col("confidence", "right").mean()
    )
    cells = {band: f"{right:.2f} ({count:,})" for band, count, _, right in bands.iter_rows()}
    return {
        "Set": name,
        **{f"{band / N_BANDS:g} to {(band + 1) / N_BANDS:g}": cells.get(band, "") for band in range(N_BANDS)},
        "Error": bands.select(((pl.col("confidence") - pl.col("right")).abs() * pl.col("len")).sum()).item()
        / len(cases),
        "AUC": roc_auc_score(cases["right"].cast(float) > 0.5, cases["confidence"]),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sets", nargs="+", metavar="NAME", default=TEST_SETS, help="Default: the test sets.")
    parser.add_argument(
        "--change",
        action="append",
        metavar="OPTIONS",
        help="For ablations, as in --change='--set cut.min_length=25'. May be repeated.",
    )
    parts = (scores, held_out, calibration, confident, controls, flags, ablations, preview, losses, scop, peer)
    given, chosen = parse_parts(parser, parts)
    for part in chosen:
        part(Trial(given.data, given.work, given.sets, given.change or ABLATIONS))
