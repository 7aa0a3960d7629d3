"""A family's page, and the files that it offers."""

import io
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from typing import IO

from pyhmmer.plan7 import HMM

from everestdb.database import facts
from everestdb.database.alignment import match_columns
from everestdb.database.browsing import Distribution, Spread
from everestdb.database.queries import Row
from everestdb.exports import a3m, afa, fasta, hmm, stockholm
from everestdb.exports.drawing import charts, spread
from everestdb.exports.drawing.diagram import commonest, diagram, family_tag
from everestdb.exports.drawing.gene_order import gene_order
from everestdb.exports.drawing.logo import logo
from everestdb.exports.drawing.markup import Element, element, moved, picture
from everestdb.exports.drawing.tables import facts_table, table
from everestdb.exports.selection import by_family
from everestdb.exports.site.frame import Site, figure
from everestdb.exports.text import PlainText, domain_name

N_ALIGNED = 60
N_ARCHITECTURES = 12
N_ROWS = 30  # Of a table.
_LOGO_CAPTION = "The model's information in each column, shared among the residues that it favours there."


def write_families(site: Site) -> None:
    # Each query answers for all families: asking for one at a time would take most of the export's time.
    links = by_family(site.database.rows("links", family=None))
    measures = by_family(site.database.rows("family_spread", family=None))
    neighbours = site.selection.gene_neighbours()
    for members, model in zip(site.selection.alignments(), hmm.models(site.selection), strict=True):
        family = site.families[members[0]["family"]]
        id, file = family["family"], site.selection.file_name(family["family"])
        own = [member for member in members if not member["outside"]]
        sections = {
            "Logo": [figure(logo(model), f"{file}_logo", _LOGO_CAPTION)],
            "Architectures": [_architectures(site, own, file)],
            "Alignment": _alignment(site, members, model.consensus or ""),
            "Spread of ends": [_ends(measures[id], file)],
            "Sources": _sources(own),
            "Relations": _relations(site, links.get(id, [])),
            "Gene neighbours": _gene_neighbours(site, id, neighbours.get(id, []), file),
        }
        content = (node for title, nodes in sections.items() if nodes for node in (element("h2", title), *nodes))
        top = _top(site, family, _write_downloads(site, members, model, file))
        site.write_page(f"families/{file}.html", site.looks[id].name, *top, *content)


def _write_downloads(site: Site, members: list[Row], model: HMM, file: str) -> Element:
    representative = a3m.representative(members)
    writers: dict[tuple[str, str], Callable[[IO[str]], object]] = {
        ("hmm", "HMMER3 model"): lambda handle: handle.write(hmm.text(model)),
        ("sto", "Stockholm alignment"): partial(stockholm.write_family, members),
        ("afa", "Aligned FASTA, for a tree"): partial(afa.write_family, site.selection, members),
        ("a3m", "A3M, for a structure predictor"): partial(a3m.write_family, site.selection, members),
        ("fasta", f"Representative, {domain_name(representative)}"): partial(fasta.write_domain, representative),
    }
    offers = []
    for (ending, words), write in writers.items():
        write(PlainText(text := io.StringIO()))
        site.write(f"downloads/{file}.{ending}", text.getvalue())
        offers.append(element("li", element("a", words, href=f"../downloads/{file}.{ending}", download="")))
    return element("aside", element("strong", "Download"), element("ul", *offers))


def _top(site: Site, family: Row, downloads: Element) -> Iterator[Element]:
    look = site.looks[family["family"]]
    id = element("span", "" if look.name == look.family else f" {look.family}", class_="faint")
    yield element("h1", family_tag(look), id)
    yield element("p", look.label, class_="label")
    if family["note"]:
        yield element("blockquote", family["note"])
    yield element("div", facts_table(facts.about_family(family)), downloads, class_="columns")


