"""Fit the weights for disorder and signal peptides, or check all kinds of region on sets that were not fitted to.

    python benchmarks/regions.py DATA fit     # Writes everestdb/kernels/nature_weights.py.
    python benchmarks/regions.py DATA check

No set has these labels, so Pfam's domains stand in for them. A long stretch without a domain, on a protein that has
one, is taken to be disordered. A protein is taken to have a signal peptide, or to lack one, by its first domain's
family. The lists of families are model-labelled.
"""

import argparse
from pathlib import Path

import numpy as np
import polars as pl
from measuring import show
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import expit, logsumexp, softmax
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from training_sets import labelled_domains

from everestdb.database.coordinates import for_kernels
from everestdb.inputs.proteins import read_proteins
from everestdb.kernels import nature, nature_weights
from everestdb.kernels.alphabet import END, LETTERS, UNKNOWN, Sequences, encode

FITTED = (
    *("pfam31_proteomes", "pfam34_worm", "pfam27_listeria_grayi", "pfam27_listeria_ivanovii"),
    *("ips_chlorobium_luteolum", "ips_chlorobium_chlorochromatii"),
)
CHECKED = ("pfam_xref_bacteria", "ips_arabidopsis_chr1", "pfam34_pombe")
MIN_STRETCH, MARGIN = 100, 20  # Of a stretch without a domain, and the part of it that may belong to a neighbour.
N_SAMPLED = 150_000
DOMAIN_RESIDUES_CALLED = 0.06  # Some Pfam families are disordered, so this is more than the rate of false calls.
MAX_FIRST_START = 120

EXPORTED = """V-set I-set ig Ig_2 Ig_3 Cadherin Cadherin_2 Trypsin Neur_chan_LBD IL8 Pep_M12B_propep ANF_receptor Sema
Lipocalin SRP1_TIP1 Defensin_beta_2 Sushi CUB CUB_2 LRRNT TGFb_propeptide MHC_II_beta TNFR_c6 wnt IGFBP EMP24_GP25L Fz
Ldl_recept_a Interferon CAP RnaseA Laminin_N SRCR COesterase WAP LBP_BPI_CETP Ephrin_lbd Gla ShK DUF19 TTR-52 PAN_1
PAN_3 Kunitz_BPTI Recep_L_domain DUF148 TIL Ins_beta Astacin Ground-like Propep_M14 Zona_pellucida UDPGT SBP_bac_1
SBP_bac_3 SBP_bac_5 SBP_bac_8 SBP_bac_11 Peripla_BP_2 Peripla_BP_6 ZnuA OEP Plug Lipoprotein_9 Peptidase_S11 Fimbrial
PapD_N Porin_1 LRRNT_2 peroxidase Inhibitor_I9 Inhibitor_I29 PMEI Lipase_GDSL Cu-oxidase_3 Cu_bind_like LTP_2 B_lectin
Glyco_hydro_72 Asp""".split()  # noqa: SIM905
RETAINED = """KRAB Ras RRM_1 BTB BTB_2 WD40 HLH zf-C2H2 zf-C4 SCAN Homeobox Homeodomain CH PH Histone UQ_con PDZ Zn_clus
LIM PX Kinesin ubiquitin SH3_1 SH2 Arf Actin LSM DEAD Cyclin_N Tubulin Forkhead HMG_box F-box F-box-like Aldo_ket_red
Cpn60_TCP1 Proteasome GTP_EFTU Acetyltransf_1 Aminotran_1_2 ADH_N ABC_tran HTH_1 HTH_3 MarR GntR Response_reg
Radical_SAM Myb_DNA-binding AP2 NAM""".split()  # noqa: SIM905
CROSSING = """7tm_1 7tm_4 MFS_1 Sugar_tr Aa_trans AA_permease AA_permease_2 MIP Ion_trans BPD_transp_1 ABC_membrane
7TM_GPCR_Srh 7TM_GPCR_Str PTS_EIIC MatE EamA""".split()  # noqa: SIM905
COILED = """Myosin_tail_1 Filament Tropomyosin Tropomyosin_1 bZIP_1 bZIP_2 SNARE K-box HALZ WEMBL""".split()  # noqa: SIM905


def proteins_of(data: Path, name: str) -> pl.DataFrame:
    return read_proteins(data / f"{name}.fasta.gz").proteins


