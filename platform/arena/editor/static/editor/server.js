// Requests to the site. A failure is an Error whose message can be shown, with the `status` and `answer` if any.
import { words } from "../viewer/words.js";

const PATIENCE_MS = 30_000;

/** Signing in again from another tab changes the cookie, and leaves this page's own token stale. */
const token = () => document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1] ?? document.querySelector("[name=csrfmiddlewaretoken]").value;

export async function ask(url, fields) {
  const sending = fields && { method: "POST", body: new URLSearchParams(fields), headers: { "X-CSRFToken": token() } };
  const response = await fetch(url, { ...sending, redirect: "manual", signal: AbortSignal.timeout(PATIENCE_MS) }).catch(() => null);
  const answer = await response?.json().catch(() => null);
  if (response?.ok && answer) return answer;
  const isSignedOut = response?.type === "opaqueredirect" || response?.status === 403;
  const message = answer?.detail ?? (isSignedOut ? words.signedOut : words.unreachable);
  throw Object.assign(new Error(message), { status: response?.status, answer, isSignedOut });
}

export const pause = (ms) => new Promise((done) => setTimeout(done, ms));
