// What the page says of a rewrite.

const PROBLEMS = {
  style: "Some of the old style may be left.",
  fluency: "It may not read well.",
  meaning: "It may have lost some of the meaning.",
  neutral: "The model finds no style here to turn.",
  unfamiliar: "This is unlike the text that the model learnt from, so it cannot tell.",
  term: "It still has a term that the style forbids.",
};

export const figure = (number) => number.toLocaleString("en");
export const counted = (number, noun) => `${figure(number)} ${noun}${number === 1 ? "" : "s"}`;
export const percent = (share) => `${Math.round(100 * share)}%`;

/** The answer to "can I use this?". `tone` is a class of notice. */
export function verdict({ status, target, quality, problems, edits }, isTouched) {
  if (isTouched) return { tone: "plain", headline: "Your version.", reasons: "The model has not checked it." };
  if (status === "already") return { tone: "good", headline: `Already ${target}.`, reasons: "Nothing was changed." };
  const reasons = problems.map((problem) => PROBLEMS[problem]);
  if (!edits.length) {
    const why = reasons.filter((reason) => reason !== PROBLEMS.style).join(" ");
    const fallback = `The model found no way to make it ${target}.`;
    return { tone: "doubtful", headline: "Not rewritten.", reasons: `${why || fallback} You can type your own above.` };
  }
  if (status === "failed" && quality === null) reasons.push(`It may not be ${target} yet.`);
  if (quality !== null) reasons.push(`The chance that a reader accepts it is ${percent(quality)}.`);
  return status === "changed"
    ? { tone: "good", headline: `Rewritten with ${counted(edits.length, "edit")}.`, reasons: reasons.join(" ") }
    : { tone: "doubtful", headline: "Check this before you use it.", reasons: reasons.join(" ") };
}

export function savingReport({ saved, removed, isKept }) {
  return [
    saved && `Saved ${counted(saved, "pair")} under “Your corrections”.`,
    !saved && "There is nothing to save, since no sentence is rewritten.",
    removed && `Took out ${counted(removed, "earlier pair")} of these sentences.`,
    saved && !isKept && "This browser cannot keep your pairs, so download them before you leave.",
  ].filter(Boolean).join(" ");
}
