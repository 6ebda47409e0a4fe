// Calls to the server. Whatever goes wrong becomes a `Problem` in plain words.

import { keptToken } from "./storage.js";

export class Problem extends Error {
  constructor(message, { canRetry = false } = {}) {
    super(message);
    this.canRetry = canRetry;
  }
}

const REFUSALS = {
  401: "That is not this server's token.",
  413: "This is more than the server takes at once. Send it in parts.",
  422: "The model cannot take this request. It may just have been replaced.",
  500: "The model broke down on this text. The server's log says where.",
  503: "The server is too busy, or cannot reach the model's teacher. Give it a moment.",
};

export function authorization() {
  const token = keptToken.read().trim();
  return /^[!-~]+$/.test(token) ? { Authorization: `Bearer ${token}` } : {};
}

/** With a status in `explained`, the server's own reason is fit to show. */
async function call(route, signal, body, explained = []) {
  const headers = { "Content-Type": "application/json", ...authorization() };
  let response, detail;
  try {
    response = await fetch(route, { method: body ? "POST" : "GET", headers, signal, body: JSON.stringify(body) });
    if (response.ok) return await response.json();
    if (explained.includes(response.status)) ({ detail } = await response.json());
  } catch {
    signal?.throwIfAborted();
    throw new Problem("The server does not answer. Is it still running?", { canRetry: true });
  }
  const message = detail ?? REFUSALS[response.status] ?? `The server answered with error ${response.status}.`;
  throw new Problem(message, { canRetry: ![401, 413].includes(response.status) });
}

export const askHealth = (signal) => call("health", signal);

export const sendExample = (before, after) => call("examples", undefined, { before, after }, [403, 409, 422]);

export async function askRewrite({ text, to, strength, keep }, signal) {
  const { rewrites } = await call("transfer", signal, { texts: [text], to, strength, keep, alternatives: true });
  return rewrites[0];
}

export const askAbbreviations = (words, signal) => call("abbreviations", signal, { words });

const REVIEW_SECONDS = 30;

/** A server that hangs must not leave the review page waiting in silence. */
async function callReview(route, body) {
  try {
    return await call(route, AbortSignal.timeout(REVIEW_SECONDS * 1000), body, [403, 409, 422]);
  } catch (error) {
    throw error instanceof Problem ? error : new Problem("The server takes too long to answer. Try again.");
  }
}

export const askItems = () => callReview("items");
export const sendVerdict = (verdict) => callReview("verdicts", verdict);
export const sendWithdrawal = (withdrawal) => callReview("withdrawals", withdrawal);
