// The server writes the whole page. This fetches it again and again, and takes over the parts that have changed.
async function refresh() {
  let offline = false;
  try {
    const response = await fetch(location.origin + location.pathname, { signal: AbortSignal.timeout(5000) });
    if (!response.ok) throw new Error(response.statusText);
    const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
    for (const part of document.querySelectorAll("[data-live]")) {
      const next = fresh.getElementById(part.id);
      if (!part.isEqualNode(next)) part.replaceChildren(...next.childNodes);
    }
  } catch {
    offline = true;
  }
  document.getElementById("offline").hidden = !offline;
  setTimeout(refresh, 500);
}
setTimeout(refresh, 500);
