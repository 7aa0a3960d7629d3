"""Our kernels and models, with HMMER's own pipeline as the judge."""

import io
import random

import numpy as np
import polars as pl
import pytest
from pyhmmer import easel, plan7

import everestdb
from everestdb.engine import hmmer, hmmsearch
from everestdb.engine.gathering import gathering_model
from everestdb.exports.hmm import text
from everestdb.kernels.alphabet import LETTERS, encode

AMINO = easel.Alphabet.amino()


@pytest.fixture(scope="module")
def demo(demo_db):
    return everestdb.open(demo_db)


@pytest.fixture(scope="module")
def models(demo, tmp_path_factory):
    path = tmp_path_factory.mktemp("models") / "demo.hmm"
    demo.export("hmm", path)
    with plan7.HMMFile(path) as file:
        return list(file)


def gathered(hmm, sequences):
    """Target, start, stop, domain score and sequence score, as `hmmsearch --cut_ga` reports them."""
    targets = [easel.TextSequence(name=str(k), sequence=one).digitize(AMINO) for k, one in enumerate(sequences)]
    hits = plan7.Pipeline(AMINO, bit_cutoffs="gathering").search_hmm(hmm, easel.DigitalSequenceBlock(AMINO, targets))
    return [
        (int(hit.name), domain.env_from - 1, domain.env_to, domain.score, hit.score)
        for hit in hits.included
        for domain in hit.domains.included
    ]


def share_found(members, found):
    def meets(member, domain):
        shared = min(member[2], domain[2]) - max(member[1], domain[1])
        return member[0] == domain[0] and 2 * shared >= min(member[2] - member[1], domain[2] - domain[1])

    return np.mean([any(meets(member, domain) for domain in found) for member in members])


def test_every_exported_model_finds_its_members(demo, models):
    domains = demo.sql("FROM domains JOIN proteins USING (protein)").partition_by("family", as_dict=True)
    assert [model.name for model in models] == sorted(family for (family,) in domains)
    for model in models:
        own = domains[model.name,].with_columns(target=pl.col("sequence_id").rank("dense") - 1)
        sequences = own.unique("target").sort("target")["sequence"]
        members = own.select("target", pl.col("seq_start") - 1, "seq_end").rows()
        assert share_found(members, gathered(model, sequences)) >= 0.9, model.name


@pytest.mark.parametrize(("letters", "length", "kept"), [("QQQPHS", 60, 0.5), ("LLIVFA", 150, 0.2), (LETTERS, 14, 0.6)])
def test_a_model_yields_to_members_that_hmmer_would_lose(letters, length, kept):
    rng = random.Random(0)
    ancestor = rng.choices(letters, k=length)
    sequences = [
        "".join(
            rng.choices(letters, k=200)
            + [letter if rng.random() < kept else rng.choice(letters) for letter in ancestor]
            + rng.choices(LETTERS, k=100)
        )
        for _ in range(12)
    ]
    domain = {"start": 200, "stop": 200 + length, "bits": 0.0, "cigar": f"{length}M"}
    model = gathering_model(pl.DataFrame({"residues": sequences, "n_proteins": 1, "domains": [[domain]] * 12}))
    [written] = plan7.HMMFile(io.BytesIO(text(model).encode()))
    assert share_found([(k, 200, 200 + length) for k in range(12)], gathered(written, sequences)) >= 0.9


def test_the_kernels_report_what_hmmer_does(demo, models):
    sequences = demo.sql("SELECT DISTINCT sequence FROM proteins ORDER BY 1")["sequence"].gather_every(3)
    packed, theirs, ours = encode(sequences), [], []
    for number, model in enumerate(models[:25]):
        theirs += [((number, target), *rest) for target, *rest in gathered(model, sequences)]
        found = hmmsearch.reported(
            hmmsearch.Model.of(model), packed, np.arange(len(sequences)), *model.cutoffs.gathering
        )
        ours += [((number, target), *rest) for target, *rest in found.tolist()]
    assert min(share_found(theirs, ours), share_found(ours, theirs)) >= 0.98
    bits = {domain[:3]: domain[3] for domain in theirs}
    exact = [(bits.get(domain[:3]), domain[3]) for domain in ours if not domain[5]]
    assert len(exact) > 100
    assert np.mean([their == pytest.approx(our, abs=0.05) for their, our in exact]) >= 0.99


@pytest.mark.parametrize("length", [1, 15, 16, 17, 33, 300])
def test_gaps_score_as_in_hmmer_across_the_lanes(length):
    residues, third = "".join(random.Random(length).choices(LETTERS, k=length)), length // 3
    gapped = residues[:third].ljust(length - third, "-") + residues[length - third :]
    model = hmmer.build_hmm([residues, gapped] * 50, weight=100)
    model.cutoffs.gathering = (-20, -20)
    sequences = [residues, "M", gapped.replace("-", ""), f"{residues[:third]}XKX{residues[third:]}"]
    ours = hmmsearch.reported(hmmsearch.Model.of(model), encode(pl.Series(sequences)), np.arange(4), -20, -20)
    for our, their in zip(ours, sorted(gathered(model, sequences)), strict=True):
        is_sampled = our[5]
        assert our[:5] == pytest.approx(their, abs=1 if is_sampled else 0.05)
