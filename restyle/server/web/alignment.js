// Sentence alignment: which sentences of a finished text are the rewrite of which in the source.
// It goes by the texts alone. In doubt it joins neighbours, since a longer pair is still a true one.

import { bestMatches } from "./diff.js";
import { sentenceSpans, wordsOf } from "./segmenting.js";

const ALIKE = 0.5; // two sentences that share more of their words than this are versions of one
const FEWEST_LETTERS = 4; // that neighbours trade an "a" or a "the" is chance
const NEARBY = 5; // blocks, within which one rare word counts as moved

/**
 * `units` are the source's sentences, each with its `source` and the `edited` text that was typed over.
 * Gives blocks in order: units `first` to `last` became `text.slice(start, end)`, which is empty if they were deleted.
 */
export function align(units, text) {
  // A unit is split as the text is, so that what was not touched matches exactly.
  const before = units.flatMap(({ source, edited }, unit) =>
    sentenceSpans(edited).map(({ start, end }, index) => ({
      unit,
      text: edited.slice(start, end),
      source: index ? "" : source,
    })),
  );
  const after = sentenceSpans(text).map((span) => ({ ...span, text: text.slice(span.start, span.end) }));
  let blocks = matchedBlocks(before, after);
  blocks = joined(blocks, sharedUnits(blocks));
  blocks = joined(blocks, [...movedWords(blocks), ...mergesAndSplits(blocks)]);
  blocks = joined(blocks, additions(blocks, text));
  return blocks
    .filter((block) => block.before.length)
    .map((block) => ({
      first: block.before[0].unit,
      last: block.before.at(-1).unit,
      start: block.after[0]?.start ?? 0,
      end: block.after.at(-1)?.end ?? 0,
    }));
}

/** Some sentences before the typing, and those that took their place. Either may be none. */
class Block {
  #changes;

  constructor(before, after) {
    Object.assign(this, { before, after });
    this.surplus = after.length - before.length;
    this.isIntact = !this.surplus && before.every((sentence, index) => sentence.text === after[index].text);
  }

