// Sentences and words, in any language.

const SENTENCES = new Intl.Segmenter(undefined, { granularity: "sentence" });
const WORDS = new Intl.Segmenter(undefined, { granularity: "word" });
const TITLE = String.raw`\b(?:Mrs?|Ms|Dr|Prof|St)`;
const ENDS_WITH_TITLE = new RegExp(String.raw`${TITLE}\. +$`);
// Unicode's rules go on past a stop if a small letter follows.
const STOP = new RegExp(String.raw`[.!?](?<!${TITLE}\.)["'”’)\]]*\s|\n|[。！？](?=\p{L})|$`, "gu");
const MOST_REMEMBERED = 20_000;

/** Each keystroke asks about nearly the same sentences as the last. */
function memoized(compute) {
  const results = new Map();
  return (text) => {
    if (results.size > MOST_REMEMBERED) results.clear();
    return results.get(text) ?? results.set(text, compute(text)).get(text);
  };
}

const unicodeSpans = memoized((text) => {
  const spans = [];
  let goesOn = false;
  for (const { segment, index } of SENTENCES.segment(text)) {
    const [start, end] = [index + segment.length - segment.trimStart().length, index + segment.trimEnd().length];
    if (start < end) spans.push({ start: goesOn ? spans.pop().start : start, end });
    goesOn = ENDS_WITH_TITLE.test(segment);
  }
  return spans;
});

/** The start and end of each sentence. Only white space lies outside them. */
export function sentenceSpans(text) {
  const spans = [];
  let done = 0;
  for (const { 0: stop, index } of text.matchAll(STOP)) {
    const stretch = text.slice(done, index + stop.length);
    for (const { start, end } of unicodeSpans(stretch)) spans.push({ start: done + start, end: done + end });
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
