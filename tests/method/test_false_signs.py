"""What looks like a family or like an absence, and is none."""

import random

import polars as pl
import pytest

import everestdb
from everestdb.inputs.proteins import read_proteins
from everestdb.kernels.tags import tagged_ends

PET28 = "MGSSHHHHHHSSGLVPRGSHMASMTGGQQMGRGS"
AT_THE_END = "GSENLYFQGWSHPQFEKGGGSGGGSGGSAWSHPQFEKLE"


@pytest.fixture(scope="module")
def built(demo_fasta, small_proteins, write_fasta, tmp_path_factory):
    """The small proteins, one's distant likeness alone in a source, and unrelated proteins with isoforms or tags."""
    chance, folder = random.Random(0), tmp_path_factory.mktemp("false_signs")
    loners = [
        "".join(chance.sample(text, 300)) for text in read_proteins(demo_fasta).proteins["residues"] if len(text) > 300
    ]
    tagged = {f"tagged{n}": PET28 + loners[n] + AT_THE_END for n in range(8)}
    spliced = {
        f"isoform{n}_{k}": text[:a] + text[b:]
        for n, text in enumerate(loners[8:12])
        for k, (a, b) in enumerate([(0, 0), (60, 120), (180, 230), (240, 300)])
    }
    files = [write_fasta(folder / "small.faa", small_proteins), write_fasta(folder / "odd.faa", tagged | spliced)]
    # Ever shorter pieces of members: one of them is bound to fall just short of its family's threshold.
    for n, text in enumerate(small_proteins["residues"][::4]):
        for length in range(8, 20):
            piece = loners[20][:40] + text[len(text) // 2 :][:length] + loners[20][40:80]
            files.append(write_fasta(folder / f"piece{n}_{length}.faa", {f"piece{n}_{length}": piece}))
    return everestdb.build(files, folder / "out.duckdb", threads=1)


def test_neither_a_tag_nor_one_genes_isoforms_make_a_family(built):
    assert built.sql("FROM domains WHERE source = 'odd'").is_empty()
    assert built.sql("SELECT count(DISTINCT gene) FROM genes WHERE source = 'odd'").item() == 12
    assert len(built.sql("FROM domains WHERE source = 'small'")) > 40


def test_tags_reach_from_the_ends_only(small_proteins):
    protein = small_proteins["residues"][0]
    constructs = [
        PET28 + protein + AT_THE_END,
        f"{protein}LEHHHHHH",
        protein + PET28 + protein,
        *small_proteins["residues"],
    ]
    ends = tagged_ends(pl.Series(constructs)).tolist()
    assert ends[:2] == [[len(PET28), len(AT_THE_END) - 2], [0, 6]]
    assert not any(map(any, ends[2:]))


def test_the_matrix_tells_a_near_miss_from_a_sure_absence(built, everestdb_cli):
    plain, marked = (everestdb_cli("export", built.path, "matrix", *flag) for flag in ([], ["--near-misses"]))
    cells = pl.read_csv(marked.stdout.encode(), separator="\t", infer_schema=False).unpivot(index="family")
    unsure = cells.filter(value="NA").select("family", "variable").rows()
    assert sorted(unsure) == sorted(built.sql("SELECT family, source FROM near_misses").rows())
    assert any(source.startswith("piece") for _, source in unsure)
    assert cells.filter(variable="odd", value="0").height >= 0.75 * len(built.families())
    assert plain.stdout == marked.stdout.replace("NA", "0")
    assert f"near misses: {len(unsure)}." in plain.stderr
