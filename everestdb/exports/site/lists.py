"""The lists of families and of proteins, and the page about the run.

A page opened from disk may not fetch data, so a list's rows come in a script. It draws a hundred at a time.
"""

import json
from collections.abc import Sequence

from everestdb.database import facts
from everestdb.database.queries import Row
from everestdb.exports import methods
from everestdb.exports.drawing.markup import Element, element
from everestdb.exports.drawing.tables import facts_table, orphaned_notes
from everestdb.exports.site.frame import Site
from everestdb.exports.text import one_line

# A column's title, and how site.js treats it.
_FAMILY_COLUMNS = {
    "Family": "link",
    "Id": "id",
    "Description": "text",
    "Best known match": "text",
    "Domains": "count",
    "Sources": "count",
    "Length": "count",
    "Confidence": "share",
    "Novelty": "choice",
    "Verdict": "choice",
    "Accession, clan and note": "hidden",
}
_PROTEIN_COLUMNS = {"Protein": "link", "Description": "text", "Source": "choice", "Length": "count", "Domains": "text"}


def write_lists(site: Site) -> None:
    families = [_family_row(site, family) for family in site.families.values()]
    orphans = orphaned_notes(site.selection.orphans)
    _write_list(site, "index", "Domain families", "Name, id, description or note", _FAMILY_COLUMNS, families, *orphans)
    proteins = [_protein_row(site, protein) for protein in site.proteins.values()]
    _write_list(site, "proteins", "Proteins", "Name, description or domain", _PROTEIN_COLUMNS, proteins)
    totals = site.database.totals()
    site.write_page(
        "about.html",
        "Methods",
        element("h1", "The database"),
        facts_table(facts.contents(totals) | facts.beyond_reference(totals)),
        element("h2", "Methods"),
        *(element("p", block) for block in methods.blocks(site.selection)),
    )


def _family_row(site: Site, family: Row) -> Row:
    look = site.looks[family["family"]]
    numbers = (family["n_domains"], family["n_sources"], family["median_length"], round(family["confidence"], 2))
    words = look.name, look.family, facts.flagged(look.label, family["flags"]), facts.short_match(family)
    hidden = " ".join(filter(None, (family["reference_family"], family["clan"], family["note"])))
    cells = [*words, *numbers, family["novelty"] or "", family["verdict"] or "", hidden]
    address = f"families/{site.selection.file_name(look.family)}.html"
    return {"to": address, "colour": look.colour, "novel": look.novel, "cells": _plain(cells)}


def _protein_row(site: Site, protein: Row) -> Row:
    names = ", ".join(dict.fromkeys(site.looks[span["family"]].name for span in protein["resolved"]))
    cells = [protein["protein"], protein["description"], protein["source"], protein["length"], names]
    return {"to": site.protein_address(protein["protein"]), "cells": _plain(cells)}


def _plain(cells: list) -> list:
    return [one_line(cell) if isinstance(cell, str) else cell for cell in cells]


def _write_list(
    site: Site, page: str, title: str, hint: str, columns: dict[str, str], rows: Sequence[Row], *below: Element
) -> None:
    site.write(f"{page}.js", f"showList({json.dumps(columns)}, {json.dumps(rows, separators=(',', ':'))});\n")
    site.write_page(f"{page}.html", title, element("h1", title), *_empty_list(hint), *below, data=f"{page}.js")


def _empty_list(hint: str) -> list[Element]:
    search = element("input", id="search", type="search", placeholder=hint, aria_label="Search", autofocus="")
    return [
        element("div", search, element("span", id="choices"), element("span", id="count", class_="faint"), id="tools"),
        element("noscript", "This list needs JavaScript."),
        element("table", element("thead", element("tr", id="titles")), element("tbody", id="rows"), class_="list"),
        element("p", element("button", "Show more", id="more", hidden="")),
    ]
