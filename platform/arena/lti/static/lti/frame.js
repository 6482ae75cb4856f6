// What the pages inside a platform's frame do: hand a chosen activity back, and end a registration.
const POLL_MS = 1500;
const MAX_WAIT_MS = 30 * 60 * 1000;

const link = document.getElementById("open");
const form = document.getElementById("answer");

async function waitForAnswer() {
  const until = Date.now() + MAX_WAIT_MS;
  while (Date.now() < until) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    const response = await fetch(link.dataset.answer).catch(() => null);
    if (response?.status === 200) return response.json();
  }
  return {};
}

// A platform takes each launch once, so the link is offered once.
async function onOpened() {
  document.getElementById("offer").hidden = true;
  document.getElementById("opened").hidden = false;
  const answer = await waitForAnswer();
  if (!answer.token) return;
  form.action = answer.return_url;
  form.elements.JWT.value = answer.token;
  form.submit();
}

link?.addEventListener("click", onOpened);
link?.addEventListener("auxclick", ({ button }) => button === 1 && onOpened());

if (form?.elements.JWT.value) form.submit();

if (document.getElementById("registered")) (window.opener ?? window.parent).postMessage({ subject: "org.imsglobal.lti.close" }, "*");
