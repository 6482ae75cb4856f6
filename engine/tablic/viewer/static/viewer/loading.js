const loaded = new Map();

async function fetchJson(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(response.statusText, { cause: (await response.json()).detail });
  // A page that stands alone carries its games inside, compressed.
  const isPacked = url.startsWith("data:");
  return (isPacked ? new Response(response.body.pipeThrough(new DecompressionStream("gzip"))) : response).json();
}

/** Each address is fetched once, unless that fails. */
export function load(url) {
  if (!loaded.has(url)) {
    loaded.set(url, fetchJson(url));
    loaded.get(url).catch(() => loaded.delete(url));
  }
  return loaded.get(url);
}
