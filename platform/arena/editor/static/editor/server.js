// Requests to the site. A failure is an Error whose message can be shown, with the `status` and `answer` if any.
import { words } from "../viewer/words.js";

const TIMEOUT_MS = 30_000;

export async function ask(url, fields) {
  const sending = fields && { method: "POST", body: new URLSearchParams(fields) };
  const response = await fetch(url, { ...sending, redirect: "manual", signal: AbortSignal.timeout(TIMEOUT_MS) }).catch(() => null);
  const answer = await response?.json().catch(() => null);
  if (response?.ok && answer) return answer;
  const isSignedOut = response?.type === "opaqueredirect" || response?.status === 403;
  const message = isSignedOut ? words.signedOut : (answer?.detail ?? words.unreachable);
  throw Object.assign(new Error(message), { status: response?.status, answer, isSignedOut });
}

export const pause = (ms) => new Promise((done) => setTimeout(done, ms));
