// The result: its text, the verdict on it, and the changes to accept or undo.

import { $, copy, element } from "./dom.js";
import { Draft } from "./draft.js";
import { savePairs } from "./pairs.js";
import { sentenceRow } from "./sentence.js";
import { keptDecisions } from "./storage.js";
import { counted, figure, percent, verdict } from "./wording.js";

const ROWS_AT_A_TIME = 50;
const MOST_STEPS = 200;

let rewrite, draft, rowsShown;

const say = (message) => ($("#done").textContent = message);

export function showResult(found, sourceStyles) {
  [rewrite, draft, rowsShown] = [found, new Draft(found), ROWS_AT_A_TIME];
  draft.redo(keptDecisions.read().filter(({ to }) => to === rewrite.target));
  $("#result").hidden = false;
  $("#stronger").hidden = true;
  $("#confidence").textContent = `It is ${percent(rewrite.confidence)} sure that its text is ${rewrite.target}.`;
  $("#steps ol").replaceChildren(...rewrite.steps.slice(0, MOST_STEPS).map((step) => element("li", {}, step)));
  showSourceStyles(sourceStyles.filter((style) => style !== rewrite.target));
  showSentences();
  showText();
  $("#announcement").textContent = `${$("#headline").textContent} ${$("#reasons").textContent}`;
}

/** With three styles or more, only the person knows which one a pair starts from. */
function showSourceStyles(styles) {
  const chosen = $("#source-style").value;
  $("#source-style").replaceChildren(...styles.map((style) => new Option(style, style, false, style === chosen)));
  $("#origin").hidden = styles.length < 2;
}

function showText() {
  const { tone, headline, reasons } = verdict(rewrite, draft.isTouched);
  if ($("#rewrite").value !== draft.text) $("#rewrite").value = draft.text;
  $("#verdict").className = `notice ${tone}`;
  $("#headline").textContent = headline;
  $("#reasons").textContent = reasons;
  say("");
}

function showSentences() {
  const parts = draft.parts.filter((part) => part.edits.length || part.alternatives.length || part.isTouched);
  const rows = parts.slice(0, rowsShown).map((part, index) => sentenceRow(part, index, onCorrection));
  $("#sentences").replaceChildren(...rows);
  $("#changes").hidden = !parts.length;
  $("#accept-all").hidden = $("#undo-all").hidden = parts.flatMap((part) => part.edits).length < 2;
  $("#more").hidden = parts.length <= rowsShown;
  $("#more").textContent = `Show more (${figure(parts.length - rowsShown)} left)`;
}

function onCorrection() {
  const others = keptDecisions.read().filter(({ to }) => to !== rewrite.target);
  keptDecisions.write([...others, ...draft.decisions.map((own) => ({ ...own, to: rewrite.target }))]);
  showText();
}

function setEveryEdit(isUndone) {
  for (const part of draft.parts) for (const edit of part.edits) edit.isUndone = isUndone;
  showSentences();
  onCorrection();
}

export async function copyResult() {
  if ($("#result").hidden) return;
  say((await copy(draft.text)) ? "Copied." : "The browser forbids copying. Select the result and copy it yourself.");
}

function saveResult() {
  const { pairs } = draft;
  if (!pairs.length) return say("There is nothing to save, since the result is the same as your text.");
  const isKept = savePairs(pairs.map((pair) => ({ ...pair, from: $("#source-style").value, to: rewrite.target })));
  const saved = `Saved ${counted(pairs.length, "pair")} under “Your corrections”.`;
  say(isKept ? saved : `${saved} This browser cannot keep them, so download them before you leave.`);
}

$("#rewrite").addEventListener("input", () => {
  if ($("#rewrite").value === draft.text) return;
  draft.retype($("#rewrite").value, $("#rewrite").selectionEnd);
  showSentences();
  onCorrection();
});
$("#more").addEventListener("click", () => {
  rowsShown += ROWS_AT_A_TIME;
  showSentences();
  $("#sentences").children[rowsShown - ROWS_AT_A_TIME].focus();
});
$("#accept-all").addEventListener("click", () => setEveryEdit(false));
$("#undo-all").addEventListener("click", () => setEveryEdit(true));
$("#save").addEventListener("click", saveResult);
