"""Families are named, coloured and told from regions in the same way wherever they are drawn."""

import math
import re
import shutil
from itertools import pairwise
from pathlib import Path
from xml.etree import ElementTree

import polars as pl
import pytest
from marked import DOWNSTREAM, IN_ISOFORMS, KNOWN, NOVEL, PIECE, UNEXAMINED

import everestdb
from everestdb.database import store
from everestdb.database.queries import Database
from everestdb.exports import FORMATS
from everestdb.exports.drawing.colours import family_colours, rgb
from everestdb.exports.drawing.looks import Look, Looks
from everestdb.exports.drawing.regions import KINDS

SVG = "{http://www.w3.org/2000/svg}"
CLEARLY_DIFFERENT = 10  # In CIELAB, where about 2 can just be seen.


def cielab(colour):
    red, green, blue = (((value / 255 + 0.055) / 1.055) ** 2.4 for value in rgb(colour))
    mixes = ((0.4339, 0.3762, 0.1899), (0.2126, 0.7152, 0.0722), (0.0177, 0.1095, 0.8728))
    x, y, z = ((r * red + g * green + b * blue) ** (1 / 3) for r, g, b in mixes)
    return 116 * y - 16, 500 * (x - y), 200 * (y - z)


def test_neighbours_never_look_alike(demo):
    looks = Looks(Database(demo.path))
    pairs = {pair for chain in demo.sql("FROM architectures")["families"] for pair in pairwise(chain)}
    distances = [math.dist(cielab(looks[a].colour), cielab(looks[b].colour)) for a, b in pairs if a != b]
    assert len(distances) > 20
    assert min(distances) > CLEARLY_DIFFERENT


@pytest.mark.parametrize("novel", [False, True])
def test_eight_families_that_all_touch_get_eight_colours(novel):
    families = [f"EV{96 * n:06}" for n in range(1, 9)]  # All would like the same one.
    colours = family_colours([(family, families, []) for family in families], families * novel).values()
    assert len(set(colours)) == 8
    assert min(math.dist(cielab(a), cielab(b)) for a in colours for b in colours if a != b) > CLEARLY_DIFFERENT


def test_a_crowd_beyond_the_palette_still_gets_colours():
    families = [f"EV{n:06}" for n in range(60)]
    assert len(set(family_colours([(family, families, []) for family in families], ()).values())) > 40


def test_a_name_shrinks_to_its_box():
    unnamed, named = (Look("EV000042", name, "", False, "") for name in ("EV000042", "激酶 domain"))
    assert [unnamed.within(room) for room in (8, 7, 3, 1)] == ["EV000042", "EV42", "42", ""]
    assert [named.within(room) for room in (11, 10, 4)] == ["激酶 domain", "激酶 doma…", ""]
    ligase = Look("PF02875", "Mur_ligase_C", "", False, "")
    assert [ligase.within(room) for room in (12, 10, 5)] == ["Mur_ligase_C", "Mur_lig…_C", "Mur_…"]


def test_the_users_name_comes_before_the_known_name_and_that_before_the_id(output_of, exported, marked, tmp_path):
    database = everestdb.open(shutil.copy(marked.path, tmp_path))

    def shown():
        files = (exported(database, format, proteins="p5") for format in ("svg", "itol", "gff3", "fasta"))
        pages = (output_of(page, database.path, key) for page, key in (("protein", "p5"), ("family", PIECE)))
        return [*(file.read_text() for file in files), *pages]

    assert all("Whole" in text and KNOWN in text for text in shown())
    output_of("curate", database.path, "note", KNOWN, "--name", "Mine")
    assert all("Mine" in text and KNOWN in text for text in shown())
    gff3, bed = (exported(database, format, proteins="p5").read_text() for format in ("gff3", "bed"))
    assert re.findall(r"Name=(\w+).*family=(\w+)", gff3) == [("Mine", KNOWN), (PIECE, PIECE)]
    assert [line.split("\t")[3] for line in bed.splitlines()] == [KNOWN, PIECE]


def test_a_family_is_known_overlapping_novel_or_not_examined(output_of, exported, marked):
    def matches(*options):
        rows = [line.split("\t") for line in output_of("families", marked.path, *options).splitlines()[1:]]
        return {row[0]: row[5] for row in rows}

    unexamined = dict.fromkeys((UNEXAMINED, DOWNSTREAM, IN_ISOFORMS), "not examined")
    assert matches("--known") == {KNOWN: "Whole (1.00)", PIECE: "overlaps Halved (1.00)"}
    assert (matches("--novel"), matches("--not-examined")) == ({NOVEL: "novel"}, unexamined)
    assert set(marked.families(examined=False)["family"]) == set(unexamined)
    assert re.search("Best match +not examined", output_of("family", marked.path, UNEXAMINED))
    assert re.search("Not examined +10 proteins and 3 families", output_of("info", marked.path))
    assert exported(marked, "report").read_text().count("<td>not examined") == 3
    assert (exported(marked, "site") / "index.js").read_text().count('"not examined",') == 3
    assert "1 were novel, and 3 could not be judged" in " ".join(exported(marked, "methods").read_text().split())