def _architectures(site: Site, members: list[Row], file: str) -> Element:
    examples = commonest(site.proteins[name] for name in sorted({member["protein"] for member in members}))
    rows = [(f"{protein['protein']} ({n:,})", protein) for protein, n in examples[:N_ARCHITECTURES]]
    caption = f"{_some(len(rows), len(examples), 'commonest')}, each with an example and how many proteins have it."
    drawn = diagram(rows, site.looks, link_family=site.link_family, link_protein=site.link_protein)
    return figure(drawn, f"{file}_architectures", caption)


def _alignment(site: Site, members: list[Row], consensus: str) -> list[Element]:
    shown = members[:N_ALIGNED]
    names = [element("strong", "consensus")]
    names += [site.link_protein(member["protein"], element("span", domain_name(member))) for member in shown]
    rows = "\n".join([consensus.upper(), *(match_columns(member["aligned"]) for member in shown)])
    caption = (
        f"{_some(len(shown), len(members), 'best')}, without insertions. "
        "A residue is coloured where it is of the same kind as the consensus."
    )
    return [
        element("div", element("div", *names), element("pre", rows), class_="alignment"),
        element("p", caption, class_="caption"),
    ]


def _ends(rows: list[Row], file: str) -> Element:
    measures: Spread = defaultdict(Distribution)
    for row in rows:
        measures[row["measure"]].counts[row["value"]] = row["n"]

    def both_ends(heading: str, unit: str, measure: str, lows: tuple[int, ...]) -> list[Element]:
        start, end = (dict(spread.bins(measures[f"{measure}_{side}"], lows)) for side in ("before", "after"))
        series = {"At the start": list(start.values()), "At the end": list(end.values())}
        return charts.bar_chart(heading, unit, "Domains", list(start), series, edges=False)

    lengths = dict(spread.length_bins(measures["length"], 5))
    panels = (
        both_ends("Short of the model", "Columns missed", "missed", spread.MISSED),
        both_ends("Unassigned beyond the domain", "Residues to the next domain or the terminus", "free", spread.FREE),
        charts.bar_chart("Length", "Residues", "Domains", list(lengths), {"": list(lengths.values())}, edges=False),
    )
    side_by_side = (moved(charts.WIDTH * n, 0, *panel) for n, panel in enumerate(panels))
    return figure(picture(charts.WIDTH * len(panels), charts.HEIGHT, *side_by_side), f"{file}_ends")


def _sources(members: list[Row]) -> list[Element]:
    domains = Counter(member["source"] for member in members)
    proteins = Counter(source for source, _ in {(member["source"], member["protein"]) for member in members})
    rows = [(source, proteins[source], n) for source, n in sorted(domains.items(), key=lambda item: (-item[1], item))]
    return _folded(("Source", "Proteins", "Domains"), rows)


def _relations(site: Site, links: list[Row]) -> list[Element]:
    rows = [
        (link["link"].replace("_", " "), *_described(site, link["other_family"]), facts.link_evidence(link))
        for link in links
        if link["other_family"] not in site.hidden
    ]
    return _folded(("This family", "Family", "Description", "Evidence"), rows)


def _gene_neighbours(site: Site, family: str, neighbours: list[Row], file: str) -> list[Element]:
    if not neighbours:
        return []
    drawn = gene_order([(family, neighbours)], site.looks, site.link_family)
    rows = [
        (facts.gene_place(row), *_described(site, row["neighbour"]), row["n_sources"], row["n_genes"])
        for row in neighbours
    ]
    return [
        figure(drawn, f"{file}_genes", "Each family at its usual distance and on its usual strand."),
        *_folded(("Gene", "Family", "Description", "Sources", "Genes"), rows),
    ]


def _described(site: Site, family: str) -> tuple[Element, str]:
    return site.family_tag(family), site.looks[family].label


def _folded(columns: tuple[str, ...], rows: list[tuple]) -> list[Element]:
    """A table whose long tail opens on a click. Nothing, if there are no rows."""
    first, rest = rows[:N_ROWS], rows[N_ROWS:]
    more = [element("details", element("summary", f"{len(rest):,} more"), table(columns, rest))] if rest else []
    return [table(columns, first), *more] if rows else []


def _some(n: int, total: int, which: str) -> str:
    return f"All {n:,}" if n == total else f"The {n:,} {which} of {total:,}"
