// The text and its settings: read, held to the server's limits, and kept over a reload.

import { Problem } from "./client.js";
import { $, element } from "./dom.js";
import { keptSettings, keptText, keptToken, latestSettings } from "./storage.js";
import { figure } from "./wording.js";

const LIMITS = JSON.parse($("#form").dataset.limits);

const length = (text) => Array.from(text).length; // in code points, as the server counts
export const withoutHalfEmoji = (text) => text.replace(/\p{Surrogate}/gu, "\ufffd");
const readSettings = () => keptSettings.read() ?? latestSettings.read();
const chosenStyle = () => $("#styles :checked")?.value ?? readSettings().to;

export function readForm() {
  const keep = withoutHalfEmoji($("#keep").value).split(/[,，、]/);
  return {
    text: withoutHalfEmoji($("#text").value),
    to: chosenStyle(),
    strength: $("#force").hidden ? undefined : $("#strength").valueAsNumber,
    keep: keep.map((word) => word.trim()).filter(Boolean),
  };
}

export function checkLimits({ text, keep }) {
  if (length(text) > LIMITS.characters) {
    const [given, most] = [length(text), LIMITS.characters].map(figure);
    throw new Problem(`Your text has ${given} characters, and the most is ${most}. Rewrite it in parts.`);
  }
  if (keep.length > LIMITS.kept) {
    throw new Problem(`You have listed ${figure(keep.length)} words to keep, and the most is ${LIMITS.kept}.`);
  }
  if (keep.some((word) => length(word) > LIMITS.keptCharacters)) {
    throw new Problem(
      `A word or phrase to keep can have at most ${LIMITS.keptCharacters} characters. Put commas between them.`,
    );
  }
}

/** As many of these words as the server takes. */
export const askable = (words) =>
  [...new Set(words)].filter((word) => word && length(word) <= LIMITS.wordCharacters).slice(0, LIMITS.words);

export function restoreForm() {
  const { strength = 0.5, keep = "" } = readSettings();
  $("#text").value ||= keptText.read();
  $("#token").value = keptToken.read();
  $("#lock").hidden = !$("#token").value;
  $("#strength").value = strength;
  $("#keep").value = keep;
}

export function rememberForm() {
  $("#strength-value").textContent = $("#strength").valueAsNumber.toFixed(2);
  keptText.write($("#text").value);
  keptToken.write($("#token").value);
  const settings = { to: chosenStyle(), strength: $("#strength").valueAsNumber, keep: $("#keep").value };
  keptSettings.write(settings);
  latestSettings.write(settings);
}

export function showModel({ model, styles, has_strength: hasStrength, problem }) {
  $("#model").textContent = `model ${model}${problem ? ` (${problem})` : ""}`;
  $("#force").hidden = !hasStrength;
  $("#target").hidden = false;
  const shown = [...$("#styles").querySelectorAll("input")].map((input) => input.value);
  if (JSON.stringify(shown) === JSON.stringify(styles)) return;
  const chosen = styles.includes(chosenStyle()) ? chosenStyle() : styles.at(-1);
  const choices = styles.map((value) =>
    element("label", {}, element("input", { type: "radio", name: "to", value, checked: value === chosen }), value),
  );
  $("#styles").replaceChildren(...choices);
}
