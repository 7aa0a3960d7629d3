"""What the site's pages share: their place, their frame and their links."""

from pathlib import Path

from everestdb.exports import Selection
from everestdb.exports.drawing.diagram import family_tag
from everestdb.exports.drawing.markup import Element, element, html_page

PROTEINS_A_FILE = 50  # A file for each protein would be millions. The page shows only the one that the address names.


class Site:
    """Links are made for pages in a folder of the site, which all but the lists are."""

    def __init__(self, selection: Selection, folder: Path) -> None:
        self.selection, self.database, self.looks = selection, selection.database, selection.looks
        self.hidden = set(selection.hidden)
        self.name = selection.database.path.stem
        self.families = {family["family"]: family for family in selection.among(self.database.families())}
        self.proteins = {protein["protein"]: protein for protein in selection.architectures(with_residues=True)}
        self._protein_numbers = {name: number for number, name in enumerate(self.proteins)}
        self._folder = folder
        for name in ("families", "proteins", "downloads"):
            (folder / name).mkdir()

    def write(self, name: str, text: str) -> None:
        (self._folder / name).write_text(text, encoding="utf-8", newline="")

    def write_page(self, name: str, title: str, *content: Element, data: str | None = None) -> None:
        up = "../" * name.count("/")
        head = [element("link", rel="stylesheet", href=f"{up}site.css")]
        head += [element("script", src=up + script, defer="") for script in ("site.js", data) if script]
        tabs = {"index": "Families", "proteins": "Proteins", "about": "Methods"}
        links = (element("a", words, href=f"{up}{page}.html") for page, words in tabs.items())
        top = element("nav", element("strong", self.name), *links)
        self.write(name, html_page(f"{title} · {self.name}", head, top, element("main", *content)))

    def protein_address(self, protein: str) -> str:
        number = self._protein_numbers[protein]
        return f"proteins/{number // PROTEINS_A_FILE}.html#p{number}"

    def link_family(self, family: str, node: Element) -> Element:
        if family not in self.families:
            return node
        return element("a", node, href=f"../families/{self.selection.file_name(family)}.html")

    def link_protein(self, protein: str, node: Element) -> Element:
        return element("a", node, href=f"../{self.protein_address(protein)}") if protein in self.proteins else node

    def family_tag(self, family: str) -> Element:
        return self.link_family(family, family_tag(self.looks[family]))


def figure(picture: Element, file_name: str, caption: str = "") -> Element:
    """The script gives it a link that saves the picture."""
    return element("figure", picture, element("figcaption", f"{caption} "), data_save=f"{file_name}.svg")