def test_novel_families_stand_out(output_of, exported, marked):
    looks = Looks(Database(marked.path))
    lightness = {family: cielab(looks[family].colour)[0] for family in marked.families()["family"]}
    assert lightness.pop(NOVEL) + 10 < min(lightness.values())
    boxes = ElementTree.parse(exported(marked, "svg", proteins="p1")).iterfind(f".//{SVG}g[{SVG}title]")
    assert [box[1].tag.removeprefix(SVG) for box in boxes] == ["rect", "polygon"]
    assert re.findall(r"\t(\w\w)\|", exported(marked, "itol", proteins="p1").read_text()) == ["RE", "HH"]
    assert "<==> novel family" in output_of("protein", marked.path, "p1")


def test_a_protein_has_its_regions_and_each_domains_confidence(output_of, marked):
    protein = marked.protein("p0")
    assert [(span["seq_start"], span["kind"]) for span in protein["regions"]] == list(
        zip(range(1, 121, 20), KINDS, strict=True)
    )
    assert [span["confidence"] for span in protein["resolved"]] == [0.875, 0.125]
    page = output_of("protein", marked.path, "p0")
    marks = "".join(f"{kind.character}+" for kind in KINDS.values())
    assert re.search(rf"^resolved +{marks}─*\[=+Whole=+\]<\.+EV0*2\?\.+>", page, re.M)
    assert all(f"{kind.character * 2} {kind.words}" in page for kind in KINDS.values())
    assert all(words in page for words in ("doubtful domain", "0.88", "0.12", "Regions"))


def test_the_picture_draws_regions_as_marks_and_doubt_as_dashes(exported, marked):
    picture = ElementTree.parse(exported(marked, "svg", proteins="p0"))
    *regions, sure, doubtful = picture.iterfind(f".//{SVG}g[{SVG}title]")
    assert [region[0].text for region in regions] == [
        f"{kind.words} {20 * n + 1}-{20 * n + 20}" for n, kind in enumerate(KINDS.values())
    ]
    assert not any(shape.tag in (f"{SVG}rect", f"{SVG}text") for region in regions for shape in region)
    assert [any(shape.get("stroke-dasharray") for shape in box) for box in (sure, doubtful)] == [False, True]
    assert doubtful[0].text.endswith("261-400, confidence 0.12")
    legend = {text.text for text in picture.iter(f"{SVG}text")}
    assert legend >= {"doubtful domain", *(kind.words for kind in KINDS.values())}


def test_gene_neighbours_are_listed_and_drawn(output_of, exported, marked):
    assert marked.gene_neighbours(UNEXAMINED)["neighbour"].to_list() == [DOWNSTREAM]
    assert re.search(f"← 1 downstream +{DOWNSTREAM} +1 +100% +2", output_of("family", marked.path, UNEXAMINED))
    picture = ElementTree.parse(exported(marked, "neighbours", families=UNEXAMINED))
    own, other = picture.iterfind(f".//{SVG}g[{SVG}polygon]")
    assert [arrow[2].text for arrow in (own, other)] == [UNEXAMINED, DOWNSTREAM]
    lefts = [float(re.findall(r"[\d.]+", arrow.get("transform"))[0]) for arrow in (own, other)]
    tips = [float(arrow[1].get("points").split()[2].split(",")[0]) for arrow in (own, other)]
    assert lefts[0] < lefts[1] and tips[0] > tips[1] == 0
    page = (exported(marked, "site") / "families" / f"{UNEXAMINED}.html").read_text()
    assert f"{DOWNSTREAM}.html" in page.partition("<h2>Gene neighbours")[2]


def test_the_matrix_counts_a_gene_once(exported, marked):
    assert exported(marked, "matrix", families=IN_ISOFORMS).read_text() == f"family\ta\tb\n{IN_ISOFORMS}\t0\t3\n"


def test_a_disordered_family_does_not_pass_for_a_domain(output_of, exported, marked):
    assert re.search(r"\[~+EV0*5~+\].*disordered family", output_of("protein", marked.path, "p11"), re.S)
    assert "disordered" not in output_of("protein", marked.path, "p10")
    assert "disordered family" in exported(marked, "svg", proteins="p11").read_text()
    assert "[disordered]" in (exported(marked, "site") / "index.js").read_text()


def test_a_fragment_is_torn_where_it_lacks_an_end(output_of, exported, marked):
    assert re.search(r"resolved +/\[=+EV0*4=+\]─+ \d", output_of("protein", marked.path, "p14"))
    assert re.findall(r"^(p\d+)/1-100 +/", output_of("family", marked.path, UNEXAMINED), re.M) == ["p14"]
    is_torn = ["missing end" in exported(marked, "svg", proteins=name).read_text() for name in ("p10", "p14")]
    assert is_torn == [False, True]


def test_a_family_is_found_by_a_place_on_a_protein(error_of, marked):
    places = {"p5/131": KNOWN, "p5/261-330": PIECE, "p5/250-300": PIECE, "p5/1-262": KNOWN, "p0/400": NOVEL}
    assert {place: marked.family(place)["family"] for place in places} == places
    assert "p5 has no domain there" in error_of("family", marked.path, "p5/331")
    assert "no protein 'p99'" in error_of("family", marked.path, "p99/1")


