// Long tables: search, sort, and show a page at a time. Cells are only ever set as text.
// A wide table stands in several parts, which all show the same rows.
for (const source of document.querySelectorAll("figure script")) {
  const PAGE = 15;
  const figure = source.parentElement;
  const [search, count, more, cut] = ["input", "output", ".more", ".cut"].map((s) => figure.querySelector(s));
  const headings = [...figure.querySelectorAll("th")];
  const textColumns = headings.filter((each) => each.className !== "number").map((each) => each.dataset.column);
  const rows = JSON.parse(source.textContent);
  let limit = PAGE;

  function draw() {
    const query = search.value.trim().toLowerCase();
    const holds = (cell) => cell.toLowerCase().includes(query);
    // Rows that match in their first column come before those that match only in an example.
    const leading = rows.filter((row) => holds(row[0]));
    const others = rows.filter((row) => !holds(row[0]) && textColumns.some((column) => holds(row[column])));
    const matching = leading.concat(others);
    for (const table of figure.querySelectorAll("table")) {
      table.tBodies[0].replaceChildren();
      for (const row of matching.slice(0, limit)) {
        const line = table.tBodies[0].insertRow();
        for (const { className, dataset } of table.tHead.rows[0].cells) {
          Object.assign(line.insertCell(), { textContent: row[dataset.column], className });
        }
      }
    }
    const [shown, found, all] = [Math.min(limit, matching.length), matching.length, rows.length].map((n) => n.toLocaleString("en"));
    count.textContent = query ? `${found} of these ${all} rows match.` : `${shown} of ${all} rows are shown.`;
    if (query && cut) count.textContent += " The list is cut, so there may be more.";
    more.hidden = matching.length <= limit;
  }

  function compareNumbers(a, b, sign) {
    const [first, second] = [a, b].map((cell) => parseFloat(cell.replaceAll(",", "")));
    if (isNaN(first) || isNaN(second)) return isNaN(first) - isNaN(second); // undefined last
    return (first - second) * sign;
  }

  for (const heading of headings) {
    heading.querySelector("button").onclick = () => {
      const numeric = heading.className === "number";
      const was = heading.getAttribute("aria-sort");
      const sign = (was ? was === "ascending" : numeric) ? -1 : 1;
      headings.forEach((other) => other.removeAttribute("aria-sort"));
      heading.setAttribute("aria-sort", sign < 0 ? "descending" : "ascending");
      const column = heading.dataset.column;
      rows.sort((a, b) => (numeric ? compareNumbers(a[column], b[column], sign) : a[column].localeCompare(b[column]) * sign));
      draw();
    };
  }
  search.oninput = () => { limit = PAGE; draw(); };
  more.onclick = () => { limit += 4 * PAGE; draw(); };
  draw();
}
