const FIELDS = "input:not([type=hidden]), textarea, select";

function isEdited(field) {
  if (field.options) {
    const usual = [...field.options].map((option) => option.defaultSelected);
    if (!field.multiple && !usual.includes(true)) usual[[...field.options].findIndex((option) => !option.disabled)] = true;
    return [...field.options].some((option, at) => option.selected !== usual[at]);
  }
  return ["checkbox", "radio"].includes(field.type) ? field.checked !== field.defaultChecked : field.value !== field.defaultValue;
}

// Holds a refresh back while it would pull something away from the reader, or while nobody is looking.
function isInUse(part) {
  const selection = document.getSelection();
  const focused = document.activeElement;
  // htmx gives the focus back to an element that has an id.
  const wouldLoseFocus = part.contains(focused) && !focused.id;
  const fields = [...part.querySelectorAll(FIELDS)].filter((field) => !field.closest("[hx-preserve]"));
  const hasFormInUse = fields.some((field) => field === focused || isEdited(field));
  // A click is lost if its element is replaced between the press and the release.
  const isPressed = part.matches(":active");
  return wouldLoseFocus || hasFormInUse || isPressed || (!selection.isCollapsed && part.contains(selection.anchorNode));
}

document.addEventListener("htmx:beforeRequest", (event) => {
  if (document.hidden) event.preventDefault();
});

let scrolled = 0;

document.addEventListener("htmx:beforeSwap", (event) => {
  const part = event.detail.target;
  if (!event.detail.requestConfig.elt.matches("#live")) return;
  // After a sign-out the answer is another page, which would leave this part empty.
  const isAnotherPage = new URL(event.detail.xhr.responseURL).pathname !== location.pathname;
  if (isInUse(part) || isAnotherPage) event.detail.shouldSwap = false;
  scrolled = part.querySelector(".scrolls")?.scrollLeft ?? 0;
});

document.addEventListener("htmx:afterSwap", () => {
  document.querySelector(".scrolls")?.scrollTo({ left: scrolled });
});

// The stamp lets the server answer "nothing has changed" without drawing the page.
document.addEventListener("htmx:configRequest", ({ detail }) => {
  // A part inside that is refreshed by itself has the later one.
  const { stamp } = (detail.elt.querySelector("[data-stamp]") ?? detail.elt).dataset;
  if (stamp) detail.headers["Live-Stamp"] = stamp;
});
