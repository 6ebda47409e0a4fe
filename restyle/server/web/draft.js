// A rewrite as a person is correcting it. It knows nothing of the page.

import { align } from "./alignment.js";
import { Decisions } from "./decisions.js";
import { Part, partsOf } from "./parts.js";
import { sentenceSpans } from "./segmenting.js";

const spelt = (parts, name) => parts.map((part) => part[name]).join("");
const stateOf = (part) => `${part.start} ${part.end} ${part.text}`;

export class Draft {
  #decisions;
  #redone = new Map(); // from a part's state to the decisions that led to it
  /** Decisions whose sentence is not in the source. It may come back. */
  setAside = [];

  constructor(rewrite, keep = []) {
    this.parts = partsOf(rewrite);
    this.#decisions = new Decisions(rewrite.source, this.parts, keep);
  }

  get text() {
    return spelt(this.parts, "text");
  }

  get isTouched() {
    return this.parts.some((part) => part.isTouched);
  }

  /** Each sentence that now differs from its source. Those that were merged, split or moved make one pair. */
  get pairs() {
    const [parts, text] = [this.parts.flatMap((part) => part.separate()), this.text];
    return blocksOf(parts, text)
      .map(({ from, to, start, end }) => ({
        source: spelt(parts.slice(from, to), "source").trim(),
        text: text.slice(start, end),
      }))
      .filter((pair) => pair.source && pair.text && pair.source !== pair.text);
  }

  /** The parts that lie in `sentences`, wherever the source has those. */
  partsIn(sentences) {
    const lieAt = (start) => this.parts.filter((part) => part.start < start + sentences.length && start < part.end);
    return this.#decisions.wholePlaces(sentences).flatMap(lieAt);
  }

  decisionOn(part) {
    return this.#decisions.of(part);
  }

  /** What the person has done, for `redo`. One that was redone stays as it was made, and so fits its sentence. */
  get decisions() {
    const touched = this.parts.filter((part) => part.isTouched);
    return [...touched.flatMap((part) => this.#redone.get(stateOf(part)) ?? this.decisionOn(part)), ...this.setAside];
  }

  /** A sentence that is still in the text stays as the person left it. Of two decisions on it, the first holds. */
  redo(decisions) {
    const { text, placed, setAside } = this.#decisions.redo(decisions);
    this.setAside = setAside;
    if (text !== this.text) this.retype(text);
    for (const part of this.parts.filter(({ isTouched }) => isTouched)) {
      const within = placed.filter(({ start, end }) => start < part.end && part.start < end);
      if (within.length && within.every(({ start, end }) => part.start <= start && end <= part.end)) {
        this.#redone.set(stateOf(part), within.map(({ decision }) => decision));
      }
    }
  }

  /** Takes the whole text as it now stands. What was typed on the way to it makes no difference. */
  retype(text) {
    const parts = this.parts.flatMap((part) => part.separate());
    for (const part of parts) part.written = null;
    this.parts = stretchesOf(parts, text).flatMap(({ from, to, start, end }) => {
      const [members, written] = [parts.slice(from, to), text.slice(start, end)];
      return spelt(members, "edited") === written ? members : Object.assign(Part.joined(members), { written });
    });
  }
}

/** Runs of parts that make whole sentences. The model's own may be less: the pieces of a long one, say. */
function unitsOf(parts) {
  const starts = new Set(sentenceSpans(spelt(parts, "edited")).map(({ start }) => start));
  const units = [];
  let offset = 0;
  for (const [index, { source, edited }] of parts.entries()) {
    const opens = source.trim() && edited.trim() && starts.has(offset + edited.length - edited.trimStart().length);
    if (opens) units.push({ from: index, to: index + 1 });
    else if (source.trim() || edited.trim()) (units.at(-1) ?? (units[0] = { from: index })).to = index + 1;
    offset += edited.length;
  }
  return units;
}

/** `parts.slice(from, to)` became `text.slice(start, end)`. */
function blocksOf(parts, text) {
  const units = unitsOf(parts);
  const wordings = units.map(({ from, to }) => {
    const members = parts.slice(from, to);
    return { source: spelt(members, "source"), edited: spelt(members, "edited") };
  });
  const blocks = align(wordings, text);
  return blocks.map(({ first, last, start, end }) => ({ from: units[first].from, to: units[last].to, start, end }));
}

/** The blocks and the gaps between them, which cover all parts and all text. A changed gap goes with a block. */
function stretchesOf(parts, text) {
  const blocks = blocksOf(parts, text);
  if (!blocks.length) return [{ from: 0, to: parts.length, start: 0, end: text.length }];
  const gapBetween = (one, next) => ({
    from: one?.to ?? 0,
    to: next?.from ?? parts.length,
    start: one?.end ?? 0,
    end: next?.start ?? text.length,
  });
  const isChanged = ({ from, to, start, end }) => spelt(parts.slice(from, to), "edited") !== text.slice(start, end);
  const isDeleted = (block) => block && block.start === block.end;
  for (const [index, block] of blocks.entries()) {
    if (!isDeleted(block)) continue;
    const left = gapBetween(blocks[index - 1], blocks.slice(index).find((next) => !isDeleted(next)));
    block.start = block.end = isChanged({ ...left, to: block.from }) ? left.start : left.end;
  }
  const gaps = [...blocks, null].map((block, index) => gapBetween(blocks[index - 1], block));
  return gaps.flatMap((gap, index) => {
    const [one, next] = [blocks[index - 1], blocks[index]];
    if (!isChanged(gap)) return next ? [gap, next] : [gap];
    const goesWithNext = !one || isDeleted(next) || (next && isChanged(next) && !isChanged(one));
    if (goesWithNext) Object.assign(next, { from: gap.from, start: gap.start });
    else Object.assign(one, { to: gap.to, end: gap.end });
    return next ?? [];
  });
}
