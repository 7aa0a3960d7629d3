"""A static site that works from disk: a list of families, a page for each, and their proteins."""

from importlib import resources
from pathlib import Path

from everestdb.errors import InputError
from everestdb.exports import Selection
from everestdb.exports.drawing.residues import KINDS
from everestdb.exports.folders import output_folder
from everestdb.exports.site.families import write_families
from everestdb.exports.site.frame import Site
from everestdb.exports.site.lists import write_lists
from everestdb.exports.site.proteins import write_proteins


def export(selection: Selection, path: str | Path | None) -> None:
    if path is None or str(path) == "-":
        raise InputError("A site is a folder.", hint="Name one with -o.")
    with output_folder(Path(path), selection.database) as folder:
        site = Site(selection, folder)
        _write_assets(site)
        write_lists(site)
        write_families(site)
        write_proteins(site)


def _write_assets(site: Site) -> None:
    exports = resources.files("everestdb.exports")
    styles = [(exports / name).read_text(encoding="utf-8") for name in ("drawing/pages.css", "site/site.css")]
    for kind, tints in KINDS.items():
        styles.append(f"{', '.join(f'.r{residue}' for residue in kind)} {{ background: {tints.behind}; }}\n")
    site.write("site.css", "".join(styles))
    script = (exports / "site/site.js").read_text(encoding="utf-8")
    site.write("site.js", f"{script}\nconst RESIDUE_KINDS = {list(KINDS)};\n")
