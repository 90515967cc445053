// Long tables: search, sort, and show a page at a time. Cells are only ever set as text.
for (const source of document.querySelectorAll("figure script")) {
  const PAGE = 15;
  const figure = source.parentElement;
  const [search, count, body, more] = ["input", "output", "tbody", ".more"].map((s) => figure.querySelector(s));
  const headings = [...figure.querySelectorAll("th")];
  const rows = JSON.parse(source.textContent);
  const shown = (cell) => (Array.isArray(cell) ? cell[1] : cell);
  let limit = PAGE;

  function draw() {
    const query = search.value.trim().toLowerCase();
    const holds = (cell) => typeof cell === "string" && cell.toLowerCase().includes(query);
    // Rows that match in their first column come before those that match only in an example.
    const leading = rows.filter((row) => !query || holds(row[0]));
    const matching = query ? leading.concat(rows.filter((row) => !holds(row[0]) && row.some(holds))) : rows;
    body.replaceChildren();
    for (const row of matching.slice(0, limit)) {
      const line = body.insertRow();
      row.forEach((cell, column) => {
        Object.assign(line.insertCell(), { textContent: shown(cell), className: headings[column].className });
      });
    }
    count.textContent = `${matching.length.toLocaleString("en")} of ${rows.length.toLocaleString("en")} rows`;
    more.hidden = matching.length <= limit;
  }

  headings.forEach((heading, column) => {
    heading.querySelector("button").onclick = () => {
      const numeric = heading.className === "number";
      const was = heading.getAttribute("aria-sort");
      const falling = was ? was === "ascending" : numeric;
      headings.forEach((other) => other.removeAttribute("aria-sort"));
      heading.setAttribute("aria-sort", falling ? "descending" : "ascending");
      rows.sort(({ [column]: a }, { [column]: b }) => {
        if (Array.isArray(a) !== Array.isArray(b)) return Array.isArray(a) ? -1 : 1; // undefined last
        return (Array.isArray(a) ? a[0] - b[0] : a.localeCompare(b)) * (falling ? -1 : 1);
      });
      draw();
    };
  });
  search.oninput = () => { limit = PAGE; draw(); };
  more.onclick = () => { limit += 4 * PAGE; draw(); };
  draw();
}