def test_pages_list_the_orphaned_notes_that_are_chosen(exported, marked):
    for options, is_listed in (({}, True), ({"verdict": "accepted"}, False)):
        pages = exported(marked, "report", **options), exported(marked, "site", **options) / "index.html"
        assert ["Worth a look." in page.read_text() for page in pages] == [is_listed] * 2


def test_an_orphaned_note_is_shown_but_not_exported(output_of, error_of, marked):
    page = output_of("family", marked.path, "Lost")
    assert all(words in page for words in ("orphaned", "Worth a look.", "old/11-13"))
    assert "Confidence" not in page
    assert marked.members("Lost")["protein"].to_list() == ["old"]
    assert re.search("Orphaned notes +Lost", output_of("info", marked.path))
    assert "orphaned_domains" in error_of("export", marked.path, "fasta", "--family", "Lost")


def written(path):
    files = [file for file in path.rglob("*") if file.is_file()] if path.is_dir() else [path]
    if path.name.endswith("parquet"):
        return pl.read_parquet(path).write_csv()
    return "".join(f"{file.name} {file.read_bytes().decode()}" for file in files)


def export_any(output_of, database, format, folder, *options):
    path = f"{folder}/out.{format}" + "/" * (format in ("afa", "a3m"))
    output_of("export", database, format, "-o", path, *options)
    return written(Path(path))


@pytest.mark.parametrize("format", [format for format in FORMATS if format not in ("methods", "neighbours")])
def test_every_export_chooses_by_verdict_and_confidence(output_of, awkward, format, tmp_path):
    families = awkward.families()
    threshold = families["confidence"].max() - 1e-6
    for options, kept in (
        (["--verdict", "accepted"], families.filter(verdict="accepted")),
        (["--min-confidence", threshold], families.filter(pl.col("confidence") >= threshold)),
    ):
        folder = tmp_path / options[0].strip("-")
        folder.mkdir()
        text = export_any(output_of, awkward.path, format, folder, *options)
        assert set(re.findall(r"EV\d{6}", text)) == set(kept["family"]) != set(families["family"])


def test_gene_neighbours_are_chosen_by_verdict_too(exported, marked):
    assert "EV0" not in exported(marked, "neighbours", verdict="accepted").read_text()


def test_control_characters_of_an_older_file_reach_nothing(output_of, error_of, awkward, tmp_path):
    path = shutil.copy(awkward.path, tmp_path)
    with store.writing(path) as connection:
        for table, columns in {
            "protein_records": ("description", "protein", "source"),
            "qualified_names": ("qualified", "protein", "source"),
            "family_summaries": ("label",),
        }.items():
            for column in columns:
                connection.execute(f"UPDATE {table} SET {column} = {column} || ?", ["\x1b]0;x\x07\x00\x9b|"])
    family = awkward.families()["family"][1]
    texts = [export_any(output_of, path, format, tmp_path) for format in FORMATS]
    texts += [output_of(command, path) for command in ("families", "info")]
    texts += [output_of("family", path, family, "--alignment"), output_of("sql", path, "FROM proteins")]
    texts += [error_of("families", path, "--source", "none")]
    for text in texts:
        assert not re.search(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]|\\u001b", text)
    assert texts[list(FORMATS).index("fasta")].count(">") >= awkward.info()["n_domains"]


def test_known_families_keep_their_ids_and_get_safe_files(output_of, exported, marked, tmp_path):
    ids = {KNOWN: "../zf/C2H2", NOVEL: "PF00069", PIECE: "pf00069"}
    database = everestdb.open(shutil.copy(marked.path, tmp_path))
    with store.writing(database.path) as connection:
        for table in ("domain_records", "family_records", "family_summaries"):
            connection.executemany(f"UPDATE {table} SET family = $2 WHERE family = $1", list(ids.items()))
        connection.executemany("INSERT INTO known_families (family) VALUES (?)", [[id] for id in ids.values()])
        connection.execute("UPDATE reference_domains SET reference_family = ? WHERE seq_start = 131", [ids[KNOWN]])
        connection.execute("UPDATE domain_records SET origin = if(seq_start = 131, 'known', 'inferred')")
    names = {"_._zf_C2H2", "PF00069", "pf00069_2"}
    database.export("afa", f"{tmp_path}/each/", families=ids.values())
    for folder in (tmp_path / "each", exported(database, "site", families=ids.values()) / "families"):
        assert {file.stem for file in folder.iterdir()} == names
    page = output_of("protein", database.path, "p0")
    assert re.search(r"PF00069 .*\[inferred\]", page)
    assert "Known domains" not in page and "Halved" in output_of("protein", database.path, "p5")
    assert re.findall(r"origin=(\w+)", exported(database, "gff3", proteins="p0").read_text()) == ["known", "inferred"]
    assert "3 were known and 3 discovered" in " ".join(exported(database, "methods").read_text().split())
    assert Looks(Database(database.path))["PF00069"].within(5) == "PF00…"
