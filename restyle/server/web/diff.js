// Edits of a text, and how two texts differ. An edit puts `new` in place of the text from `start` to `end`.

import { tokensOf } from "./segmenting.js";

const SLACK = 25; // how far an item may drift, beyond the difference in length
const MOST_COMPARISONS = 2_000_000; // past it, only the common ends are matched

export const moved = (edits, by) => edits.map((edit) => ({ ...edit, start: edit.start + by, end: edit.end + by }));
export const inOrder = (edits) => edits.toSorted((one, other) => one.start - other.start || one.end - other.end);
export const overlap = (one, other) => one.start < other.end && other.start < one.end;

export function applied(source, edits) {
  let [text, done] = ["", 0];
  for (const edit of edits) {
    text += source.slice(done, edit.start) + edit.new;
    done = edit.end;
  }
  return text + source.slice(done);
}

/** How many items two strings or lists share at their start, and how many more at their end. */
export function commonEnds(one, other, isSame = Object.is) {
  const most = Math.min(one.length, other.length);
  let [start, end] = [0, 0];
  while (start < most && isSame(one[start], other[start])) start++;
  while (start + end < most && isSame(one.at(-1 - end), other.at(-1 - end))) end++;
  return [start, end];
}

/** The index pairs, in order, with the highest total score. Equal items score 1, and 0 is no match. */
export function bestMatches(one, other, score) {
  const [start, end] = commonEnds(one, other, (item, otherItem) => score(item, otherItem) === 1);
  const middle = bandedMatches(one.slice(start, one.length - end), other.slice(start, other.length - end), score);
  return [
    ...Array.from({ length: start }, (_, index) => [index, index]),
    ...middle.map(([row, column]) => [start + row, start + column]),
    ...Array.from({ length: end }, (_, index) => [one.length - end + index, other.length - end + index]),
  ];
}

/** Needleman-Wunsch, in a band around the diagonal. */
function bandedMatches(one, other, score) {
  const surplus = other.length - one.length;
  if (one.length * Math.min(other.length, Math.abs(surplus) + 2 * SLACK) > MOST_COMPARISONS) return [];
  const firstColumn = (row) => Math.max(0, row + Math.min(0, surplus) - SLACK);
  const lastColumn = (row) => Math.min(other.length - 1, row + Math.max(0, surplus) + SLACK);
  const totals = new Array(one.length);
  const bestFrom = (row, column) => totals[row]?.[column - firstColumn(row)] ?? 0;
  for (let row = one.length - 1; row >= 0; row--) {
    totals[row] = new Float64Array(lastColumn(row) - firstColumn(row) + 1);
    for (let column = lastColumn(row); column >= firstColumn(row); column--) {
      const matched = score(one[row], other[column]) + bestFrom(row + 1, column + 1);
      totals[row][column - firstColumn(row)] = Math.max(matched, bestFrom(row + 1, column), bestFrom(row, column + 1));
    }
  }
  const matches = [];
  for (let [row, column] = [0, 0]; bestFrom(row, column) > 0; ) {
    if (bestFrom(row, column) === bestFrom(row + 1, column)) row++;
    else if (bestFrom(row, column) === bestFrom(row, column + 1)) column++;
    else matches.push([row++, column++]);
  }
  return matches;
}

/** The edits, of whole words, that turn one text into another. */
function wordEdits(before, after) {
  const [old, fresh] = [before, after].map(tokensOf);
  const matches = bestMatches(old, fresh, (token, otherToken) => Number(token === otherToken));
  const edits = [];
  let [oldDone, freshDone, start] = [0, 0, 0];
  for (const [row, column] of [...matches, [old.length, fresh.length]]) {
    const end = start + old.slice(oldDone, row).join("").length;
    if (row > oldDone || column > freshDone) edits.push({ start, end, new: fresh.slice(freshDone, column).join("") });
    [oldDone, freshDone, start] = [row + 1, column + 1, end + old[row]?.length];
  }
  return edits;
}

/** A three-way merge of two changes to `base`. Where they clash, `typed` wins. */
export function merged(base, typed, other) {
  const padded = ` ${base}`; // so that the first word is like any other
  const [typedEdits, otherEdits] = [typed, other].map((text) => wordEdits(padded, ` ${text}`));
  // Nothing is added to an end of the text that the person has rewritten.
  const widened = ({ start, end }) =>
    start === end ? { start, end } : { start: start || -1, end: end < padded.length ? end : Infinity };
  const isTypedToo = (edit, typedEdit) =>
    edit.start === typedEdit.start && edit.new && typedEdit.new.includes(edit.new);
  const clash = (edit, typedEdit) => overlap(edit, widened(typedEdit)) || isTypedToo(edit, typedEdit);
  const fitting = otherEdits.filter((edit) => !typedEdits.some((typedEdit) => clash(edit, typedEdit)));
  return applied(padded, inOrder([...fitting, ...typedEdits])).replace(/^ /, "");
}
