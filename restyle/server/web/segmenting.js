// Sentences and words, in any language.

const SENTENCES = new Intl.Segmenter(undefined, { granularity: "sentence" });
const WORDS = new Intl.Segmenter(undefined, { granularity: "word" });
// Unicode's rules go on past a stop if a small letter follows.
const STOP = /[.!?]["'”’)\]]*\s|\n|[。！？](?=\p{L})|$/gu;
const BEFORE_STOP = /(?<![\p{L}\p{N}.'’-])([\p{L}\p{N}.'’-]*)\.(?!\S)/gu;
const LOOK_BACK = 40; // characters, which is more than any abbreviation has
const MOST_REMEMBERED = 20_000;

let abbreviations = new Map();

/** Each keystroke asks about nearly the same sentences as the last. */
function memoized(compute) {
  const results = new Map();
  return (text) => {
    if (results.size > MOST_REMEMBERED) results.clear();
    return results.get(text) ?? results.set(text, compute(text)).get(text);
  };
}

const unicodeSpans = memoized((text) =>
  Array.from(SENTENCES.segment(text), ({ segment, index }) => ({
    start: index + segment.length - segment.trimStart().length,
    end: index + segment.trimEnd().length,
  })).filter(({ start, end }) => start < end),
);

/** The words that may be abbreviations, for the server to tell. */
export const wordsBeforeStops = (text) => Array.from(text.matchAll(BEFORE_STOP), ([, word]) => word);

/** For each, the kinds of word that its sentence may go on with. */
export const useAbbreviations = (known) => (abbreviations = new Map(Object.entries(known)));

function goesOn(text, last, start) {
  if (text[last.end - 1] !== "." || /[^ \u00a0]/.test(text.slice(last.end, start))) return false;
  const word = wordsBeforeStops(text.slice(Math.max(0, last.end - LOOK_BACK), last.end)).at(-1);
  const kind = /\p{Lu}/u.test(text[start]) ? "capital" : /\d/.test(text[start]) ? "digit" : "other";
  return abbreviations.get(word)?.includes(kind);
}

/** The start and end of each sentence. Only white space lies outside them. */
export function sentenceSpans(text) {
  const spans = [];
  let done = 0;
  for (const { 0: stop, index } of text.matchAll(STOP)) {
    const stretch = text.slice(done, index + stop.length);
    for (const { start, end } of unicodeSpans(stretch)) {
      const last = spans.at(-1);
      if (last && goesOn(text, last, done + start)) last.end = done + end;
      else spans.push({ start: done + start, end: done + end });
    }
    done += stretch.length;
  }
  return spans;
}

/** Words and marks, each with the white space before it. Together they spell the text. */
export function tokensOf(text) {
  const tokens = [""];
  for (const { segment } of WORDS.segment(text)) {
    for (const piece of segment.split(/(\.)/)) { // to Unicode, "hot.The" is one word
      tokens[tokens.length - 1] += piece;
      if (piece.trim()) tokens.push("");
    }
  }
  return tokens.filter(Boolean);
}

/** In lower case, and without the marks. */
export const wordsOf = memoized((text) =>
  tokensOf(text.toLowerCase())
    .filter((token) => /[\p{L}\p{N}]/u.test(token))
    .map((word) => word.trim()),
);
