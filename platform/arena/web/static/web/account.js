// Makes every request of a script name the account that loaded the page. The site refuses it under any other.
const { account } = document.documentElement.dataset;

/** The token is read afresh, so that the page works again once its own account has signed back in. */
function headers() {
  const token = document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1];
  return { "Page-Account": account, ...(token && { "X-CSRFToken": token }) };
}

function noteAnswer(header) {
  document.getElementById("account-changed").hidden = header !== "changed";
}

const plainFetch = window.fetch;
window.fetch = async (resource, options) => {
  const request = new Request(resource, options);
  if (new URL(request.url).origin !== location.origin) return plainFetch(request);
  for (const [name, value] of Object.entries(headers())) request.headers.set(name, value);
  const response = await plainFetch(request);
  noteAnswer(response.headers.get("Page-Account"));
  return response;
};

document.addEventListener("htmx:configRequest", ({ detail }) => Object.assign(detail.headers, headers()));
document.addEventListener("htmx:beforeOnLoad", ({ detail }) => noteAnswer(detail.xhr.getResponseHeader("Page-Account")));
