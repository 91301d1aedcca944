// Keeps a page of standings up to date. It changes only the nodes that differ, so scrolling, focus
// and a selection stay as they are, and it keeps asking while the host is away.

const PERIOD_MS = 2000;
const PATIENCE_MS = 10000;

/**
 * @param {Node} shown
 * @param {Node} fresh
 */
function update(shown, fresh) {
  if (shown.isEqualNode(fresh)) return;
  if (!(shown instanceof Element && fresh instanceof Element)) {
    shown.nodeValue = fresh.nodeValue;
    return;
  }
  for (const name of shown.getAttributeNames())
    if (!fresh.hasAttribute(name)) shown.removeAttribute(name);
  for (const { name, value } of fresh.attributes) shown.setAttribute(name, value);
  const old = [...shown.childNodes];
  const wanted = [...fresh.childNodes];
  wanted.forEach((node, place) => {
    if (!old[place]) shown.append(node);
    else if (old[place].nodeName === node.nodeName) update(old[place], node);
    else old[place].replaceWith(node);
  });
  for (const node of old.slice(wanted.length)) node.remove();
}

let version = "";

/** False unless the host gave standings: a proxy may answer in its place. */
async function refresh() {
  const response = await fetch(location.href, {
    headers: { "If-None-Match": version },
    signal: AbortSignal.timeout(PATIENCE_MS),
  });
  if (response.status === 304) return true;
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const [shown, fresh] = [document, page].map((each) => each.querySelector("main"));
  if (!response.ok || !shown || !fresh || !response.headers.has("ETag")) return false;
  version = response.headers.get("ETag") ?? "";
  document.title = page.title;
  update(shown, fresh);
  return true;
}

for (;;) {
  await new Promise((wake) => setTimeout(wake, PERIOD_MS));
  if (document.hidden) continue;
  const answered = await refresh().catch(() => false);
  document.getElementById("offline")?.toggleAttribute("hidden", answered);
}
