"""Draw docs/browse.svg from a fresh build of the demo: uv run python docs/screenshot.py"""

import asyncio
import re
import tempfile
from pathlib import Path

from everestdb.cli import main
from everestdb.database.queries import Database
from everestdb.tui.app import Browser
from everestdb.tui.links import Link

DOCS = Path(__file__).parent
FIXTURES = DOCS.parent / "fixtures"
FAMILY = "PF07714"  # Protein kinases: they occur beside many other domains.


async def picture(database: Database) -> str:
    browser = Browser(database, start=Link("family", database.family(FAMILY)["family"]))
    async with browser.run_test(size=(124, 33)) as pilot:
        for _ in ("the heading", "the members"):
            await pilot.pause()
            await browser.workers.wait_for_complete()
        await pilot.pause()
        svg = browser.export_screenshot(title="everestdb browse demo.duckdb")
    # A picture in a README may not fetch fonts.
    return re.sub(r"@font-face \{.*?\}", "", svg, flags=re.DOTALL).replace("Fira Code", "Menlo, DejaVu Sans Mono")


with tempfile.TemporaryDirectory() as folder:
    path = f"{folder}/demo.duckdb"
    main(["build", str(FIXTURES / "demo.fasta.gz"), "-o", path], standalone_mode=False)
    main(["annotate", path, "--reference", str(FIXTURES / "demo.domains.tsv.gz")], standalone_mode=False)
    (DOCS / "browse.svg").write_text(asyncio.run(picture(Database(path))), encoding="utf-8")
