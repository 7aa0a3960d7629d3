"""Time `export site`, and its list in Chromium with the families repeated to 20,000.

uv run python benchmarks/static_site.py FILE.duckdb
"""

import html
import itertools
import json
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import everestdb

N_FAMILIES = 20_000
# Reading a height makes the browser lay the page out, so that is timed too.
TIMER = """<script>addEventListener("load", () => {
  const times = { "open the list": Math.round(document.body.offsetHeight && performance.now()) };
  const time = (name, act) => {
    const start = performance.now();
    act();
    times[name] = Math.round(document.body.offsetHeight && performance.now() - start);
  };
  const click = (title) => [...document.querySelectorAll("th button")].find((b) => b.textContent === title).click();
  time("sort by a number", () => click("Length"));
  time("sort by text", () => click("Description"));
  time("search", () => { search.value = "kinase"; search.dispatchEvent(new Event("input")); });
  document.body.textContent = JSON.stringify(times);
})</script>"""


def enlarge_list(site: Path) -> None:
    columns, rows = json.loads(f"[{(site / 'index.js').read_text().removeprefix('showList(')[:-3]}]")
    repeated = list(itertools.islice(itertools.cycle(rows), N_FAMILIES))
    (site / "index.js").write_text(f"showList({json.dumps(columns)}, {json.dumps(repeated)});")


def time_list(site: Path) -> dict[str, int]:
    page = site / "index.html"
    page.write_text(page.read_text() + TIMER)
    options = ["--headless", "--no-sandbox", "--disable-background-networking", f"--user-data-dir={site}/user"]
    shown = subprocess.run(["chromium", *options, "--dump-dom", page.as_uri()], capture_output=True, text=True).stdout
    return json.loads(html.unescape(re.findall("<body>(.*)</body>", shown, re.DOTALL)[0]))


if __name__ == "__main__":
    database = everestdb.open(sys.argv[1])
    with tempfile.TemporaryDirectory() as folder:
        site, start = Path(folder), time.process_time()
        database.export("site", site)
        megabytes = sum(file.stat().st_size for file in site.rglob("*")) / 1e6
        print(f"{database}: {time.process_time() - start:.1f} CPU seconds, {megabytes:,.0f} MB")
        enlarge_list(site)
        for action, milliseconds in time_list(site).items():
            print(f"{action}: {milliseconds} ms")
