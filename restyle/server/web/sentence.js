// One sentence in the list of changes: its diff, a switch for each edit, other wordings and the evidence.

import { commonEnds } from "./diff.js";
import { button, element } from "./dom.js";
import { percent } from "./wording.js";

const DOUBTFUL = 0.5; // as in restyle/rewriting/status.py

const change = (edit) => [edit.old && element("del", {}, edit.old), edit.new && element("ins", {}, edit.new)];

function diff({ source, edits, written }) {
  if (written !== null) return retypedDiff(source, written);
  const nodes = [];
  let done = 0;
  for (const edit of edits.filter(({ isUndone }) => !isUndone)) {
    nodes.push(source.slice(done, edit.start), ...change(edit));
    done = edit.end;
  }
  return [...nodes, source.slice(done)];
}

function retypedDiff(source, written) {
  const [old, fresh] = [source, written].map((text) => text.split(/(\s+)/));
  const [start, end] = commonEnds(old, fresh);
  const middle = (words) => words.slice(start, words.length - end).join("");
  const changed = change({ old: middle(old), new: middle(fresh) });
  return [old.slice(0, start).join(""), ...changed, old.slice(old.length - end).join("")];
}

function described(edit) {
  const [old, fresh] = [edit.old, edit.new].map((text) => text && (text.trim() || "a space"));
  if (old && fresh) return `${old} → ${fresh}`;
  return old ? `remove ${old}` : `add ${fresh}`;
}

function editSwitch(edit, onToggle) {
  const onchange = ({ target }) => {
    edit.isUndone = !target.checked;
    onToggle();
  };
  const box = element("input", { type: "checkbox", checked: !edit.isUndone, onchange });
  return element("label", { className: "edit" }, box, element("span", { dir: "auto" }, described(edit)));
}

function evidence({ edits }) {
  const lines = [...new Set(edits.flatMap((edit) => edit.evidence))];
  if (!lines.length) return null;
  const list = element("ul", {}, ...lines.map((line) => element("li", { dir: "auto" }, line)));
  return element("details", { className: "evidence" }, element("summary", {}, "Evidence"), list);
}

/** In a long text, this shows which sentence to look at. */
function qualityBadge({ alternatives: [first] }) {
  if (!first?.chosen) return null;
  const className = first.quality < DOUBTFUL ? "quality doubtful" : "quality";
  return element("span", { className, title: "The chance that a reader accepts it" }, percent(first.quality));
}

function otherWordings(part, group, onPick) {
  const others = part.alternatives.filter(({ chosen }) => !chosen).length;
  if (!others) return null;
  const choices = part.alternatives.map((alternative) => {
    const radio = element("input", { type: "radio", name: group, onchange: () => onPick(alternative) });
    const wording = element("span", { dir: "auto" }, alternative.text);
    return element("label", {}, radio, wording, element("span", { className: "faint" }, percent(alternative.quality)));
  });
  const legend = element("legend", {}, "With the chance that a reader accepts each");
  const summary = element("summary", {}, `Other wordings (${others})`);
  return element("details", { className: "wordings" }, summary, element("fieldset", {}, legend, ...choices));
}

/**
 * `onChange` is called when the person has changed the part, and `onDiscard` before that costs what they typed.
 * What has the focus is never redrawn.
 */
export function sentenceRow(part, index, { onChange, onDiscard }) {
  const [line, switches, why] = [element("div"), element("div", { className: "row" }), element("div")];
  const reset = button("Reset", () => use(part.proposed), { className: "quiet" });
  const wordings = otherWordings(part, `wording-${index}`, (alternative) => use(alternative.edits));
  const badge = qualityBadge(part);
  const head = element("div", { className: "head" }, line, badge, reset);
  const row = element("li", { tabIndex: -1 }, head, switches, wordings, why);

  function showText() {
    line.replaceChildren(element("p", { className: "diff", dir: "auto" }, ...diff(part)));
    if (document.activeElement === reset) row.focus();
    reset.hidden = !part.isTouched;
    if (badge) badge.hidden = part.isTouched;
  }

  function show() {
    const isRetyped = part.written !== null;
    const onToggle = () => (showText(), onChange());
    switches.replaceChildren(...(isRetyped ? [] : part.edits.map((edit) => editSwitch(edit, onToggle))));
    why.replaceChildren((!isRetyped && evidence(part)) || "");
    wordings?.querySelectorAll("input").forEach((radio, place) => {
      radio.checked = !isRetyped && part.alternatives[place] === part.picked;
    });
    showText();
  }

  function use(edits) {
    if (part.written !== null) onDiscard(part);
    part.use(edits);
    show();
    onChange();
  }

  show();
  return row;
}
