// The explorer. Its filters choose sentences, and a sentence keeps every system's rewrite.
const byId = (id) => document.getElementById(id);
const { cases, failures } = JSON.parse(byId("data").textContent);
const FILTERS = ["search", "direction", "system", "result", "sentence"];
const REWRITES_A_PAGE = 60;
let page = 1;

function folded(title, content) {
  return element("details", "", element("summary", "", title), ...content);
}

function foldedList(title, lines) {
  return lines.length ? [folded(title, [element("ul", "", ...lines.map((line) => element("li", "", line)))])] : [];
}

function rewriteRow(source, [system, output, failed, chance, steps, evidence, quality, status], words) {
  const tags = failed.map((test) => element("span", "tag", failures[test]));
  const notes = [chance !== null && `${Math.round(100 * chance)}% likely`, quality !== null && `quality ${quality.toFixed(2)}`, status === "failed" && "called failed"].filter(Boolean);
  const text = element("p", "", ...diff(source, output, words));
  text.dir = "auto";
  return element(
    "div",
    "rewrite",
    element("span", "name", system, " ", element("small", "", notes.join(", "))),
    element("div", "text", text, ...foldedList("How it got there", [...new Set([...steps, ...evidence])])),
    element("span", "tags", ...(tags.length ? tags : [element("span", "tag passed", "likely accepted")])),
  );
}

function card({ number, source, direction, references, rewrites, chosen }, words) {
  const link = element("a", "", `Sentence ${number}`);
  link.href = `#explorer?sentence=${number}`;
  const text = element("p", "", ...highlighted(source, words));
  text.dir = "auto";
  const heading = [element("small", "", link, ` · ${direction}`), text, ...foldedList("Human rewrites", references)];
  const rows = (list) => list.map((rewrite) => rewriteRow(source, rewrite, words));
  const others = rewrites.filter((rewrite) => !chosen.includes(rewrite));
  const rest = others.length ? [folded(`Other systems (${others.length})`, rows(others))] : [];
  return element("article", "case", element("div", "source", ...heading), ...rows(chosen), ...rest);
}

// Each sentence with the rewrites that are `chosen` by system and result. The words may be in any one of those.
function matching({ direction, system, result, sentence }, words) {
  const hasResult = (doubts, status) =>
    !result || ({ passed: !doubts.length, doubted: doubts.length, failed: status === "failed" }[result] ?? doubts.includes(result));
  const hasWords = (text) => words.every((word) => text.includes(word));
  return cases
    .filter((item) => (!direction || item.direction === direction) && (!sentence || String(item.number) === sentence))
    .map((item) => ({ ...item, chosen: item.rewrites.filter(([name, , doubts, ...rest]) => (!system || name === system) && hasResult(doubts, rest.at(-1))) }))
    .filter(({ source, chosen }) => chosen.some(([, output]) => hasWords(searchable(`${source} ${output}`))));
}

let shown = null;
views.push((state) => {
  const set = FILTERS.filter((name) => state.get(name)).map((name) => [name, state.get(name)]);
  const wanted = JSON.stringify([set, state.get("page")]);
  if (wanted === shown) return; // drawing it again would close what the reader has opened
  shown = wanted;

  const words = searchable(state.get("search") ?? "").match(/\S+/g) ?? [];
  const found = matching(Object.fromEntries(set), words);
  const widest = found.reduce((most, item) => Math.max(most, item.chosen.length), 1);
  const size = Math.max(1, Math.min(10, Math.floor(REWRITES_A_PAGE / widest)));
  page = Math.max(1, Math.min(parseInt(state.get("page")) || 1, Math.ceil(found.length / size)));
  const [first, end] = [(page - 1) * size, Math.min(found.length, page * size)];
  byId("cases").replaceChildren(...found.slice(first, end).map((item) => card(item, words)));
  byId("count").textContent = found.length ? `Sentences ${first + 1} to ${end} of ${found.length}` : "Nothing matches";
  byId("filters").textContent = set.map((pair) => pair.join(": ")).join("; ");
  byId("explorer").classList.toggle("searched", set.some(([name]) => name !== "direction"));
  // Not `disabled`, which would take the keyboard's focus away.
  byId("clear").ariaDisabled = String(!set.length);
  byId("previous").ariaDisabled = String(page === 1);
  byId("next").ariaDisabled = String(end === found.length);
});

function onPress(id, changes) {
  byId(id).addEventListener("click", ({ target }) => target.ariaDisabled === "true" || change(target, changes()));
}
onPress("previous", () => ({ page: page > 2 && page - 1 }));
onPress("next", () => ({ page: page + 1 }));
onPress("clear", () => Object.fromEntries([...FILTERS, "page"].map((name) => [name, ""])));
