// Taking back what removed a person's work, latest first, for as long as the page is open.

import { button, element } from "./dom.js";

/** Gives the function that records a step. `notice` shows the latest, and `fallback` gets the focus after the last. */
export function undoStack(notice, fallback) {
  const steps = [];
  const message = element("span");
  const undo = button("Undo", takeBack, { className: "quiet" });

  function takeBack() {
    steps.pop().revert();
    if (steps.length) {
      message.textContent = steps.at(-1).text;
    } else {
      notice.replaceChildren();
      fallback.focus({ preventScroll: true });
    }
  }

  return (text, revert) => {
    steps.push({ text, revert });
    message.textContent = text;
    notice.replaceChildren(message, undo);
  };
}
