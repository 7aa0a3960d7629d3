"""Run the tutorial, and renew its output and the manual's pictures: uv run python docs/refresh.py

It needs IQ-TREE, HMMER and Chromium.
"""

import asyncio
import os
import re
import subprocess
import tempfile
from pathlib import Path

from everestdb.database.queries import Database
from everestdb.tui.app import Browser
from everestdb.tui.links import Link

DOCS = Path(__file__).resolve().parent
IN_TERMINAL = "A9KER6/200"  # A known family, with known and new ones beside it.
ON_SITE = "A9KER6/50"  # The tutorial's family.
EXAMPLE = re.compile(r"^```sh\n(?P<commands>[^`]*)```\n(?P<output>\n```text\n[^`]*```\n)?", re.MULTILINE)
RESIDUES = re.compile(r"\n(Sequence|Consensus)\n.*", re.DOTALL)  # They end a page, and would only fill the tutorial.


def run_tutorial(folder: Path) -> None:
    """A block of text that follows a block of commands gets their output."""

    def run(example: re.Match) -> str:
        shell = ["bash", "-ec", example["commands"]]
        printed = subprocess.check_output(shell, cwd=folder, env=os.environ | {"COLUMNS": "110"}, text=True)
        output = f"\n```text\n{RESIDUES.sub('', printed).strip()}\n```\n" if example["output"] else ""
        return f"```sh\n{example['commands']}```\n{output}"

    page = DOCS / "tutorial.md"
    page.write_text(EXAMPLE.sub(run, page.read_text(encoding="utf-8")), encoding="utf-8")


async def terminal_picture(database: Database) -> str:
    browser = Browser(database, start=Link("family", database.family(IN_TERMINAL)["family"]))
    async with browser.run_test(size=(124, 33)) as pilot:
        for _ in ("the heading", "the members"):
            await pilot.pause()
            await browser.workers.wait_for_complete()
        await pilot.pause()
        svg = browser.export_screenshot(title="everestdb browse demo.duckdb")
    # A picture in a README may not fetch fonts.
    return re.sub(r"@font-face \{.*?\}", "", svg, flags=re.DOTALL).replace("Fira Code", "Menlo, DejaVu Sans Mono")


def photograph(page: Path, picture: Path) -> None:
    options = ["--headless", "--no-sandbox", "--disable-background-networking", "--hide-scrollbars"]
    options += [f"--user-data-dir={page.parent}/chromium", "--window-size=1100,1250", f"--screenshot={picture}"]
    subprocess.run(["chromium", *options, page.as_uri()], check=True, capture_output=True)


def main(folder: Path) -> None:
    (folder / "fixtures").symlink_to(DOCS.parent / "fixtures")
    run_tutorial(folder)
    database = Database(folder / "demo.duckdb")
    (DOCS / "browse.svg").write_text(asyncio.run(terminal_picture(database)), encoding="utf-8")
    photograph(folder / "site" / "families" / f"{database.family(ON_SITE)['family']}.html", DOCS / "site.png")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
