import re
import shutil

import pytest
from Bio import Phylo, SeqIO

import everestdb
from everestdb.database import store
from everestdb.database.alignment import along_first
from everestdb.exports.a3m import representative


def records(path):
    with path.open() as file:
        return [(record.description, str(record.seq)) for record in SeqIO.parse(file, "fasta")]


def itol_leaves(path):
    return [line.split("\t")[0] for line in path.read_text().partition("\nDATA\n")[2].splitlines()]


@pytest.fixture(scope="module")
def family(awkward):
    """One with a member whose name holds its source."""
    return awkward.sql("SELECT mode(family ORDER BY family) FROM domains WHERE protein LIKE '%@%'").item()


def test_the_leaves_of_iq_tree_are_the_ids_for_itol(program, exported, awkward, family):
    alignment = exported(awkward, "afa", families=family)
    program("iqtree2", "-s", alignment, "-m", "LG", "-t", "PARS", "-n", 0, "-blfix", "-nt", 1, "-seed", 1, "-quiet")
    leaves = [leaf.name for leaf in Phylo.read(f"{alignment}.treefile", "newick").get_terminals()]
    assert sorted(leaves) == sorted(itol_leaves(exported(awkward, "itol", families=family, by_domain=True)))
    assert len(leaves) == awkward.family(family)["n_domains"]


@pytest.mark.parametrize("format", ["afa", "a3m"])
def test_a_folder_gets_each_familys_residues_under_names_that_trees_keep(exported, awkward, tmp_path, format):
    awkward.export(format, f"{tmp_path}/each/")
    names = set()
    for family in awkward.families()["family"]:
        rows = records(tmp_path / "each" / f"{family}.{format}")
        residues = sorted(row.replace("-", "").upper() for _, row in rows)
        assert residues == sorted(awkward.alignment(family)["residues"])
        assert len({len(re.sub("[a-z]", "", row)) for _, row in rows}) == 1
        assert re.fullmatch("[A-Z]+" if format == "a3m" else "[A-Z-]+", rows[0][1])
        names.update(name for name, _ in rows)
    assert all(re.fullmatch(r"[\w./|-]+", name, re.ASCII) for name in names)
    assert names == set(itol_leaves(exported(awkward, "itol", by_domain=True)))


def test_names_that_differ_only_in_renamed_characters_stay_apart(exported, awkward, family, tmp_path):
    copy = everestdb.open(shutil.copy(awkward.path, tmp_path))
    with store.writing(copy.path) as connection:
        for name in ("x_y", "x:y", "x(y", "x_y_2"):
            connection.execute(
                "INSERT INTO protein_records SELECT * REPLACE (? AS protein) FROM protein_records WHERE sequence_id = "
                "(SELECT min(sequence_id) FROM domain_records WHERE family = ?) LIMIT 1",
                [name, family],
            )

    def proteins(**options):
        return {name.split("/")[0] for name, _ in records(exported(copy, "afa", families=family, **options))}

    assert {name for name in proteins() if name.startswith("x_")} == {"x_y", "x_y_2", "x_y_3", "x_y_4"}
    assert (proteins(proteins="x_y"), proteins(proteins="x:y")) == ({"x_y"}, {"x_y_4"})


def test_one_file_takes_one_family(error_of, awkward, tmp_path):
    assert "-o FOLDER/" in error_of("export", awkward.path, "a3m", "-o", tmp_path / "all.a3m")
    assert not list(tmp_path.iterdir())


def test_the_first_row_gives_the_columns():
    assert along_first(["A-CdeF", "AGC-", "wAG-kF"]) == ["ACDEF", "AgC---", "wAg-K-F"]


def test_the_representative_is_whole_and_can_be_folded():
    rows = {"ACXEFGHIKL": 50, "----FGHIKL": 45, "ACDEFaaaaaaGHIKL": 45, "ACDEYGHIKL": 40, "ACWWYGHIKL": 30}
    members = [{"aligned": row, "residues": row.upper().strip("-"), "bit_score": bits} for row, bits in rows.items()]
    assert representative(members)["aligned"] == "ACDEYGHIKL"
