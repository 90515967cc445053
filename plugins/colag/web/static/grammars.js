// Counts what remains as soon as a parameter changes. Without this script, a button does it.
const form = document.getElementById("parameters");
const button = document.getElementById("count");
const remaining = document.getElementById("remaining");
let latest;

// The links change at once: on a slow connection, one may be followed before the count arrives.
function pointLinksAt(url, bits) {
  const set = (link, key, value) => (link.search = new URLSearchParams({ [key]: value }));
  for (const link of document.querySelectorAll("[data-grammar-as]")) {
    set(link, link.dataset.grammarAs, bits);
  }
  for (const link of document.querySelectorAll("[data-returns]")) {
    set(link, "next", url.pathname + url.search);
  }
  document.getElementById("save")?.setAttribute("action", url);
  history.replaceState(null, "", url);
}

async function count(url) {
  remaining.setAttribute("aria-busy", "true");
  try {
    const page = new DOMParser().parseFromString(await (await fetch(url)).text(), "text/html");
    if (url !== latest) return;
    remaining.replaceChildren(...page.getElementById("remaining").childNodes);
    // The user may have logged in, in another tab.
    document.querySelector(".account").replaceWith(page.querySelector(".account"));
  } catch {
    if (url !== latest) return;
    remaining.textContent = "The server did not answer.";
    button.hidden = false;
  }
  remaining.removeAttribute("aria-busy");
}

button.hidden = true;
form.addEventListener("change", () => {
  const values = [...new FormData(form)];
  latest = new URL(form.action);
  latest.search = new URLSearchParams(values.filter(([, value]) => value));
  pointLinksAt(latest, values.map(([, value]) => value || ".").join(""));
  count(latest);
});
