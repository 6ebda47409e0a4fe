// The review page. It moves on only when the server has said that a verdict is on the disk.

import { askItems, sendVerdict, sendWithdrawal } from "./client.js";
import { $, element } from "./dom.js";
import { clearRatings, ratings, typeRating, unrated } from "./scales.js";
import { keptCorrections, keptShortcuts } from "./storage.js";

let rater;
let items = new Map(); // by their codes
let queue = []; // the codes still to review, from the one on show
let done = []; // the verdicts, oldest first
let isWaiting = false;

const [OLD, NEW] = [1, 2]; // places in a part of an item, after the text that both sides have
const textOf = ({ parts }, side) => parts.map((part) => part[0] + part[side]).join("");
const marked = ({ parts }, side) => parts.flatMap((part) => [part[0], part[side] && element("mark", {}, part[side])]);
const current = () => items.get(queue[0]);
const isCorrecting = () => !$("#correcting").hidden;
const nameOf = ({ accepted, correction }) => (accepted ? "accepted" : correction ? "corrected" : "rejected");

/** Each rewrite has its own, since an undo can leave one for later. With no `text`, it is dropped. */
function keepCorrection(item, text) {
  const { [item]: _, ...others } = keptCorrections.read();
  keptCorrections.write(text === undefined ? others : { ...others, [item]: text });
}

function say(news, problem = "") {
  $("#last").textContent = news;
  $("#problem").textContent = problem;
}

function show() {
  const item = current();
  $("#count").textContent = `${done.length} of ${items.size} done`;
  Object.assign($("#progress"), { hidden: false, max: items.size, value: done.length });
  [$("#item").hidden, $("#finished").hidden, $("#undo").hidden] = [!item, Boolean(item), !done.length];
  clearRatings();
  if (item) showItem(item);
  else showTally();
}

function showItem(item) {
  $("#target").textContent = item.target;
  $("#description").textContent = item.description;
  $("#source").replaceChildren(...marked(item, OLD));
  $("#output").replaceChildren(...marked(item, NEW));
  const output = textOf(item, NEW);
  $("#remark").textContent = output === textOf(item, OLD) ? "(unchanged)" : output.trim() ? "" : "(empty)";
  $("#use").textContent = item.heldOut
    ? "Models are tested on this text, so your correction is kept but never trained on."
    : "Your correction becomes a training pair, for the methods that learn from pairs.";
  showCorrection(keptCorrections.read()[item.item] ?? null);
}

function showTally() {
  const count = (name) => done.filter((verdict) => nameOf(verdict) === name).length;
  $("#tally").textContent =
    `You accepted ${count("accepted")}, rejected ${count("rejected")} and corrected ${count("corrected")}.`;
  $("#correcting").hidden = true;
  $("#finished").focus();
}

/** With null, the verdicts' buttons show in its place. */
function showCorrection(text) {
  [$("#correcting").hidden, $("#verdicts").hidden] = [text === null, text !== null];
  $("#correction").value = text ?? "";
  $(text === null ? "#item" : "#correction").focus();
}

/** Nothing else is taken meanwhile, or a key could judge a rewrite that nobody has seen. */
async function change(request, failure, then) {
  isWaiting = $("#correction").readOnly = true;
  try {
    await request;
  } catch (problem) {
    return say("", `${failure} ${problem.message}`);
  } finally {
    isWaiting = $("#correction").readOnly = false;
  }
  then();
  show();
}

function isRated() {
  const lacking = unrated();
  if (lacking) say("", `Rate the ${lacking.name} first.`);
  lacking?.focus();
  return !lacking;
}

function record(accepted, correction = null) {
  if (!current() || !isRated()) return;
  const verdict = { item: queue[0], accepted, correction };
  change(sendVerdict({ rater, ...verdict, ratings: ratings() }), "This verdict is not saved.", () => {
    queue.shift();
    done.push(verdict);
    keepCorrection(verdict.item);
    say(`Saved: you ${nameOf(verdict)} rewrite ${done.length}.`);
  });
}

function saveCorrection() {
  const text = $("#correction").value.trim();
  if (text && text !== textOf(current(), NEW).trim()) record(false, text);
  else say("", "Write a correction that differs from the rewrite, or cancel.");
}

function cancelCorrection() {
  keepCorrection(queue[0]);
  say("");
  showCorrection(null);
}

function skip() {
  if (!current()) return;
  queue.push(queue.shift());
  say(queue.length > 1 ? "Skipped. It comes again at the end." : "This is the only one left.");
  show();
}

function undo() {
  const verdict = done.at(-1);
  if (!verdict) return;
  change(sendWithdrawal({ rater, item: verdict.item }), "The verdict still stands.", () => {
    queue.unshift(done.pop().item);
    if (verdict.correction) keepCorrection(verdict.item, verdict.correction);
    say(`Undone: you had ${nameOf(verdict)} this rewrite.`);
  });
}

const ACTIONS = {
  accept: () => record(true),
  reject: () => record(false),
  correct: () => current() && isRated() && showCorrection(textOf(current(), NEW)),
  save: saveCorrection,
  cancel: cancelCorrection,
  skip,
  undo,
};
const KEYS = { a: "accept", r: "reject", c: "correct", s: "skip", u: "undo" };

/** In a layout with no Latin letters or no unshifted digits, a key counts by its place. */
function keyOf({ key, code }) {
  const [, place] = code.match(/^(?:Key|Digit)(.)$/) ?? [];
  return (place && !/^[a-z\d]$/i.test(key) ? place : key).toLowerCase();
}

function actionOf(event) {
  const key = keyOf(event);
  if (isCorrecting() && key === "escape") return "cancel";
  if (event.target === $("#correction")) return key === "enter" && !event.shiftKey && "save";
  if (!$("#shortcuts").checked) return false;
  if (!isWaiting && !event.repeat && current() && typeRating(key)) event.preventDefault();
  return !isCorrecting() && KEYS[key];
}

document.addEventListener("keydown", (event) => {
  const action = !(event.ctrlKey || event.metaKey || event.altKey || event.isComposing) && actionOf(event);
  if (!action) return;
  event.preventDefault();
  if (!isWaiting && !event.repeat) ACTIONS[action]();
});
for (const [name, action] of Object.entries(ACTIONS)) {
  // The second half of a double click would judge the next rewrite.
  $(`#${name}`).onclick = ({ detail }) => void (detail < 2 && !isWaiting && action());
}
$("#correction").oninput = ({ target }) => keepCorrection(queue[0], target.value);
$("#shortcuts").checked = keptShortcuts.read();
$("#shortcuts").onchange = ({ target }) => keptShortcuts.write(target.checked);

try {
  const review = await askItems();
  ({ rater, done } = review);
  items = new Map(review.items.map((item) => [item.item, item]));
  const finished = new Set(done.map(({ item }) => item));
  const isBeingCorrected = (code) => Number(code in keptCorrections.read());
  queue = [...items.keys()].filter((code) => !finished.has(code));
  queue.sort((one, other) => isBeingCorrected(other) - isBeingCorrected(one));
  $("#rater").textContent = `as ${rater}`;
  show();
} catch (problem) {
  say("", problem.message);
}