def read_sets(data: Path, names: tuple[str, ...]) -> tuple[Sequences, pl.DataFrame]:
    """The distinct sequences that have a domain, and their domains."""
    joined = pl.concat(
        labelled_domains(data, name).join(proteins_of(data, name)["protein", "residues"], "protein") for name in names
    )
    domains = joined.select("seq_start", "seq_end", "name", sequence_id=pl.col("residues").rank("dense") - 1)
    return encode(joined["residues"].unique().sort()), for_kernels(domains.unique().sort(pl.all()))


def inside(sequences: Sequences, domains: pl.DataFrame) -> np.ndarray:
    covered = np.zeros(len(sequences.residues), bool)
    for start, stop in zip(*sequences.spans(domains), strict=True):
        covered[start:stop] = True
    return covered


def far_outside(sequences: Sequences, domains: pl.DataFrame) -> np.ndarray:
    is_free = ~inside(sequences, domains) & (sequences.residues < END)
    far = np.zeros_like(is_free)
    for start, stop in np.flatnonzero(np.diff(is_free)).reshape(-1, 2) + 1:
        if stop - start >= MIN_STRETCH:
            far[start + MARGIN : stop - MARGIN] = True
    return far


def compositions(residues: np.ndarray, places: np.ndarray) -> np.ndarray:
    shares = []
    for reach in nature.DISORDER_REACHES:
        windows = residues[places[:, None] + np.arange(-reach, reach + 1)]
        counts = np.column_stack([(windows == code).sum(axis=1) for code in range(UNKNOWN)])
        shares.append(counts / counts.sum(axis=1, keepdims=True).clip(1))
    return np.hstack(shares)


def fit_disorder(sequences: Sequences, domains: pl.DataFrame) -> tuple[float, np.ndarray]:
    rng, sides = np.random.default_rng(0), (inside(sequences, domains), far_outside(sequences, domains))
    places = np.concatenate([rng.choice(np.flatnonzero(side), N_SAMPLED) for side in sides])
    features, is_far = compositions(sequences.residues, places), np.repeat([False, True], N_SAMPLED)
    weights = LogisticRegression(C=0.1, max_iter=500).fit(features, is_far).coef_[0]
    return -np.quantile(features[~is_far] @ weights, 1 - DOMAIN_RESIDUES_CALLED), weights.reshape(-1, UNKNOWN)


def beginning_with(sequences: Sequences, domains: pl.DataFrame, names: list[str]) -> pl.DataFrame:
    """The first domains that are of these families, on proteins whose start is there."""
    first = domains.sort("start", "stop", "name").unique("sequence_id", keep="first").sort("sequence_id")
    first = first.filter(pl.col("name").is_in(names), pl.col("start") <= MAX_FIRST_START)
    return first.filter(sequences.residues[sequences.starts[first["sequence_id"]]] == LETTERS.index("M"))


def signal_sides(sequences: Sequences, domains: pl.DataFrame) -> dict[str, np.ndarray]:
    exported = beginning_with(sequences, domains, EXPORTED).filter(pl.col("start") >= nature.MIN_SIGNAL)
    others = {"retained": RETAINED, "crossing": CROSSING}
    firsts = {"exported": exported} | {
        side: beginning_with(sequences, domains, names) for side, names in others.items()
    }
    return {side: first["sequence_id"].to_numpy() for side, first in firsts.items()}


