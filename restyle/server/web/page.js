// Keeps the result up to date with the form, with one request in hand at a time.

import { Problem, askAbbreviations, askHealth, askRewrite } from "./client.js";
import { $ } from "./dom.js";
import { askable, checkLimits, readForm, rememberForm, restoreForm, showModel } from "./form.js";
import { showPairs } from "./pairs.js";
import { copyResult, saveExample, saveResult, say, showLastResult, showResult } from "./result.js";
import { useAbbreviations, wordsBeforeStops } from "./segmenting.js";
import { keptDecisions, keptSaves } from "./storage.js";
import { undoStack } from "./undo.js";
import { counted } from "./wording.js";

const PACE = JSON.parse($("#form").dataset.pace);
const MOST_TO_TRY_STRONGER = 2000; // characters
const STRONGER = [0.75, 1];

let latest = new AbortController();
let patience = 1; // doubles at each time-out, so that a retry is not doomed to the same end
let settled;
let isSaving = false; // the button is not disabled meanwhile, or it would lose the focus

/** Gives the health and the rewrite, unless there is nothing to ask yet. */
async function ask(signal) {
  const health = await askHealth(signal); // each time, since a release may bring other styles
  if (!health.styles) {
    $("#lock").hidden = false;
    throw new Problem($("#token").value ? "That is not this server's token." : "Enter this server's token to begin.");
  }
  showModel(health);
  const request = readForm();
  if (!request.text.trim()) return null;
  checkLimits(request);
  const rewrite = await askRewrite(request, signal);
  const words = askable([rewrite.source, rewrite.text].flatMap(wordsBeforeStops));
  return { health, request, rewrite, abbreviations: await askAbbreviations(words, signal) };
}

/** Shows that it is working, and gives up in time. Gives the function that ends both. */
function watch(controller) {
  const allowed = patience * Math.round(PACE.leastSeconds + $("#text").value.length / PACE.charactersASecond);
  const started = Date.now();
  const ticking = setInterval(() => {
    $("#seconds").textContent = `${Math.round((Date.now() - started) / 1000)} s`;
  }, 1000);
  const deadline = setTimeout(() => {
    patience *= 2;
    const message = `There was no answer in ${allowed} seconds. Another try will wait twice as long.`;
    controller.abort(new Problem(message, { canRetry: true }));
  }, 1000 * allowed);
  return () => (clearInterval(ticking), clearTimeout(deadline));
}

function showWorking(isWorking) {
  if (document.activeElement === $(isWorking ? "#retry" : "#stop")) $("#text").focus();
  $("#working").hidden = !isWorking;
  $("#seconds").textContent = "";
  $("#result").ariaBusy = String(isWorking);
  if (isWorking) $("#announcement").textContent = "Working";
}

function showProblem(problem) {
  $("#problem").hidden = !problem;
  $("#problem p").textContent = problem?.message ?? "";
  $("#retry").hidden = !problem?.canRetry;
}

/** More strength is offered only once it has been tried, and has given a rewrite that passes. */
async function offerStronger({ health, request, rewrite }, signal) {
  const isHopeless = !health.has_strength || rewrite.problems.includes("unfamiliar");
  if (rewrite.status !== "failed" || isHopeless || request.text.length > MOST_TO_TRY_STRONGER) return;
  for (const strength of STRONGER.filter((level) => level > request.strength)) {
    const stronger = await askRewrite({ ...request, strength }, signal).catch(() => null);
    if (!stronger || signal.aborted) return;
    if (stronger.status === "changed") {
      const textContent = `Use strength ${strength.toFixed(2)}, which does better`;
      return Object.assign($("#stronger"), { hidden: false, value: strength, textContent });
    }
  }
}

async function refresh(pause) {
  latest.abort(); // closing the connection makes the server drop the request
  const controller = (latest = new AbortController());
  rememberForm();
  showWorking(true);
  showProblem(null);
  const stopWatching = watch(controller);
  if (pause) await new Promise((resolve) => setTimeout(resolve, pause));
  let [found, problem] = [null, null];
  try {
    found = await ask(controller.signal);
  } catch (error) {
    problem = error;
  }
  stopWatching();
  if (controller !== latest) return;
  showWorking(false);
  showProblem(problem);
  $("#empty").hidden = Boolean(found || problem);
  if (found) {
    patience = 1;
    useAbbreviations(found.abbreviations);
    showResult(found);
    offerStronger(found, controller.signal);
  } else {
    if (problem) showLastResult(readForm());
    else $("#result").hidden = true;
    $("#announcement").textContent = "";
  }
}

const update = (pause = 0) => (settled = refresh(pause));

/** Acts on the latest text's result. An earlier one will do only if the page already showed it as such. */
async function whenSettled(act) {
  const wasWorking = !$("#working").hidden;
  for (let awaited; awaited !== settled; ) await (awaited = settled);
  if ($("#result").hidden) return;
  if (wasWorking && !$("#earlier").hidden) say("Your latest text has no result. Press again to use this one.");
  else act();
}

async function saveIntoStyle() {
  if (isSaving) return;
  isSaving = true;
  say("Saving…");
  try {
    const examples = await saveExample();
    await update();
    say(`Saved. The style has ${counted(examples, "example")}.`);
  } catch (problem) {
    say("", `Not saved: ${problem.message}`);
  }
  isSaving = false;
}

const offerUndo = undoStack($("#undo-clear"), $("#text"));

/** Undoing it keeps whatever has been typed since. */
function clear() {
  const [text, decisions, saves] = [$("#text").value, keptDecisions.read(), keptSaves.read()];
  if (text || decisions.length) {
    offerUndo("Cleared.", () => {
      $("#text").value = [text, $("#text").value].filter(Boolean).join("\n\n");
      keptDecisions.write([...decisions, ...keptDecisions.read()]);
      keptSaves.write([...saves, ...keptSaves.read()]);
      update();
    });
  }
  $("#text").value = "";
  $("#text").focus();
  $("#result").hidden = true;
  keptDecisions.write([]);
  keptSaves.write([]);
  update();
}

$("#form").addEventListener("input", () => update(PACE.pauseMs));
$("#form").addEventListener("submit", (event) => {
  event.preventDefault();
  update();
});
$("#copy").addEventListener("click", () => whenSettled(copyResult));
$("#save").addEventListener("click", () => whenSettled(saveResult));
$("#save-example")?.addEventListener("click", () => whenSettled(saveIntoStyle));
$("#retry").addEventListener("click", () => update());
$("#stop").addEventListener("click", () => latest.abort(new Problem("You stopped it.", { canRetry: true })));
$("#stronger").addEventListener("click", () => {
  $("#strength").value = $("#stronger").value;
  $("#copy").focus();
  update();
});
$("#clear").addEventListener("click", clear);
document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey) || event.isComposing) return;
  event.preventDefault();
  if (event.shiftKey) whenSettled(copyResult);
  else update();
});

if (/Mac|iP/.test(navigator.platform)) document.querySelectorAll(".command").forEach((key) => (key.textContent = "⌘"));
restoreForm();
showPairs();
update();
