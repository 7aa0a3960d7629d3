import numpy as np
import polars as pl
import pytest

import everestdb
from everestdb.kernels import nature
from everestdb.kernels.alphabet import LETTERS, UNKNOWN, encode
from everestdb.kernels.nature_weights import DISORDER, DISORDER_OFFSET
from everestdb.staging.flags import family_flags
from everestdb.staging.regions import regions_of

P53 = (
    "MEEPQSDPSVEPPLSQETFSDLWKLLPENNVLSPLPSQAMDDLMLSPDDIEQWFTEDPGPDEAPRMPEAAPPVAPAPAAPTPAAPAPAPSWPLSSSVPSQKTYQGSYGFR"
    "LGFLHSGTAKSVTCTYSPALNKMFCQLAKTCPVQLWVDSTPPPGTRVRAMAIYKQSQHMTEVVRRCPHHERCSDSDGLAPPQHLIRVEGNLRVEYLDDRNTFRHSVVVPY"
    "EPPEVGSDCTTIHYNYMCNSSCMGGMNRRPILTIITLEDSSGNLLGRNSFEVRVCACPGRDRRTEEENLRKKGEPHHELPPGSTKRALPNNTSSSPQPKKKPLDGEYFTL"
    "QIRGRERFEMFRELNEALELKDAQAGKEPGGSRAHSSHLKSKKGQSTSRHKKLMFKTEGPDSD"
)
GLYCOPHORIN = (
    "MYGKIIFVLLLSEIVSISASSTTGVAMHTSTSSSVTKSYISSQTNDTHKRDTYAATPRAHEVSEISVRTVYPPEEETGERVQLAHHFSEPEITLIIFGVMAGVIGTILLI"
    "SYGIRRLIKKSPSDVKPLPSPDTDVPLSSVEIENPETSDQ"
)
UBIQUITIN = "MQIFVKTLTGKTITLEVEPSDTIENVKAKIQDKEGIPPDQQRLIFAGKQLEDGRTLSDYNIQKESTLHLVLRLRGG"
GCN4_ZIPPER = "RMKQLEDKVEELLSKNYHLENEVARLKKLVGER"


def drawn(residues, *domains):
    rows = pl.DataFrame(
        [(0, *span) for span in domains], dict.fromkeys(["sequence_id", "start", "stop"], int), orient="row"
    )
    return regions_of(encode(pl.Series([residues])), rows)["kind", "start", "stop"].rows()


def kinds_at(regions, *places):
    return [next((kind for kind, start, stop in regions if start <= place < stop), None) for place in places]


def test_the_tails_of_p53_are_disordered_and_its_core_is_not():
    assert kinds_at(drawn(P53), 5, 50, 75, 130, 200, 250, 305, 385) == ["disorder"] * 3 + [None] * 3 + ["disorder"] * 2
    assert drawn(P53, (94, 289), (318, 358)) == [("disorder", 0, 94), ("linker", 289, 318), ("disorder", 358, 393)]


def test_a_signal_peptide_and_a_membrane_helix_are_told_apart():
    regions = drawn(GLYCOPHORIN)
    assert regions[0] == ("signal_peptide", 0, pytest.approx(19, abs=3))
    assert kinds_at(regions, 92, 103, 113) == ["membrane"] * 3
    assert "signal_peptide" not in kinds_at(drawn(GLYCOPHORIN, (5, 80)), 0)


def test_a_folded_protein_has_no_region_but_what_is_joined_to_it():
    assert drawn(UBIQUITIN) == drawn("M") == drawn("X" * 10) == []
    assert kinds_at(drawn(UBIQUITIN + GCN4_ZIPPER, (0, 76)), 90) == ["coiled_coil"]
    assert drawn(UBIQUITIN + "Q" * 50 + UBIQUITIN, (0, 76), (126, 202)) == [("low_complexity", 76, 126)]


def test_disorder_is_its_formula_and_does_not_see_the_next_sequence():
    rng = np.random.default_rng(0)
    sequences = encode(pl.Series(["".join(rng.choice([*LETTERS, "X"], n)) for n in (3, 40, 200)]))
    together = nature.disorder(sequences.residues)
    for k, start in enumerate(sequences.starts):
        codes = sequences.codes(k)
        for i in range(len(codes)):
            windows = (codes[max(0, i - reach) : i + reach + 1] for reach in nature.DISORDER_REACHES)
            means = (np.take(row, w[w < UNKNOWN]).mean() for row, w in zip(DISORDER, windows, strict=True))
            expected = 1 / (1 + np.exp(-(DISORDER_OFFSET + sum(means)) / 100))
            assert together[start + i] == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(
    ("residues", "flags"),
    [
        (GCN4_ZIPPER, ["coiled_coil"]),
        (GLYCOPHORIN[88:120], ["membrane"]),
        ("GPPGPPGPPGAPGPQGFQGPPGEPGEPGASGPMGPRGPPGPPG", ["low_complexity", "disordered"]),  # Collagen.
        (P53[355:], ["disordered"]),
        (P53[94:289], []),
        (UBIQUITIN, []),
    ],
)
def test_flags(residues, flags):
    members = pl.DataFrame({"family": "F", "sequence_id": [0, 1], "start": 0, "stop": len(residues)})
    assert family_flags(members, encode(pl.Series([residues] * 2))).to_list() == [flags]


def test_a_build_marks_every_kind(demo_db):
    kinds = everestdb.open(demo_db).sql("SELECT DISTINCT kind FROM regions ORDER BY kind")["kind"].to_list()
    assert kinds == ["coiled_coil", "disorder", "linker", "low_complexity", "membrane", "signal_peptide"]
