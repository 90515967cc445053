// Counts what remains as soon as a parameter changes. Without this script, a button does it.
const form = document.getElementById("parameters");
const button = document.getElementById("count");
let latest;

button.hidden = true;
form.addEventListener("change", async () => {
  const url = new URL(form.action);
  url.search = new URLSearchParams([...new FormData(form)].filter(([, value]) => value));
  latest = url;
  history.replaceState(null, "", url);
  document.getElementById("save")?.setAttribute("action", url);
  try {
    const page = new DOMParser().parseFromString(await (await fetch(url)).text(), "text/html");
    if (url !== latest) return;
    const refresh = (part) =>
      document.querySelector(part)?.replaceChildren(...page.querySelector(part).childNodes);
    refresh("#remaining");
    // The links to log in lead back to these values. A login in another tab takes them away.
    ["#log-in", ".account"].filter((part) => page.querySelector(part)).forEach(refresh);
  } catch {
    document.getElementById("remaining").textContent = "The server did not answer.";
    button.hidden = false;
  }
});
