// The result: its text, the verdict on it, and the changes to accept or undo.

import { sendExample } from "./client.js";
import { commonEnds } from "./diff.js";
import { $, copy, element } from "./dom.js";
import { Draft } from "./draft.js";
import { withoutHalfEmoji } from "./form.js";
import { savePairs } from "./pairs.js";
import { sentenceRow } from "./sentence.js";
import { keptDecisions, keptSaves, keptSourceStyle } from "./storage.js";
import { undoStack } from "./undo.js";
import { figure, percent, savingReport, verdict } from "./wording.js";

const ROWS_AT_A_TIME = 50;
const MOST_STEPS = 200;

let rewrite, keep, draft, rowsShown;

export function say(message, refusal = "") {
  $("#done").textContent = message;
  $("#refusal")?.replaceChildren(refusal);
}

const offerUndo = undoStack($("#undo-discard"), $("#rewrite"));

export function showResult(found) {
  [rewrite, keep, rowsShown] = [found.rewrite, found.request.keep, ROWS_AT_A_TIME];
  $("#result").hidden = false;
  $("#earlier").hidden = true;
  $("#stronger").hidden = true;
  $("#confidence").textContent = `It is ${percent(rewrite.confidence)} sure that its text is ${rewrite.target}.`;
  $("#steps summary").textContent = rewrite.steps.length ? "How the model got there" : "How sure the model is";
  $("#steps ol").replaceChildren(...rewrite.steps.slice(0, MOST_STEPS).map((step) => element("li", {}, step)));
  showSourceStyles(found.health.source_styles.filter((style) => style !== rewrite.target));
  showDraft();
  $("#announcement").textContent = `${$("#headline").textContent} ${$("#reasons").textContent}`;
}

/** When no new result comes, the last one stays if it is still that of the request, or holds the person's work. */
export function showLastResult({ text, to }) {
  const isCurrent = rewrite?.source === text && rewrite.target === to;
  if (rewrite) showDraft();
  $("#result").hidden = !isCurrent && !draft?.isTouched;
  $("#earlier").hidden = isCurrent;
  $("#stronger").hidden = true;
}

function showDraft() {
  draft = new Draft(rewrite, keep);
  draft.redo(keptDecisions.read().filter(({ to }) => to === rewrite.target));
  showSentences();
  showSetAside();
  showText();
}

function showSetAside() {
  const typed = draft.setAside.filter(({ written }) => written?.trim());
  const line = (text, className = "") => element("p", { className, dir: "auto" }, text);
  const rows = typed.map(({ source, written }) => element("li", {}, line(source, "faint"), line(written)));
  $("#set-aside").hidden = !typed.length;
  $("#set-aside summary").textContent = `Your earlier wordings (${typed.length})`;
  $("#set-aside ol").replaceChildren(...rows);
}

/** With three styles or more, only the person knows which one a pair starts from. */
function showSourceStyles(styles) {
  const chosen = keptSourceStyle.read();
  $("#source-style").replaceChildren(...styles.map((style) => new Option(style, style, false, style === chosen)));
  $("#origin").hidden = styles.length < 2;
}

/** The person may be typing in it when a new result comes, so the caret stays with its words. */
function replaceText(box, text) {
  const [start, growth] = [commonEnds(box.value, text)[0], text.length - box.value.length];
  const shifted = (offset) => (offset <= start ? offset : Math.max(start, offset + growth));
  const selection = [box.selectionStart, box.selectionEnd].map(shifted);
  box.value = text;
  if (document.activeElement === box) box.setSelectionRange(...selection);
}

function showText() {
  const { tone, headline, reasons } = verdict(rewrite, draft.isTouched);
  if ($("#rewrite").value !== draft.text) replaceText($("#rewrite"), draft.text);
  $("#verdict").className = `notice ${tone}`;
  $("#headline").textContent = headline;
  $("#reasons").textContent = reasons;
  say("");
}

function showSentences() {
  const parts = draft.parts.filter((part) => part.edits.length || part.alternatives.length || part.isTouched);
  const rows = parts.slice(0, rowsShown).map((part, index) => sentenceRow(part, index, { onChange, onDiscard }));
  $("#sentences").replaceChildren(...rows);
  $("#changes").hidden = !parts.length;
  const lacksSwitches = parts.some((part) => part.edits.length && part.written !== null);
  $("#accept-all").hidden = $("#undo-all").hidden = !lacksSwitches && parts.flatMap((part) => part.edits).length < 2;
  $("#more").hidden = parts.length <= rowsShown;
  $("#more").textContent = `Show more (${figure(parts.length - rowsShown)} left)`;
}

function keepDecisions(decisions) {
  const others = keptDecisions.read().filter(({ to }) => to !== rewrite.target);
  keptDecisions.write([...others, ...decisions.map((decision) => ({ ...decision, to: rewrite.target }))]);
}

function onChange() {
  keepDecisions(draft.decisions);
  showText();
}

function onDiscard(part) {
  const decision = { ...draft.decisionOn(part), to: rewrite.target };
  offerUndo("Your wording was replaced.", () => {
    const isSameSentence = (other) => ["to", "source", "occurrence"].every((name) => other[name] === decision[name]);
    const others = keptDecisions.read().filter((other) => other.written || !isSameSentence(other));
    keptDecisions.write([decision, ...others]);
    showDraft();
  });
}

function setEveryEdit(isUndone) {
  for (const part of draft.parts) part.setEveryEdit(isUndone);
  showSentences();
  onChange();
}

export async function copyResult() {
  say((await copy(draft.text)) ? "Copied." : "The browser forbids copying. Select the result and copy it yourself.");
}

/** A pair from another day is outdated only if its sentence has now been rewritten, or the rewrite rejected. */
function isOutdated({ source }, savedHere) {
  const parts = draft.partsIn(source);
  return parts.some((part) => savedHere.has(source) || part.isTouched || part.text !== part.source);
}

export function saveResult() {
  const [from, to, savedHere] = [$("#source-style").value, rewrite.target, new Set(keptSaves.read())];
  const pairs = draft.pairs.map((pair) => ({ ...pair, from, to }));
  const outcome = savePairs(pairs, (pair) => pair.from === from && pair.to === to && isOutdated(pair, savedHere));
  keptSaves.write([...savedHere.union(new Set(pairs.map((pair) => pair.source)))]);
  say(savingReport(outcome));
}

/** Gives how many examples the style now has. The model gives this version from now on, so the page lets go of it. */
export async function saveExample() {
  const [saved, { text }] = [draft, draft];
  const { examples } = await sendExample(rewrite.source, withoutHalfEmoji(text));
  if (draft === saved && draft.text === text) keepDecisions(draft.setAside);
  return examples;
}

$("#rewrite").addEventListener("input", () => {
  if ($("#rewrite").value === draft.text) return;
  draft.retype($("#rewrite").value);
  showSentences();
  onChange();
});
$("#source-style").addEventListener("change", () => keptSourceStyle.write($("#source-style").value));
$("#more").addEventListener("click", () => {
  rowsShown += ROWS_AT_A_TIME;
  showSentences();
  $("#sentences").children[rowsShown - ROWS_AT_A_TIME].focus();
});
$("#accept-all").addEventListener("click", () => setEveryEdit(false));
$("#undo-all").addEventListener("click", () => setEveryEdit(true));
