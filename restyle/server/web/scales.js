// The papers' ratings on the review page. Without `--scales` there are none, and all this does nothing.

const scales = [...document.querySelectorAll("#scales fieldset")];
const chosen = (scale) => scale.querySelector(":checked");

export const unrated = () => scales.find((scale) => !chosen(scale))?.querySelector("input");

export const ratings = () => Object.fromEntries(scales.map(chosen).map(({ name, value }) => [name, Number(value)]));

export const clearRatings = () => scales[0]?.form.reset();

/** A digit goes to the first scale that has no rating. Gives whether the key was for the scales. */
export function typeRating(key) {
  const isDigit = /^\d$/.test(key);
  const input = isDigit
    ? unrated()?.closest("fieldset").querySelector(`[value="${key}"]`)
    : key === "backspace" && scales.map(chosen).findLast(Boolean);
  if (!input) return false;
  input.checked = isDigit;
  input.focus();
  return true;
}
