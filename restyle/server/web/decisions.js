// What a person did to a sentence, in a form that can be stored and done again to a later rewrite.
// A decision has the sentence's `source`, which `occurrence` of it that was, its `edits`, any text `written`
// over them, and the words that it was to `keep` at the time.

import { applied, inOrder, merged, moved, overlap } from "./diff.js";
import { dealEdits, withAccepted } from "./parts.js";

const TWO_LETTERS = /^[\p{Lu}\p{Ll}\p{N}]{2}$/u;
const NO_WORD = /[^\p{L}\p{M}\p{N}]/u;

/** One rewrite's source, as the place to which decisions refer. */
export class Decisions {
  #places = new Map();

  /** `parts` are as the model gave them, and `keep` is what it was asked to keep. */
  constructor(source, parts, keep) {
    Object.assign(this, { source, parts, keep });
    this.bounds = new Set([0, ...parts.map((part) => part.end)]);
  }

  of({ start, source, edits, written }) {
    const occurrence = this.wholePlaces(source).indexOf(start);
    return { source, occurrence, edits: moved(edits, 0), written, keep: this.#keptIn(source) };
  }

  /** Where `sentences` start in the source, as whole sentences. */
  wholePlaces(sentences) {
    return this.#placesOf(sentences).whole;
  }

  /**
   * Gives the parts the edits that were decided on. Gives the `text` with all that was typed,
   * the decisions that were `placed`, each with its span, and those `setAside` since their sentence is gone.
   */
  redo(decisions) {
    const taken = new Uint8Array(this.source.length);
    const edits = new Map(this.parts.map((part) => [part, moved(part.edits, part.start)]));
    const [placed, setAside, corrections] = [[], [], []];
    for (const decision of decisions) {
      const found = this.#find(decision, taken) ?? this.#find(withoutStop(decision), taken);
      if (!found) {
        setAside.push(decision);
        continue;
      }
      const { start, end } = found;
      const members = this.parts.filter((part) => overlap(part, found));
      const { edits: decided, written } = this.#underKeep(found, members);
      const isClear = (edit) => !overlap(edit, found) && !isWithin(edit, found);
      for (const part of members) edits.set(part, edits.get(part).filter(isClear));
      const others = members.flatMap((part) => moved(part.edits, part.start)).filter(isClear);
      dealEdits(members, inOrder([...others, ...moved(decided, start)]));
      corrections.push({ start, end, new: written ?? withAccepted(found.source, decided) });
      placed.push({ decision, start, end });
      taken.fill(1, start, end);
    }
    return { text: applied(this.source, inOrder([...[...edits.values()].flat(), ...corrections])), placed, setAside };
  }

  /** A sentence is found even if the person has gone on typing before or after it. */
  #placesOf(sentences) {
    if (!this.#places.has(sentences)) {
      const places = { whole: [], all: [] };
      const isPhrase = /\S\s+\S/.test(sentences); // one word alone would be found all over
      const splitsWord = (at) => !this.bounds.has(at) && TWO_LETTERS.test(this.source.slice(at - 1, at + 1));
      for (let start = -1; sentences && (start = this.source.indexOf(sentences, start + 1)) >= 0; ) {
        const ends = [start, start + sentences.length];
        if (ends.every((at) => this.bounds.has(at))) places.whole.push(start);
        if (!ends.some(splitsWord) && (isPhrase || ends.some((at) => this.bounds.has(at)))) places.all.push(start);
      }
      this.#places.set(sentences, places);
    }
    return this.#places.get(sentences);
  }

  #find(decision, taken) {
    const { whole, all } = this.#placesOf(decision.source);
    const start = whole[decision.occurrence] ?? all[decision.occurrence] ?? whole.at(-1) ?? all.at(-1);
    const end = start + decision.source.length;
    return start === undefined || taken.subarray(start, end).includes(1) ? null : { ...decision, start, end };
  }

  #keptIn(sentence) {
    return this.keep.filter((word) => sentence.toLowerCase().includes(word.toLowerCase()));
  }

  /** If the sentence has other words to keep by now, the model's new edits count, less those that were undone. */
  #underKeep(found, members) {
    const { start, source, edits, written, keep = [] } = found;
    if (String(keep) === String(this.#keptIn(source))) return found;
    const wording = applied(source, edits);
    const offered = members.flatMap((part) => {
      const picked = part.alternatives.find((alternative) => alternative.text === wording);
      return moved(picked?.edits ?? part.proposed, part.start).filter((edit) => isWithin(edit, found));
    });
    const undone = edits.filter((edit) => edit.isUndone);
    const fresh = moved(offered, -start).map((edit) => ({
      ...edit,
      isUndone: undone.some((old) => overlap(old, edit) || (old.start === edit.start && old.end === edit.end)),
    }));
    const [before, after] = [edits, fresh].map((list) => withAccepted(source, list));
    return { edits: fresh, written: written && merged(before, written, after) };
  }
}

const isWithin = (edit, { start, end }) => start <= edit.start && edit.end <= end;

/** The decision less the marks that close its sentence, which the person may have changed since. */
function withoutStop(decision) {
  let { source, written } = decision;
  const lastEdited = decision.edits.at(-1)?.end ?? 0;
  while (source.length > lastEdited && NO_WORD.test(source.at(-1)) && (written ?? source).endsWith(source.at(-1))) {
    [source, written] = [source.slice(0, -1), written && written.slice(0, -1)];
  }
  return { ...decision, source, written };
}
