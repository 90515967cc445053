// Says which annotations are not saved, and asks before they are left behind.
const form = document.getElementById("annotations");
const boxes = [...form.querySelectorAll("textarea")];
let isSaving = false;

// A box that the server refused begins with text that is not stored.
const isUnsaved = (box) => box.value !== box.defaultValue || box.hasAttribute("aria-invalid");

function showState(box) {
  box.parentElement.querySelector(".saved").hidden = isUnsaved(box);
  box.parentElement.querySelector(".unsaved").hidden = !isUnsaved(box);
}

boxes.forEach(showState);
form.addEventListener("input", (event) => {
  isSaving = false;
  showState(event.target);
});
form.addEventListener("submit", () => (isSaving = true));
addEventListener("beforeunload", (event) => {
  if (!isSaving && boxes.some(isUnsaved)) event.preventDefault();
});

// A tree wider than its frame scrolls. Start at its root.
for (const frame of document.querySelectorAll(".tree")) {
  const root = frame.querySelector("text:last-of-type").getBoundingClientRect();
  const { left, width } = frame.getBoundingClientRect();
  frame.scrollLeft = root.left + root.width / 2 - (left + width / 2);
}
