// After Back, a browser may restore the choices that led away, beside the results from before them.
addEventListener("pageshow", (event) => {
  if (event.persisted) document.querySelectorAll("[data-shows-url]").forEach((form) => form.reset());
});

// On a phone, open filters would push the results off the screen.
if (matchMedia("(max-width: 48rem)").matches) {
  document.querySelectorAll("[data-folds]").forEach((filters) => (filters.open = false));
}
