// A person's corrections, kept in the browser and downloaded as `restyle init --pairs` reads them.

import { $, button, element } from "./dom.js";
import { keptPairs } from "./storage.js";
import { counted } from "./wording.js";

const READ_AS_FORMULA = /^\s*[=+@-]/; // as in restyle/files/spreadsheets.py
const BYTE_ORDER_MARK = "\ufeff"; // without it, Excel does not take a CSV for UTF-8

const keyOf = ({ from, to, source }) => JSON.stringify([from, to, source]);
const stylesOf = ({ from, to }) => JSON.stringify([from, to].sort());

/** Gives whether they will outlast the page. A later correction of a sentence replaces an earlier one. */
export function savePairs(pairs) {
  return store([...new Map([...keptPairs.read(), ...pairs].map((pair) => [keyOf(pair), pair])).values()]);
}

function store(pairs) {
  const isKept = keptPairs.write(pairs);
  showPairs();
  return isKept;
}

function remove(pairs) {
  const keys = new Set(pairs.map(keyOf));
  store(keptPairs.read().filter((pair) => !keys.has(keyOf(pair))));
  $("#pairs-title").focus({ preventScroll: true });
}

const cell = (text) => `"${(READ_AS_FORMULA.test(text) ? `'${text}` : text).replaceAll('"', '""')}"`;

/** Pairs in either direction share a file, each text under its own style. */
function csv(pairs) {
  const { from, to } = pairs[0];
  const rows = pairs.map((pair) => (pair.from === from ? [pair.source, pair.text] : [pair.text, pair.source]));
  return BYTE_ORDER_MARK + [[from, to], ...rows].map((row) => `${row.map(cell).join(",")}\r\n`).join("");
}

function download(name, pairs) {
  const href = URL.createObjectURL(new Blob([csv(pairs)], { type: "text/csv" }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000); // some browsers read it only after asking where to save
}

function pairRow(pair) {
  const source = element("p", { className: "faint", dir: "auto" }, pair.source);
  const texts = element("div", {}, source, element("p", { dir: "auto" }, pair.text));
  return element("li", { className: "head" }, texts, button("Remove", () => remove([pair]), { className: "quiet" }));
}

function file(styles, pairs, open) {
  const { from, to } = pairs[0];
  const name = `${`${from}-${to}`.replace(/[^\p{L}\p{M}\p{N}-]+/gu, "_")}-pairs.csv`;
  const removeAll = () => confirm(`Remove ${counted(pairs.length, "pair")} from this browser?`) && remove(pairs);
  const summary = element("summary", {}, `${counted(pairs.length, "pair")} of ${from} and ${to}`);
  const list = element("details", { open }, summary, element("ol", {}, ...pairs.map(pairRow)));
  list.dataset.styles = styles;
  const actions = element(
    "div",
    { className: "row" },
    button("Download CSV", () => download(name, pairs)),
    button("Remove all", removeAll, { className: "quiet" }),
  );
  return element("div", { className: "stack" }, list, actions, element("pre", {}, `restyle init mine --pairs ./${name}`));
}

export function showPairs() {
  const open = [...$("#files").querySelectorAll("details[open]")].map((list) => list.dataset.styles);
  const files = [...Map.groupBy(keptPairs.read(), stylesOf)];
  $("#files").replaceChildren(...files.map(([styles, pairs]) => file(styles, pairs, open.includes(styles))));
}

window.addEventListener("storage", ({ key }) => key === "restyle.pairs" && showPairs()); // from another tab
