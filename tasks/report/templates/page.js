"use strict";
// The direction switch and the explorer. Text only ever enters the page as text nodes.
const byId = (id) => document.getElementById(id);

byId("direction")?.addEventListener("change", ({ target }) => {
  document.querySelectorAll(".board").forEach((board, number) => (board.hidden = number !== target.selectedIndex));
});

const cases = JSON.parse(byId("data").textContent);
const REWRITES_A_PAGE = 60;
const FAILURES = { style: "style not changed", meaning: "meaning lost", fluency: "not fluent" };
let page = 0;

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

// Words and marks, each with the space before it.
const tokens = (text) => text.match(/\s*(?:[\p{L}\p{M}\p{N}_]+|\S)/gu) ?? [];

// The output, with what it drops and adds marked, by the longest common subsequence.
function diff(source, output) {
  const [old, now] = [tokens(source), tokens(output)];
  const [a, b] = [old, now].map((list) => list.map((token) => token.trim().toLowerCase()));
  const common = Array.from({ length: a.length + 1 }, () => new Uint16Array(b.length + 1));
  for (let i = a.length - 1; i >= 0; i--)
    for (let j = b.length - 1; j >= 0; j--)
      common[i][j] = a[i] === b[j] ? common[i + 1][j + 1] + 1 : Math.max(common[i + 1][j], common[i][j + 1]);

  const runs = [];
  const add = (kind, token) => (runs.at(-1)?.kind === kind ? (runs.at(-1).text += token) : runs.push({ kind, text: token }));
  for (let i = 0, j = 0; i < a.length || j < b.length; ) {
    if (a[i] === b[j]) add("same", now[(i++, j++)]);
    else if (j === b.length || (i < a.length && common[i + 1][j] >= common[i][j + 1])) add("del", old[i++]);
    else add("ins", now[j++]);
  }
  return runs.flatMap(({ kind, text }, number) => {
    const space = /^\s/.test(text) || runs[number - 1]?.kind === "del" ? " " : "";
    return [space, kind === "same" ? text.trim() : element(kind, "", text.trim())];
  });
}

function folded(title, lines) {
  const list = element("ul", "", ...lines.map((line) => element("li", "", line)));
  return lines.length ? [element("details", "", element("summary", "", title), list)] : [];
}

function rewriteRow(source, [system, output, failed, steps, evidence, quality]) {
  const text = output.trim() ? diff(source, output) : [element("small", "", "(empty)")];
  const tags = failed.map((test) => element("span", "tag", FAILURES[test]));
  return element(
    "div",
    "rewrite",
    element("span", "name", system, ...(quality === null ? [] : [element("small", "", ` quality ${quality.toFixed(2)}`)])),
    element("div", "text", ...text, ...folded("How it got there", [...new Set([...steps, ...evidence])])),
    element("span", "", ...(tags.length ? tags : [element("span", "tag passed", "passed")])),
  );
}

function card({ source, style, target, references, rewrites }) {
  const heading = [element("small", "", `${style} → ${target}`), element("p", "", source)];
  return element(
    "article",
    "case",
    element("div", "source", ...heading, ...folded("Human rewrites", references)),
    ...rewrites.map((rewrite) => rewriteRow(source, rewrite)),
  );
}

function matching() {
  const words = byId("search").value.toLowerCase().split(/\s+/);
  const [wanted, result] = [byId("system").value, byId("result").value];
  const hasResult = (failed) => ({ "": true, passed: !failed.length, failed: failed.length })[result] ?? failed.includes(result);
  const hasWords = (text) => words.every((word) => text.includes(word));
  return cases
    .map((item) => ({
      ...item,
      rewrites: item.rewrites.filter(
        ([system, output, failed]) =>
          (!wanted || system === wanted) && hasResult(failed) && hasWords(`${item.source} ${output}`.toLowerCase()),
      ),
    }))
    .filter((item) => item.rewrites.length);
}

function show(number) {
  page = number;
  const found = matching();
  const widest = found.reduce((most, item) => Math.max(most, item.rewrites.length), 1);
  const size = Math.max(1, Math.min(10, Math.floor(REWRITES_A_PAGE / widest)));
  const [first, end] = [page * size, Math.min(found.length, (page + 1) * size)];
  byId("cases").replaceChildren(...found.slice(first, end).map(card));
  byId("count").textContent = found.length ? `Sentences ${first + 1} to ${end} of ${found.length}` : "Nothing matches";
  byId("previous").disabled = page === 0;
  byId("next").disabled = end === found.length;
}

for (const id of ["search", "system", "result"]) byId(id).addEventListener("input", () => show(0));
byId("previous").addEventListener("click", () => show(page - 1));
byId("next").addEventListener("click", () => show(page + 1));
show(0);