  /** The words that it `lost` and `gained`. `content` is those lost that the model had not put there. */
  get changes() {
    if (this.#changes) return this.#changes;
    const [edited, typed] = [this.before, this.after].map((side) => side.flatMap(({ text }) => wordsOf(text)));
    const source = this.before.flatMap((sentence) => wordsOf(sentence.source));
    const lost = without(edited, typed);
    const gained = without(without(typed, edited), without(source, edited));
    const content = typed.length ? without(lost, without(edited, source)) : lost;
    return (this.#changes = { lost, gained, content });
  }
}

/** Each of `others` takes away one word at most. */
function without(words, others) {
  const counts = new Map();
  for (const word of others) counts.set(word, (counts.get(word) ?? 0) + 1);
  return words.filter((word) => counts.set(word, (counts.get(word) ?? 0) - 1).get(word) < 0);
}

/** Dice's coefficient. */
function sharedShare(words, others) {
  let shared = 0;
  for (const word of words) if (others.has(word)) shared++;
  return shared && (2 * shared) / (words.size + others.size);
}

function similarity(old, fresh) {
  old.wordings ??= [old.text, old.source].map((text) => new Set(wordsOf(text)));
  fresh.words ??= new Set(wordsOf(fresh.text));
  return Math.max(sharedShare(old.wordings[0], fresh.words), sharedShare(old.wordings[1], fresh.words));
}

/** An exact match outweighs two near ones, or swapped sentences of one pattern would be taken for each other. */
function score(old, fresh) {
  if (fresh.text === old.text || fresh.text === old.source) return 1;
  const share = similarity(old, fresh);
  return share > ALIKE ? 0.49 * share : 0;
}

/** A block for each match, and whatever `between` makes of the sentences between two. */
function blocksAround(matches, before, after, between) {
  let [oldDone, freshDone] = [0, 0];
  return [...matches, [before.length, after.length]].flatMap(([row, column]) => {
    const [old, fresh] = [before.slice(oldDone, row), after.slice(freshDone, column)];
    [oldDone, freshDone] = [row + 1, column + 1];
    const unmatched = old.length || fresh.length ? between(old, fresh) : [];
    return row < before.length ? [...unmatched, new Block([before[row]], [after[column]])] : unmatched;
  });
}

function matchedBlocks(before, after) {
  return blocksAround(bestMatches(before, after, score), before, after, rewordedBlocks);
}

/** Where the number of sentences is the same, it is enough that two are more like each other than like the next. */
function rewordedBlocks(before, after) {
  const share = (row, column) => (before[row] && after[column] ? similarity(before[row], after[column]) : 0);
  const standsOut = (index) =>
    [index - 1, index + 1].every((next) => share(index, index) > Math.max(share(index, next), share(next, index)));
  const matched = before.length === after.length ? [...before.keys()].filter(standsOut) : [];
  const matches = matched.map((index) => [index, index]);
  return blocksAround(matches, before, after, (old, fresh) => [new Block(old, fresh)]);
}

/** A link is two indices. It makes one block of those two and all between them. */
function joined(blocks, links) {
  const reach = [...blocks.keys()];
  for (const link of links) reach[Math.min(...link)] = Math.max(reach[Math.min(...link)], ...link);
  const result = [];
  for (let first = 0, last = 0; first < blocks.length; first = ++last) {
    for (let index = first; index <= last; index++) last = Math.max(last, reach[index]);
    const run = blocks.slice(first, last + 1);
    const side = (name) => run.flatMap((block) => block[name]);
    result.push(first === last ? blocks[first] : new Block(side("before"), side("after")));
  }
  return result;
}

function sharedUnits(blocks) {
  const sourced = [...blocks.keys()].filter((index) => blocks[index].before.length);
  const links = sourced.slice(1).map((index, place) => [sourced[place], index]);
  return links.filter(([one, next]) => blocks[one].before.at(-1).unit === blocks[next].before[0].unit);
}

/** Links a block that lost words to one that gained them. The farther apart they are, the more it takes. */
function movedWords(blocks) {
  const changed = [...blocks.keys()].filter((index) => !blocks[index].isIntact);
  const gains = blocks.map((block) => (block.isIntact ? null : new Set(block.changes.gained)));
  const passed = (from, to) => blocks[from].changes.content.filter((word) => gains[to].has(word));
  const isEmptied = (index) => !blocks[index].after.length;

  /** Whether the words are a phrase or a whole sentence, and most of what changed. */
  function isMove(words, from, to) {
    const { content } = blocks[from].changes;
    const isPhrase = words.length > 1 || (isEmptied(from) && words.length === 1 && content.length === 1);
    return isPhrase && 2 * words.length >= Math.min(content.length, gains[to].size);
  }

  function isLinked(one, other) {
    const [forth, back] = [passed(one, other), passed(other, one)];
    if (!forth.length && !back.length) return false;
    if (isMove(forth, one, other) || isMove(back, other, one)) return true;
    const words = [...forth, ...back];
    if (other === one + 1) {
      const isRemnant = (forth.length && isEmptied(one)) || (back.length && isEmptied(other));
      return isRemnant || words.join("").length >= FEWEST_LETTERS;
    }
    if (other - one > NEARBY) return false;
    const nearby = blocks.slice(one, other + 1).flatMap(({ before }) => before.flatMap(({ text }) => wordsOf(text)));
    return words.some((word) => word.length >= FEWEST_LETTERS && nearby.indexOf(word) === nearby.lastIndexOf(word));
  }

  return changed.flatMap((one, place) =>
    changed.slice(place + 1).filter((other) => isLinked(one, other)).map((other) => [one, other]),
  );
}

/** A sentence may go into its neighbour, come out of it, or change places with it, all in other words. */
function mergesAndSplits(blocks) {
  const isClause = (words, replaced) => words.length >= 3 || words.length - replaced.length >= 2;
  return blocks.flatMap(({ surplus }, index) => {
    if (!surplus) return [];
    const tookPart = ({ changes: { lost, gained } }) => (surplus < 0 ? isClause(gained, lost) : isClause(lost, gained));
    const neighbours = [index - 1, index + 1].filter((next) => blocks[next] && tookPart(blocks[next]));
    const swapped = blocks[index + 2]?.surplus * surplus < 0 ? [index + 2] : [];
    return [...neighbours, ...swapped].map((other) => [index, other]);
  });
}

/** An added sentence, such as "Thank you!", goes with its neighbours on that line. A mere repeat goes with none. */
function additions(blocks, text) {
  const known = new Set(blocks.flatMap((block) => block.before.flatMap(({ text, source }) => [text, source])));
  const shareLine = (one, next) => !text.slice(one.after.at(-1)?.end, next.after[0]?.start).includes("\n");
  return blocks.flatMap((block, index) => {
    if (block.before.length || block.after.every((sentence) => known.has(sentence.text))) return [];
    const neighbours = [index - 1, index + 1].filter((next) => blocks[next]);
    const onLine = neighbours.filter((next) => shareLine(blocks[Math.min(index, next)], blocks[Math.max(index, next)]));
    return (onLine.length ? onLine : neighbours).map((next) => [index, next]);
  });
}
