// A rewrite as a person is correcting it. It knows nothing of the page.

const applied = (source, edits) =>
  edits.reduceRight((text, edit) => text.slice(0, edit.start) + edit.new + text.slice(edit.end), source);
const moved = (edits, by) => edits.map((edit) => ({ ...edit, start: edit.start + by, end: edit.end + by }));

/** A sentence, or the white space between two. Offsets count UTF-16 units from its start. */
export class Part {
  constructor(source, proposed = [], alternatives = []) {
    Object.assign(this, { source, proposed, alternatives });
    this.reset();
  }

  /** Several as one, when a person types across their bounds. */
  static joined(parts) {
    if (parts.length === 1) return parts[0];
    let [source, proposed] = ["", []];
    for (const part of parts) {
      proposed.push(...moved(part.proposed, source.length));
      source += part.source;
    }
    return new Part(source, proposed);
  }

  reset() {
    this.use(this.proposed);
  }

  use(edits) {
    this.edits = edits.map((edit) => ({ ...edit, isUndone: false }));
    this.written = null;
  }

  get text() {
    return this.written ?? applied(this.source, this.edits.filter((edit) => !edit.isUndone));
  }

  get isTouched() {
    return this.text !== applied(this.source, this.proposed);
  }

  get isBlank() {
    return !this.source.trim();
  }

  /** The alternative whose edits are the ones in hand. */
  get picked() {
    const text = applied(this.source, this.edits);
    return this.alternatives.find((alternative) => alternative.text === text);
  }
}

export class Draft {
  constructor(rewrite) {
    this.parts = partsOf(inUnits(rewrite));
  }

  get text() {
    return this.parts.map((part) => part.text).join("");
  }

  get isTouched() {
    return this.parts.some((part) => part.isTouched);
  }

  /** Each sentence that now differs from its source. */
  get pairs() {
    return this.parts
      .map((part) => ({ source: part.source.trim(), text: part.text.trim() }))
      .filter(({ source, text }) => source && text && source !== text);
  }

  /** What the person has done, for `redo`. */
  get decisions() {
    const seen = new Map();
    return this.parts.flatMap((part) => {
      const { source, edits, written } = part;
      const occurrence = seen.get(source) ?? 0;
      seen.set(source, occurrence + 1);
      return part.isTouched ? [{ source, occurrence, edits, written }] : [];
    });
  }

  /** A sentence that is still in the text stays as the person left it. */
  redo(decisions) {
    for (const { source, occurrence, edits, written } of decisions) {
      const runs = this.#runsOf(source);
      const run = runs[occurrence] ?? runs.at(-1);
      if (run) Object.assign(this.#join(...run), { edits, written });
    }
  }

  /** Take the whole text as it was retyped, and credit the change to the sentences that it touches. */
  retype(text, caret) {
    const old = this.text;
    // Of a letter typed beside its like, only the caret tells which is the new one.
    const tail = old.endsWith(text.slice(caret)) ? text.length - caret : 0;
    const [start, alike] = commonEnds(old.slice(0, old.length - tail), text.slice(0, text.length - tail));
    const kept = tail + alike;
    const end = old.length - kept;
    let offset = 0;
    const spans = this.parts.map((part) => [offset, (offset += part.text.length)]);
    let first = spans.findIndex(([, to]) => to > start || (to === start && start === end));
    let last = Math.max(first, spans.findIndex(([, to]) => to >= end));
    if (first === last && this.parts[first].isBlank) {
      const opensNext = end === spans[first][1] && last + 1 < spans.length;
      if (opensNext && start === end) first = last += 1;
      else if (first > 0) first -= 1;
      else last = Math.min(last + 1, spans.length - 1);
    }
    const part = this.#join(first, last);
    const written = text.slice(spans[first][0], spans[last][1] + text.length - old.length);
    part.written = null;
    if (part.text !== written) part.written = written;
  }

  #join(first, last) {
    const part = Part.joined(this.parts.slice(first, last + 1));
    this.parts.splice(first, last - first + 1, part);
    return part;
  }

  /** The first and last index of each run of parts that spells `source`. */
  #runsOf(source) {
    return this.parts.flatMap((_, first) => {
      let [last, length] = [first, 0];
      while (length < source.length && last < this.parts.length && source.startsWith(this.parts[last].source, length)) {
        length += this.parts[last++].source.length;
      }
      return length === source.length ? [[first, last - 1]] : [];
    });
  }
}

/** How many items two strings or lists share at their start, and how many more at their end. */
export function commonEnds(one, other) {
  const most = Math.min(one.length, other.length);
  let [start, end] = [0, 0];
  while (start < most && one[start] === other[start]) start++;
  while (start + end < most && one.at(-1 - end) === other.at(-1 - end)) end++;
  return [start, end];
}

/** The server's offsets count code points, and an emoji is two UTF-16 units. */
function inUnits({ source, edits, alternatives }) {
  const units = [0];
  for (const character of source) units.push(units.at(-1) + character.length);
  const converted = (span) => ({ ...span, start: units[span.start], end: units[span.end] });
  return {
    source,
    edits: edits.map(converted),
    alternatives: alternatives.map((own) => ({ ...converted(own), edits: own.edits.map(converted) })),
  };
}

/** The model's own sentences where it has named them, and elsewhere the browser's. */
function boundsOf({ source, edits, alternatives }) {
  const bounds = new Set([0, source.length]);
  for (const { segment, index } of new Intl.Segmenter(undefined, { granularity: "sentence" }).segment(source)) {
    bounds.add(index + segment.length - segment.trimStart().length).add(index + segment.trimEnd().length);
  }
  for (const { start, end } of alternatives) bounds.add(start).add(end);
  for (const { start, end } of [...alternatives, ...edits]) {
    for (let inside = start + 1; inside < end; inside++) bounds.delete(inside);
  }
  return [...bounds].sort((one, other) => one - other);
}

function partsOf(rewrite) {
  const [edits, alternatives] = [[...rewrite.edits], [...rewrite.alternatives]];
  const bounds = boundsOf(rewrite);
  const takeWhile = (list, holds) => {
    const stop = list.findIndex((item) => !holds(item));
    return list.splice(0, stop < 0 ? list.length : stop);
  };
  return bounds.slice(1).map((end, index) => {
    const start = bounds[index];
    const source = rewrite.source.slice(start, end);
    const own = takeWhile(alternatives, (alternative) => alternative.end <= end);
    // An insertion at the very end may open the next sentence instead.
    const closes = own.length
      ? own[0].chosen && own[0].edits.at(-1).start === end
      : end === rewrite.source.length || (source.trim() && alternatives[0]?.start !== end);
    const proposed = takeWhile(edits, (edit) => edit.start < end || (edit.end === end && closes));
    const local = own.map((alternative) => ({ ...alternative, edits: moved(alternative.edits, -start) }));
    return new Part(source, moved(proposed, -start), local);
  });
}
