import csv
import gzip
import io
import re
from urllib.parse import unquote
from xml.etree import ElementTree

import polars as pl
import pytest
from Bio import AlignIO, SeqIO

import everestdb
from everestdb.database.queries import Database
from everestdb.exports import FORMATS
from everestdb.exports.bed import write_bed
from everestdb.exports.drawing.looks import Looks
from everestdb.exports.gff3 import write_gff3

SVG = "{http://www.w3.org/2000/svg}"


@pytest.fixture(params=["demo", "awkward"])
def database(request):
    return request.getfixturevalue(request.param)


def spans(database, view="domains"):
    return sorted(database.sql(f"SELECT protein, seq_start, seq_end, family FROM {view}").rows())


def fields(path):
    return [line.split("\t") for line in path.read_text(encoding="utf-8").splitlines() if not line.startswith("#")]


def test_the_awkward_names_all_have_domains(awkward, awkward_names):
    assert awkward_names <= {span[0] for span in spans(awkward)}


def test_hmmpress_takes_every_model(program, exported, database):
    printed = program("hmmpress", exported(database, "hmm"))
    assert f"Pressed and indexed {database.info()['n_families']} HMMs" in printed


def test_hmmsearch_finds_the_members_again(program, exported, demo, demo_fasta, tmp_path):
    families = demo.families()["family"].gather_every(12).to_list()
    proteins, table = tmp_path / "demo.fasta", tmp_path / "hits.txt"
    proteins.write_bytes(gzip.decompress(demo_fasta.read_bytes()))
    models = exported(demo, "hmm", families=families)
    program("hmmsearch", "--cut_ga", "--cpu", 1, "--noali", "--domtblout", table, models, proteins)
    hits = [line.split() for line in table.read_text().splitlines() if not line.startswith("#")]
    found = {(hit[0], hit[3], at) for hit in hits for at in range(int(hit[19]), int(hit[20]) + 1)}
    for family in families:
        members = demo.members(family).select("protein", "seq_start", "seq_end").rows()
        again = [any((protein, family, at) in found for at in range(start, end + 1)) for protein, start, end in members]
        assert sum(again) >= 0.9 * len(again), family


def test_scan_finds_what_hmmsearch_gathers_on_other_proteins(program, exported, small_db, demo_fasta, tmp_path):
    database, proteins, table = everestdb.open(small_db), tmp_path / "demo.fasta", tmp_path / "hits.txt"
    proteins.write_bytes(gzip.decompress(demo_fasta.read_bytes()))
    program("hmmsearch", "--cut_ga", "--cpu", 1, "--noali", "--domtblout", table, exported(database, "hmm"), proteins)
    hits = [line.split() for line in table.read_text().splitlines() if not line.startswith("#")]
    offered = database.scan(proteins, compete=False)["protein", "family", "seq_start", "seq_end"].rows()
    found = {(protein, family, at) for protein, family, start, end in offered for at in range(start, end + 1)}
    again = [any((hit[0], hit[3], at) in found for at in range(int(hit[17]), int(hit[18]) + 1)) for hit in hits]
    assert sum(again) >= 0.98 * len(again) > database.info()["n_domains"]


def test_a_repeat_asks_more_of_a_sequence_than_of_a_unit(exported, demo):
    family = demo.sql("SELECT arg_max(family, n_domains / n_proteins) FROM families WHERE n_proteins > 5").item()
    text = exported(demo, "hmm", families=[family]).read_text()
    for_sequence, for_domain = map(float, re.search(r"^GA +([\d.]+) +([\d.]+)", text, re.M).groups())
    assert for_sequence > for_domain


def test_hmmbuild_takes_the_alignments(program, exported, database, tmp_path):
    families = database.families().head(6).sort("family")["family"].to_list()
    alignments = exported(database, "stockholm", families=families)
    program("hmmbuild", "--cpu", 1, "--hand", tmp_path / "built.hmm", alignments)
    built = re.findall(r"^NAME +(\S+)\n.*?^LENG +(\d+)", (tmp_path / "built.hmm").read_text(), re.M | re.S)
    assert built == [(family, str(len(database.family(family)["consensus"]))) for family in families]


