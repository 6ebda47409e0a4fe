// The parts of a rewrite: its sentences, and the white space between them.

import { applied, merged, moved } from "./diff.js";
import { sentenceSpans } from "./segmenting.js";

export const withAccepted = (source, edits) => applied(source, edits.filter((edit) => !edit.isUndone));

/** It lies at `start` in the whole source. Offsets count UTF-16 units, and those of its edits count from there. */
export class Part {
  members = null; // the parts that it was joined from

  constructor(start, source, proposed = [], alternatives = []) {
    Object.assign(this, { start, end: start + source.length, source, proposed, alternatives });
    this.use(proposed);
  }

  /** Several as one, when a person has typed across their bounds. */
  static joined(members) {
    if (members.length === 1) return members[0];
    const { start } = members[0];
    const gathered = (name) => members.flatMap((member) => moved(member[name], member.start - start));
    const part = new Part(start, members.map((member) => member.source).join(""), gathered("proposed"));
    return Object.assign(part, { members, edits: gathered("edits") });
  }

  /** The parts that the model gave, with the edits now in hand. */
  separate() {
    if (this.members) dealEdits(this.members, moved(this.edits, this.start));
    return this.members ?? [this];
  }

  use(edits) {
    this.edits = edits.map((edit) => ({ ...edit, isUndone: false }));
    this.written = null;
  }

  /** What the person typed stays, with the model's words around it changed. */
  setEveryEdit(isUndone) {
    const before = this.edited;
    for (const edit of this.edits) edit.isUndone = isUndone;
    if (this.written !== null) this.write(merged(before, this.written, this.edited));
  }

  write(text) {
    this.written = text === this.edited ? null : text;
  }

  /** Its text but for the typing. */
  get edited() {
    return withAccepted(this.source, this.edits);
  }

  get text() {
    return this.written ?? this.edited;
  }

  get isTouched() {
    return this.text !== applied(this.source, this.proposed);
  }

  /** The alternative whose edits are the ones in hand. */
  get picked() {
    const text = applied(this.source, this.edits);
    return this.alternatives.find((alternative) => alternative.text === text);
  }
}

/** Gives each of some adjacent parts the edits, of the whole source, that lie within it. */
export function dealEdits(parts, edits) {
  for (const part of parts) part.edits = [];
  for (const edit of edits) {
    const around = parts.filter((part) => part.start <= edit.start && edit.end <= part.end);
    const part = around.find(({ source }) => source.trim()) ?? around[0];
    part?.edits.push(...moved([edit], -part.start));
  }
}

/** The server's offsets count code points, and an emoji is two UTF-16 units. */
function inUnits({ source, edits, alternatives }) {
  const units = [0];
  for (const character of source) units.push(units.at(-1) + character.length);
  const converted = (span) => ({ ...span, start: units[span.start], end: units[span.end] });
  const convertedWithEdits = (alternative) => ({ ...converted(alternative), edits: alternative.edits.map(converted) });
  return { source, edits: edits.map(converted), alternatives: alternatives.map(convertedWithEdits) };
}

/** The model's own sentences where it has named them, and elsewhere the browser's. */
function boundsOf({ source, edits, alternatives }) {
  const bounds = new Set([0, source.length]);
  for (const { start, end } of [...sentenceSpans(source), ...alternatives]) bounds.add(start).add(end);
  for (const { start, end } of [...alternatives, ...edits]) {
    for (let inside = start + 1; inside < end; inside++) bounds.delete(inside);
  }
  return [...bounds].sort((one, other) => one - other);
}

export function partsOf(reply) {
  const rewrite = inUnits(reply);
  const { edits, alternatives } = rewrite;
  const bounds = boundsOf(rewrite);
  const takeWhile = (list, holds) => {
    const stop = list.findIndex((item) => !holds(item));
    return list.splice(0, stop < 0 ? list.length : stop);
  };
  return bounds.slice(1).map((end, index) => {
    const start = bounds[index];
    const source = rewrite.source.slice(start, end);
    const offered = takeWhile(alternatives, (alternative) => alternative.end <= end);
    // An insertion at the very end may open the next sentence instead.
    const closes = offered.length
      ? offered[0].chosen && offered[0].edits.at(-1).start === end
      : end === rewrite.source.length || (source.trim() && alternatives[0]?.start !== end);
    const proposed = takeWhile(edits, (edit) => edit.start < end || (edit.end === end && closes));
    const local = offered.map((alternative) => ({ ...alternative, edits: moved(alternative.edits, -start) }));
    return new Part(start, source, moved(proposed, -start), local);
  });
}
