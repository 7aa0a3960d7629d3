import html
import json
import re
import shutil
from urllib.parse import urldefrag

import numpy as np
import pytest
from pyhmmer.easel import Alphabet, TextSequence
from pyhmmer.plan7 import Background, Builder, HMMFile

from everestdb.exports.drawing.logo import letter_heights
from everestdb.exports.folders import LISTING

# Uses the list as a visitor would, and leaves what it saw in the page.
VISIT = """<script>addEventListener("load", () => {
  const column = (n) => [...document.querySelectorAll("#rows tr")].map((row) => row.cells[n].textContent);
  const ids = () => column(1).map((id, n) => id || column(0)[n]);
  const click = (title) => [...document.querySelectorAll("th button")].find((b) => b.textContent === title).click();
  const type = (text) => { search.value = text; search.dispatchEvent(new Event("input")); };
  const seen = { all: ids() };
  click("Length"); seen.longest = ids();
  click("Length"); seen.shortest = ids();
  type("ACYL onload"); seen.found = column(0); seen.address = location.hash;
  type("no such thing"); seen.none = count.textContent;
  document.body.textContent = JSON.stringify(seen);
})</script>"""


@pytest.fixture(scope="module")
def site(awkward, tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    awkward.export("site", folder)
    return folder


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_every_link_leads_somewhere_in_the_folder(site, awkward):
    addresses = {
        (page.parent, html.unescape(address))
        for page in site.rglob("*.html")
        for address in re.findall(r'<\w+[^<>]* (?:href|src)="([^"]*)"', page.read_text())
    }
    listed = [to for script in site.glob("*.js") for to in re.findall(r'"to":"([^"]*)"', script.read_text())]
    assert len(listed) == awkward.info()["n_families"] + awkward.info()["n_proteins"]
    for folder, address in addresses | {(site, to) for to in listed}:
        file, anchor = urldefrag(address)
        assert (folder / file).resolve().is_relative_to(site.resolve())
        assert not anchor or f'id="{anchor}"' in (folder / file).read_text()
        assert (folder / file).stat().st_size
    everything = b"".join(contents(site).values()).replace(b"http://www.w3.org/2000/svg", b"")
    assert not re.search(rb"https?://", everything)
    assert str(awkward.path.parent).encode() not in everything


def test_the_list_can_be_sorted_and_searched(in_browser, site, awkward, tmp_path):
    visited = shutil.copytree(site, tmp_path / "site") / "index.html"
    visited.write_text(visited.read_text() + VISIT)
    seen = json.loads(html.unescape(re.search("<body>(.*)</body>", in_browser(visited.as_uri()), re.S)[1]))
    lengths = dict(awkward.families()["family", "median_length"].rows())
    assert seen["all"] == list(lengths)
    assert [lengths[family] for family in seen["shortest"]] == sorted(lengths.values())
    assert [lengths[family] for family in seen["longest"]] == sorted(lengths.values(), reverse=True)
    assert [name[:15] for name in seen["found"]] == ['=<b onload="x">']
    assert (seen["address"], seen["none"]) == ("#sort=Length&q=ACYL+onload", f"0 of {len(lengths)}")


def test_a_protein_can_be_looked_up(in_browser, site):
    page = in_browser(f"{(site / 'proteins.html').as_uri()}#q=alert(1)+kinase+orf_3")
    assert re.findall(r'<a href="proteins/[^>]*>([^<]*)', page) == ["orf_3@soil%20one"]
    assert "&lt;script&gt;alert(1)&lt;/script&gt; kinase" in page


def test_a_proteins_page_has_its_regions_and_doubts(exported, marked):
    section = (exported(marked, "site") / "proteins" / "0.html").read_text().split("<section")[1]
    assert all(words in section for words in ("<h1>p0</h1>", "signal peptide", "doubtful domain", "0.12", "Whole"))


def test_a_familys_page_has_it_all_with_names_as_text(in_browser, site, awkward):
    family = awkward.families(verdict="accepted").row(0, named=True)["family"]
    page = in_browser((site / "families" / f"{family}.html").as_uri())
    assert re.findall("<h2>(.*?)</h2>", page)[:5] == ["Logo", "Architectures", "Alignment", "Spread of ends", "Sources"]
    assert '<blockquote>=&lt;b onload="x"&gt;[acyl] &amp;' in page
    assert re.findall(r"<(script|b|img)\b", re.sub('"[^"]*"', "", page)) == ["script"]
    assert page.count("Save as SVG") == 3
    assert '<span class="rG">G</span>' in page
    assert all(words in page for words in ("soil one", "accepted"))


def test_the_downloads_are_the_exports(exported, site, awkward):
    family = awkward.families()["family"][0]
    for format, ending in {"stockholm": "sto", "afa": "afa", "a3m": "a3m", "hmm": "hmm"}.items():
        offered = site / "downloads" / f"{family}.{ending}"
        assert offered.read_bytes() == exported(awkward, format, families=family).read_bytes()
    with HMMFile(offered) as file:
        assert [model.name for model in file] == [family]
    first = (site / "downloads" / f"{family}.a3m").read_text().splitlines()[1]
    assert "".join((site / "downloads" / f"{family}.fasta").read_text().splitlines()[1:]) == first


def test_a_logo_shows_the_information_of_each_column():
    alphabet = Alphabet.amino()
    background = Background(alphabet)
    model, *_ = Builder(alphabet).build(TextSequence(name="x", sequence="WAC").digitize(alphabet), background)
    frequencies, emissions = np.asarray(background.residue_frequencies), np.asarray(model.match_emissions)
    emissions[1], emissions[2] = np.eye(20)[alphabet.symbols.index("W")], frequencies
    heights = letter_heights(model)
    assert heights[0].sum() == pytest.approx(-np.log2(frequencies[alphabet.symbols.index("W")]))
    assert heights[1].sum() == pytest.approx(0)
    assert alphabet.symbols[heights[2].argmax()] == "C"


def test_a_site_replaces_its_own_files_and_no_others(error_of, site, awkward, tmp_path):
    folder = shutil.copytree(site, tmp_path / "site")
    first, second = awkward.families()["family"][:2]
    (tmp_path / "outside").write_text("mine")
    (folder / "families" / "notes.txt").write_text("mine")
    (folder / LISTING).write_text(f"{(folder / LISTING).read_text()}\n../outside\n{tmp_path}/outside")
    awkward.export("site", folder, families=first)
    assert {path.name for path in (folder / "families").iterdir()} == {f"{first}.html", "notes.txt"}
    assert (tmp_path / "outside").exists()
    (folder / "downloads" / f"{second}.hmm").write_text("mine")
    before = contents(folder)
    assert f"{second}.hmm was not written by" in error_of(
        "export", awkward.path, "site", "-o", folder, "--family", second
    )
    assert contents(folder) == before


def test_a_site_is_never_written_through_a_link(error_of, empty, tmp_path):
    empty.export("site", tmp_path / "site")
    (tmp_path / "site" / "proteins").rename(tmp_path / "elsewhere")
    (tmp_path / "site" / "proteins").symlink_to(tmp_path / "elsewhere")
    assert "proteins was not written by" in error_of("export", empty.path, "site", "-o", tmp_path / "site")


def test_a_site_needs_a_folder_of_its_own(error_of, empty, tmp_path):
    (tmp_path / "index.html").write_text("mine")
    assert "did not write" in error_of("export", empty.path, "site", "-o", tmp_path)
    assert "cannot be made a folder" in error_of("export", empty.path, "site", "-o", tmp_path / "index.html")
    assert "-o" in error_of("export", empty.path, "site")
    assert contents(tmp_path) == {"index.html": b"mine"}


def test_a_failed_export_leaves_the_old_site_or_nothing(error_of, site, empty, tmp_path, monkeypatch):
    def fill_the_disk(site):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("everestdb.exports.site.write_proteins", fill_the_disk)
    before = contents(site)
    for folder in (site, tmp_path / "new"):
        assert "No space left" in error_of("export", empty.path, "site", "-o", folder)
    assert contents(site) == before
    assert not list(tmp_path.iterdir())