def test_fasta_and_stockholm_hold_the_residues_that_their_names_claim(exported, database):
    sequences = dict(database.sql("SELECT protein, sequence FROM proteins").rows())
    expected = sorted(
        (f"{name}/{start}-{end}", sequences[name][start - 1 : end]) for name, start, end, _ in spans(database)
    )
    with exported(database, "fasta").open(encoding="utf-8") as file:
        assert sorted((record.id, str(record.seq)) for record in SeqIO.parse(file, "fasta")) == expected
    with exported(database, "stockholm").open(encoding="utf-8") as file:
        rows = [row for alignment in AlignIO.parse(file, "stockholm") for row in alignment]
    assert sorted((row.id.replace("%23", "#"), str(row.seq).replace("-", "").upper()) for row in rows) == expected


def test_gff3_is_valid(program, exported, database):
    assert "input is valid GFF3" in program("gt", "gff3validator", "-typecheck", "so", exported(database, "gff3"))


def test_gff3_keeps_names_and_positions(exported, awkward, awkward_text):
    rows = [(row, dict(pair.split("=") for pair in row[8].split(";"))) for row in fields(exported(awkward, "gff3"))]
    assert sorted((unquote(row[0]), int(row[3]), int(row[4]), tags["family"]) for row, tags in rows) == spans(awkward)
    assert {unquote(tags["Name"]) for _, tags in rows if tags["Name"] != tags["family"]} == {awkward_text}


def test_bed_counts_from_zero(exported, database):
    rows = fields(exported(database, "bed", resolved=True))
    read = sorted((row[0].replace("%23", "#"), int(row[1]) + 1, int(row[2]), row[3]) for row in rows)
    assert read == spans(database, "resolved_domains")


def test_the_writers_take_a_plain_frame():
    domains = pl.DataFrame({"protein": ["a;b"], "seq_start": [3], "seq_end": [9], "family": ["F1"]})
    gff3, bed = io.StringIO(), io.StringIO()
    write_gff3(domains, gff3)
    write_bed(domains, bed)
    assert gff3.getvalue().endswith(
        "a%3Bb\teverestdb\tpolypeptide_domain\t3\t9\t.\t.\t.\tID=domain1;Name=F1;family=F1\n"
    )
    assert bed.getvalue().startswith("a;b\t2\t9\tF1\t0\t.")


