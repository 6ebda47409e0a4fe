// Showing a rewrite against its source. Text only ever enters the page as text nodes.
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

// Words and marks, each with the space before it.
const tokens = (text) => text.match(/\s*(?:[\p{L}\p{M}\p{N}_]+|\S)/gu) ?? [];

// Runs that are the `same`, dropped (`del`) or added (`ins`), by the longest common subsequence.
function changes(source, output) {
  const [old, now] = [tokens(source), tokens(output)];
  const [a, b] = [old, now].map((list) => list.map((token) => token.trim().toLowerCase()));
  const common = Array.from({ length: a.length + 1 }, () => new Uint16Array(b.length + 1));
  for (let i = a.length - 1; i >= 0; i--)
    for (let j = b.length - 1; j >= 0; j--)
      common[i][j] = a[i] === b[j] ? common[i + 1][j + 1] + 1 : Math.max(common[i + 1][j], common[i][j + 1]);

  const runs = [];
  function add(kind, before, after) {
    if (runs.at(-1)?.kind !== kind) runs.push({ kind, before: "", after: "" });
    runs.at(-1).before += before;
    runs.at(-1).after += after;
  }
  for (let i = 0, j = 0; i < a.length || j < b.length; ) {
    if (a[i] === b[j]) add("same", old[i++], now[j++]);
    else if (j === b.length || (i < a.length && common[i + 1][j] >= common[i][j + 1])) add("del", old[i++], "");
    else add("ins", "", now[j++]);
  }
  return runs;
}

// A phone's keyboard types curly quotes, whichever kind the texts have.
const QUOTES = { "'": "['‘’ʼ]", '"': '["“”„]' };
const searchable = (text) =>
  Object.entries(QUOTES).reduce((plain, [quote, kinds]) => plain.replace(new RegExp(kinds, "g"), quote), text.toLowerCase());

function highlighted(text, words) {
  if (!words.length) return [text];
  const pattern = new RegExp(`(${words.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/['"]/g, (quote) => QUOTES[quote])).join("|")})`, "i");
  return text.split(pattern).map((part, place) => (place % 2 ? element("mark", "", part) : part));
}

function runNodes(kind, text, words = []) {
  const nodes = highlighted(text.trim(), words);
  return [/^\s/.test(text) ? " " : "", ...(kind === "same" ? nodes : [element(kind, "", ...nodes)])];
}

const emptyOutput = () => [element("small", "", "(empty)")];

// The output on one line, with what it drops and adds.
function diff(source, output, words) {
  if (!output.trim()) return emptyOutput();
  return changes(source, output).flatMap(({ kind, before, after }, place, runs) =>
    runNodes(kind, (runs[place - 1]?.kind === "del" ? " " : "") + (after || before), after ? words : []),
  );
}

for (const example of document.querySelectorAll(".example")) {
  const [before, after] = example.children;
  const runs = changes(before.textContent, after.textContent);
  const side = (name) => runs.filter((run) => run[name]).flatMap((run) => runNodes(run.kind, run[name]));
  before.replaceChildren(...side("before"));
  after.replaceChildren(...(after.textContent.trim() ? side("after") : emptyOutput()));
}
