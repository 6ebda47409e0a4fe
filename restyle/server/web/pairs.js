// A person's corrections, kept in the browser and downloaded as `restyle init --pairs` reads them.

import { $, button, element } from "./dom.js";
import { keptPairs } from "./storage.js";
import { undoStack } from "./undo.js";
import { counted } from "./wording.js";

const READ_AS_FORMULA = /^\s*[=+@-]/; // as in restyle/files/spreadsheets.py
const BYTE_ORDER_MARK = "\ufeff"; // without it, Excel does not take a CSV for UTF-8

const keyOf = ({ from, to, source, text }) => JSON.stringify([from, to, source, text]);
const stylesOf = ({ from, to }) => JSON.stringify([from, to].sort());
const distinct = (pairs) => [...new Map(pairs.map((pair) => [keyOf(pair), pair])).values()];
const offerUndo = undoStack($("#undo-pairs"), $("#pairs-title"));

function without(pairs, others) {
  const keys = new Set(others.map(keyOf));
  return pairs.filter((pair) => !keys.has(keyOf(pair)));
}

/** The stored pairs that are outdated make way. Gives the two counts, and whether the pairs will outlast the page. */
export function savePairs(pairs, isOutdated) {
  const [stored, saved] = [keptPairs.read(), distinct(pairs)];
  const removed = without(stored, saved).filter(isOutdated);
  const message = `Saving took out ${counted(removed.length, "earlier pair")}.`;
  return { saved: saved.length, removed: removed.length, isKept: change(removed, without(saved, stored), message) };
}

function store(pairs) {
  const isKept = keptPairs.write(pairs);
  showPairs();
  return isKept;
}

/** Undoing it puts back only these pairs, since others may have been saved meanwhile, here or in another tab. */
function change(removed, added, message) {
  const stored = keptPairs.read();
  const places = new Map(stored.map((pair, place) => [keyOf(pair), place]));
  if (removed.length) {
    offerUndo(message, () => {
      const pairs = without(keptPairs.read(), [...added, ...removed]);
      for (const pair of removed) pairs.splice(places.get(keyOf(pair)), 0, pair);
      store(pairs);
    });
  }
  return store([...without(stored, removed), ...added]);
}

function remove(pairs) {
  change(pairs, [], `Removed ${counted(pairs.length, "pair")}.`);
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
  const summary = element("summary", {}, `${counted(pairs.length, "pair")} of ${from} and ${to}`);
  const list = element("details", { open }, summary, element("ol", {}, ...pairs.map(pairRow)));
  list.dataset.styles = styles;
  const actions = element(
    "div",
    { className: "row" },
    button("Download CSV", () => download(name, pairs)),
    button("Remove all", () => remove(pairs), { className: "quiet" }),
  );
  return element("div", { className: "stack" }, list, actions, element("pre", {}, `restyle init mine --pairs ./${name}`));
}

export function showPairs() {
  const open = [...$("#files").querySelectorAll("details[open]")].map((list) => list.dataset.styles);
  const files = [...Map.groupBy(keptPairs.read(), stylesOf)];
  $("#files").replaceChildren(...files.map(([styles, pairs]) => file(styles, pairs, open.includes(styles))));
}

window.addEventListener("storage", ({ key }) => key === "restyle.pairs" && showPairs()); // from another tab