def test_tsv_guards_formulas_and_parquet_is_exact(exported, awkward, awkward_names, awkward_text):
    exact = pl.read_parquet(exported(awkward, "parquet"))
    assert exact.select("protein", "seq_start", "seq_end", "family").rows() == spans(awkward)
    assert awkward_text.replace("\x1b", "\ufffd") in exact["note"]
    with exported(awkward, "tsv").open(newline="", encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    assert len(rows) == exact.height
    assert awkward_names - {row["protein"] for row in rows} == {"=SUM(A1)"}
    assert not any(cell.startswith("=") for row in rows for cell in row.values())


@pytest.mark.parametrize("presence", [False, True])
def test_the_matrix_counts_each_source(exported, awkward, presence):
    header, *rows = fields(exported(awkward, "matrix", presence=presence))
    cells = {(row[0], source): int(cell) for row in rows for source, cell in zip(header[1:], row[1:], strict=True)}
    counts = awkward.sql(
        "SELECT family, source, sum(n) FROM ("
        "    SELECT family, source, count(*) AS n FROM domains JOIN genes USING (protein, source)"
        "    GROUP BY family, source, gene, protein"
        "    QUALIFY row_number() OVER (PARTITION BY family, source, gene ORDER BY n DESC) = 1"
        ") GROUP BY ALL"
    ).rows()
    assert header == ["family", "gut", "soil one"]
    assert {key: n for key, n in cells.items() if n} == {(family, at): 1 if presence else n for family, at, n in counts}


def test_itol_has_a_line_for_each_protein(exported, database):
    lines = fields(exported(database, "itol"))
    leaves = lines[lines.index(["DATA"]) + 1 :]
    shapes = [(leaf[0].replace("%23", "#"), *shape.split("|")) for leaf in leaves for shape in leaf[2:]]
    looks = Looks(Database(database.path))
    assert lines[:2] == [["DATASET_DOMAINS"], ["SEPARATOR TAB"]]
    assert len(leaves) == database.info()["n_proteins"]
    assert sorted((name, int(start), int(end), colour) for name, _, start, end, colour, _ in shapes) == [
        (*span[:3], looks[span[3]].colour) for span in spans(database, "resolved_domains")
    ]


def test_the_svg_shows_names_as_text(exported, awkward, awkward_names):
    picture = ElementTree.parse(exported(awkward, "svg"))
    assert awkward_names <= {text.text for text in picture.iter(f"{SVG}text")}
    shapes = {"svg", "g", "rect", "polygon", "path", "text", "tspan", "title"}
    assert {node.tag.removeprefix(SVG) for node in picture.iter()} <= shapes
    n_regions = awkward.sql("SELECT count(*) FROM regions").item()
    assert len(list(picture.iter(f"{SVG}title"))) == len(spans(awkward, "resolved_domains")) + n_regions


def test_the_svg_renders(program, exported, database, tmp_path):
    program("rsvg-convert", exported(database, "svg"), "-o", tmp_path / "picture.png")
    assert (tmp_path / "picture.png").stat().st_size > 20_000


def test_a_browser_shows_the_report_with_names_as_text(in_browser, exported, awkward):
    page = in_browser(exported(awkward, "report").as_uri())
    assert '&lt;b onload="x"&gt;[acyl] &amp;' in page
    assert not re.search(r"<(script|b|link|img)\b", page)
    assert page.count('class="family"') == min(25, awkward.info()["n_families"])
    assert str(awkward.path.parent) not in page


def test_the_report_lists_top_and_novel_families(exported, demo):
    top, novel = exported(demo, "report").read_text(encoding="utf-8").split("<h2>Novel families")
    assert demo.families()["family"][0] in top
    assert demo.novel_families()["family"][0] in novel


def test_choosing_families(output_of, error_of, demo):
    def names(*options):
        return re.findall(r"^NAME +(\S+)", output_of("export", demo.path, "hmm", *options), re.M)

    first, second = sorted(demo.families()["family"][:2])
    assert names("--family", first, second) == names("--family", second, "--family", first) == [first, second]
    assert names("--novel") == sorted(demo.novel_families()["family"])
    assert "no family" in error_of("export", demo.path, "hmm", "--family", "EV999999")
    assert "does not apply" in error_of("export", demo.path, "hmm", "--presence")


def test_an_empty_choice_is_not_everything(exported, demo):
    assert exported(demo, "fasta", families=[]).read_text() == ""


@pytest.mark.parametrize("format", FORMATS)
def test_a_database_without_families_exports(exported, empty, format):
    path = exported(empty, format)
    assert b"EV0" not in (path / "index.js" if format == "site" else path).read_bytes()


def test_a_failed_export_leaves_no_partial_file(error_of, demo, tmp_path, monkeypatch):
    def fill_the_disk(selection, handle):
        handle.write("half")
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("everestdb.exports.bed.export", fill_the_disk)
    assert "No space left" in error_of("export", demo.path, "bed", "-o", tmp_path / "out.bed")
    assert "cannot be written" in error_of("export", demo.path, "gff3", "-o", tmp_path / "absent" / "out.gff3")
    assert not list(tmp_path.iterdir())


def test_an_export_never_replaces_the_database_or_its_input(error_of, empty):
    assert "is a database" in error_of("export", empty.path, "fasta", "-o", empty.path)
    assert "is an input" in error_of("export", empty.path, "fasta", "-o", empty.path.with_suffix(".fasta"))