def fit_signal(sequences: Sequences, domains: pl.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """Logistic in the summed odds of all cuts. No cut is known, so the weights are drawn towards von Heijne's rule:
    a hydrophobic core, and small residues one and three before the cut."""
    sides = signal_sides(sequences, domains)
    ids = np.concatenate(list(sides.values()))
    is_exported = np.arange(len(ids)) < len(sides["exported"])
    offsets = np.arange(-nature.BEFORE_CUT, nature.AFTER_CUT)
    lengths = np.arange(nature.MIN_SIGNAL, nature.MAX_SIGNAL + 1)
    codes = sequences.residues[sequences.starts[ids, None, None] + lengths[:, None] + offsets].reshape(-1, len(offsets))
    cut, place = np.nonzero(codes < UNKNOWN)
    cuts = csr_array((np.ones(len(cut)), (cut, place * UNKNOWN + codes[cut, place])))

    rule = np.zeros((len(offsets), UNKNOWN))
    rule[(offsets >= -15) & (offsets <= -6)] = nature.HYDROPATHY[:UNKNOWN] / 60
    rule[offsets == -1] = [1.5 if a == "A" else 0.5 if a in "GSC" else -1 if a in "TQP" else -2.5 for a in LETTERS]
    rule[offsets == -3] = [1 if a in "AV" else 0.3 if a in "STC" else -0.5 if a in "GLI" else -2 for a in LETTERS]
    prior = np.append(rule, -np.abs(lengths - 22) / 6)
    stiffness = 8

    def loss(values: np.ndarray) -> tuple[float, np.ndarray]:
        moved, offset = values[:-1], values[-1]
        weights, by_length = np.split(prior + moved, [rule.size])
        scores = (cuts @ weights).reshape(len(ids), -1) + by_length + offset
        log_odds = logsumexp(scores, axis=1)
        slopes = (expit(log_odds) - is_exported)[:, None] * softmax(scores, axis=1)
        gradient = np.append(slopes.ravel() @ cuts, slopes.sum(axis=0)) + 2 * stiffness * moved
        misfit = np.logaddexp(0, np.where(is_exported, -log_odds, log_odds)).sum()
        return misfit + stiffness * moved @ moved, np.append(gradient, slopes.sum())

    fitted = minimize(loss, np.zeros(len(prior) + 1), jac=True, method="L-BFGS-B").x
    weights, by_length = np.split(prior + fitted[:-1], [rule.size])
    return weights.reshape(rule.shape), by_length + fitted[-1]


def fit(data: Path) -> None:
    labelled = read_sets(data, FITTED)
    (offset, disorder), (signal, by_length) = fit_disorder(*labelled), fit_signal(*labelled)
    lines = ['"""Written by benchmarks/regions.py. Hundredths of a nat, with a column for each of LETTERS."""', ""]
    lines.append(f"DISORDER_OFFSET = {round(100 * offset)}")
    for name, rows in {"DISORDER": disorder, "SIGNAL": signal, "SIGNAL_LENGTHS": by_length.reshape(2, -1)}.items():
        lines += [f"{name} = [", *(f"    {[round(100 * value) for value in row.tolist()]}," for row in rows), "]"]
    Path(nature_weights.__file__).write_text("\n".join(lines) + "\n")


def calls(sequences: Sequences) -> dict[str, np.ndarray]:
    codes = sequences.residues
    return {
        "disorder": nature.disorder(codes) > nature.DISORDERED,
        "membrane": nature.in_membrane(codes, nature.VERY_HYDROPHOBIC),
        "coiled coil": nature.in_coiled_coil(codes),
        "low complexity": nature.is_biased(codes, nature.BIASED),
    }


def check(data: Path) -> None:
    by_residue, by_protein = [], []
    for name in CHECKED:
        sequences, domains = read_sets(data, (name,))
        called, known, far = calls(sequences), inside(sequences, domains), far_outside(sequences, domains)
        places = {"in a domain": known, "far from one": far}
        for kind, names in {"transporters and receptors": CROSSING, "coiled coils": COILED}.items():
            places[kind] = inside(sequences, domains.filter(pl.col("name").is_in(names)))
        by_residue += [
            {"set": name, "residues": kind, "n": chosen.sum()} | {k: 100 * v[chosen].mean() for k, v in called.items()}
            for kind, chosen in places.items()
            if chosen.any()
        ]
        row = {
            "set": name,
            "disorder AUC, %": 100 * roc_auc_score(far[known | far], nature.disorder(sequences.residues)[known | far]),
        }
        for side, ids in signal_sides(sequences, domains).items():
            row[side] = f"{sum(nature.signal_length(sequences.codes(k)) > 0 for k in ids)} of {len(ids)}"
        by_protein.append(row)
    solved = encode(proteins_of(data, "scope207_40")["residues"])
    real = solved.residues < END
    by_residue.append(
        {"set": "scope207_40", "residues": "solved structures", "n": real.sum()}
        | {kind: 100 * called[real].mean() for kind, called in calls(solved).items()}
    )
    show("Residues called, %", pl.DataFrame(by_residue), 1)
    show("Disorder, and proteins given a signal peptide", pl.DataFrame(by_protein), 1)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("action", choices=["fit", "check"])
    arguments = parser.parse_args()
    {"fit": fit, "check": check}[arguments.action](arguments.data)
