const PAUSE_MS = 200;
const PROBLEMS = {
  style: "Some of the old style may be left.",
  fluency: "It may not read well.",
  meaning: "It may have lost something.",
  neutral: "It finds no style here to turn.",
  unfamiliar: "This is unlike the text that it learnt from, so it cannot tell.",
};

const $ = (selector) => document.querySelector(selector);
const chosenStyle = () => $("#styles :checked")?.value;

/** Strings become text nodes, so nothing from a user or a model is ever read as markup. */
function element(tag, ...children) {
  const node = document.createElement(tag);
  node.append(...children);
  return node;
}

async function call(route, signal, body) {
  const headers = { "Content-Type": "application/json" };
  const token = $("#token").value.trim();
  if (/^[!-~]+$/.test(token)) headers.Authorization = `Bearer ${token}`;
  const request = { method: body ? "POST" : "GET", headers, signal, body: JSON.stringify(body) };
  const response = await fetch(route, request).catch(() => {
    throw new Error("The server does not answer.");
  });
  const answer = await response.json().catch(() => ({}));
  signal.throwIfAborted();
  if (!response.ok) throw new Error(answer.detail ?? `The server answered ${response.status}.`);
  return answer;
}

function showModel({ model, styles, problem }) {
  $("#model").textContent = `model ${model}${problem ? ` (${problem})` : ""}`;
  const shown = [...$("#styles").querySelectorAll("input")].map((input) => input.value);
  if (JSON.stringify(shown) === JSON.stringify(styles)) return;
  const chosen = styles.includes(chosenStyle()) ? chosenStyle() : styles.at(-1);
  const choices = styles.map((value) => {
    const radio = Object.assign(element("input"), { type: "radio", name: "to", value });
    radio.checked = value === chosen;
    return element("label", radio, value);
  });
  $("#styles").replaceChildren(...choices);
}

const change = (edit) => [element("del", edit.old), element("ins", edit.new)];

function diff({ source, edits }) {
  const characters = Array.from(source); // offsets count code points, and an emoji is two UTF-16 units
  const parts = [];
  let done = 0;
  for (const edit of edits) {
    parts.push(characters.slice(done, edit.start).join(""), ...change(edit));
    done = edit.end;
  }
  return [...parts, characters.slice(done).join("")];
}

function editRow(edit) {
  const lines = edit.evidence.map((line) => element("li", line));
  return element("tr", element("td", ...change(edit)), element("td", element("ul", ...lines)));
}

function showRewrite(rewrite, style) {
  const { text, status, confidence, quality, problems, edits, steps } = rewrite;
  const verdicts = {
    changed: `Rewritten with ${edits.length} edit${edits.length === 1 ? "" : "s"}.`,
    already: `Already ${style}.`,
    failed: edits.length ? "The model doubts this rewrite." : `The model could not make this ${style}.`,
  };
  $("#rewrite").textContent = text;
  const percent = (share) => `${Math.round(100 * share)}%`;
  $("#verdict").textContent = [
    verdicts[status],
    ...problems.map((problem) => PROBLEMS[problem]),
    ...(quality !== null && edits.length ? [`Quality: ${percent(quality)}.`] : []),
    `Confidence that it is ${style}: ${percent(confidence)}.`,
  ].join(" ");
  $("#diff").replaceChildren(...diff(rewrite));
  $("#edits tbody").replaceChildren(...edits.map(editRow));
  $("#steps ol").replaceChildren(...steps.map((step) => element("li", step)));
  $("#changes").hidden = $("#edits").hidden = edits.length === 0;
  $("#steps").hidden = steps.length === 0;
}

/** Bring the page up to date with its form; true if there is a rewrite to show. */
async function refresh(signal) {
  const health = await call("health", signal); // each time, since a release may bring other styles
  if (!health.styles) {
    $("#lock").hidden = false;
    if ($("#token").value) throw new Error("That is not this server's token.");
    return false;
  }
  showModel(health);
  if (!$("#text").value.trim()) return false;
  const to = chosenStyle();
  const keep = $("#keep").value.split(",").map((word) => word.trim()).filter(Boolean);
  const body = { texts: [$("#text").value], to, strength: $("#strength").valueAsNumber, keep };
  const { rewrites } = await call("transfer", signal, body);
  showRewrite(rewrites[0], to);
  return true;
}

let latest = new AbortController();

async function update() {
  latest.abort();
  const { signal } = (latest = new AbortController());
  $("#strength-value").textContent = $("#strength").valueAsNumber.toFixed(2);
  $("#result").ariaBusy = "true";
  await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
  let [found, problem] = [false, ""];
  try {
    found = await refresh(signal);
  } catch (error) {
    problem = error.message;
  }
  if (signal.aborted) return;
  Object.assign($("#problem"), { textContent: problem, hidden: !problem });
  Object.assign($("#result"), { ariaBusy: "false", hidden: !found });
}

$("#form").addEventListener("input", update);
$("#form").addEventListener("submit", (event) => event.preventDefault());
update();
