// The lists, the alignment's colours and the links that save figures. Data goes in as text, never as markup.
"use strict";

const ROWS_AT_A_TIME = 100;

function make(tag, properties, ...content) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...content);
  return node;
}

// `kinds` maps each column's title to link, id, text, choice, count, share or hidden. The search, the choices and the order
// are kept in the address, so that a list can be bookmarked and the back button returns to it.
function showList(kinds, rows) {
  const [search, choices, count, titles, body, more] = ["search", "choices", "count", "titles", "rows", "more"].map(
    (id) => document.getElementById(id),
  );
  const columns = Object.entries(kinds)
    .map(([title, kind], index) => ({ title, kind, index, isNumber: kind === "count" || kind === "share" }))
    .filter(({ kind, index }) => kind !== "hidden" && rows.some((row) => row.cells[index] !== ""))
    .filter(({ kind, index }) => kind !== "id" || rows.some((row) => row.cells[index] !== row.cells[0]));
  const state = new URLSearchParams(location.hash.slice(1));
  const alphabet = new Intl.Collator("en", { numeric: true });
  let ordered = rows;
  let matching = rows;

  function change(key, value) {
    value ? state.set(key, value) : state.delete(key);
    history.replaceState(null, "", `#${state}`);
  }

  function cell(row, { kind, index, isNumber }) {
    const value = row.cells[index];
    if (isNumber) {
      return make("td", { className: "number" }, kind === "share" ? value.toFixed(2) : value.toLocaleString("en"));
    }
    if (kind === "id") return make("td", { className: "faint" }, value === row.cells[0] ? "" : value);
    if (kind !== "link") return make("td", { className: kind }, value);
    const swatch = row.colour ? [make("i", { className: row.novel ? "novel" : "", style: `background: ${row.colour}` })] : [];
    return make("td", {}, make("a", { href: row.to, className: "family", title: value }, ...swatch, value));
  }

  function drawMore() {
    const next = matching.slice(body.rows.length, body.rows.length + ROWS_AT_A_TIME);
    body.append(...next.map((row) => make("tr", {}, ...columns.map((column) => cell(row, column)))));
    more.hidden = body.rows.length === matching.length;
  }

  function filter() {
    const words = (state.get("q") ?? "").toLowerCase().split(/\s+/).filter(Boolean);
    const chosen = columns.filter(({ title }) => state.has(title));
    matching = ordered.filter(
      (row) =>
        chosen.every(({ title, index }) => row.cells[index] === state.get(title)) &&
        words.every((word) => (row.words ??= row.cells.filter((cell) => cell.length).join(" ").toLowerCase()).includes(word)),
    );
    const [n, all] = [matching, rows].map((list) => list.length.toLocaleString("en"));
    count.textContent = n === all ? `${all} in all` : `${n} of ${all}`;
    body.replaceChildren();
    drawMore();
  }

  function sort() {
    const by = columns.find(({ title }) => title === state.get("sort"));
    if (by) {
      const sign = state.has("down") ? -1 : 1;
      const compare = by.isNumber ? (a, b) => a - b : alphabet.compare;
      const emptyLast = (a, b) => (a === "") - (b === "") || sign * compare(a, b);
      ordered = [...rows].sort((a, b) => emptyLast(a.cells[by.index], b.cells[by.index]));
    }
    for (const column of columns) {
      column.heading.ariaSort = column !== by ? null : state.has("down") ? "descending" : "ascending";
    }
    filter();
  }

  for (const column of columns) {
    const { title, kind, index, isNumber } = column;
    const onclick = () => {
      const isDown = state.get("sort") === title ? !state.has("down") : isNumber;
      change("sort", title);
      change("down", isDown && "1");
      sort();
    };
    column.heading = make("th", { className: isNumber ? "number" : "" }, make("button", { onclick }, title));
    titles.append(column.heading);
    if (kind === "choice") {
      const values = [...new Set(rows.map((row) => row.cells[index]))].filter(Boolean).sort(alphabet.compare);
      const select = make("select", { ariaLabel: title }, new Option(`Any ${title.toLowerCase()}`, ""));
      for (const value of values) select.add(new Option(value, value, false, value === state.get(title)));
      select.onchange = () => {
        change(title, select.value);
        filter();
      };
      choices.append(select);
    }
  }
  search.value = state.get("q") ?? "";
  search.oninput = () => {
    change("q", search.value);
    filter();
  };
  more.onclick = drawMore;
  sort();
}

// The first line is the consensus.
function colourAlignment(block) {
  const [consensus, ...lines] = block.textContent.split("\n");
  const kindOf = (residue) => RESIDUE_KINDS.find((kind) => kind.includes(residue));
  block.replaceChildren(make("strong", {}, consensus));
  for (const line of lines) {
    const letters = [...line].map((residue, column) =>
      kindOf(residue) && kindOf(residue) === kindOf(consensus[column])
        ? make("span", { className: `r${residue}` }, residue)
        : residue,
    );
    block.append("\n", ...letters);
  }
}

function offerToSave(figure) {
  const link = make("a", { href: "#", download: figure.dataset.save }, "Save as SVG");
  link.onclick = () => {
    const picture = figure.querySelector("svg").cloneNode(true);
    for (const inner of picture.querySelectorAll("a")) inner.replaceWith(...inner.childNodes);
    link.href = `data:image/svg+xml;charset=utf-8,${encodeURIComponent(new XMLSerializer().serializeToString(picture))}`;
  };
  figure.querySelector("figcaption").append(link);
}

document.addEventListener("DOMContentLoaded", () => {
  document.querySelectorAll(".alignment pre").forEach(colourAlignment);
  document.querySelectorAll("figure[data-save]").forEach(offerToSave);
});
