const collator = new Intl.Collator(undefined, { numeric: true });

// Numbers sort by value, highest first; text sorts A to Z. A cell with no number stays last either way.
function sortBy(heading) {
  const body = heading.closest("table").tBodies[0];
  const isText = heading.classList.contains("l");
  const before = heading.getAttribute("aria-sort");
  const ascending = before ? before === "descending" : isText || heading.textContent.includes("rank");
  const keyed = [...body.rows].map((row) => {
    const text = row.cells[heading.cellIndex].textContent;
    return { row, text, number: isText ? NaN : parseFloat(text.replace(/[,<=]/g, "")) };
  });
  keyed.sort(
    (a, b) =>
      isNaN(a.number) - isNaN(b.number) ||
      (ascending ? 1 : -1) * (isNaN(a.number) ? collator.compare(a.text, b.text) : a.number - b.number),
  );
  for (const other of heading.parentNode.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", ascending ? "ascending" : "descending");
  body.replaceChildren(...keyed.map(({ row }) => row));
}

// A row stays if it holds every word.
function filterBy(input) {
  const words = input.value.toLowerCase().split(/\s+/);
  for (const row of input.nextElementSibling.querySelector("tbody").rows) {
    const text = [...row.cells].map((cell) => cell.textContent).join(" ").toLowerCase();
    row.hidden = !words.every((word) => text.includes(word));
  }
}

for (const heading of document.querySelectorAll(".sortable th")) {
  heading.tabIndex = 0;
  heading.addEventListener("click", () => sortBy(heading));
  heading.addEventListener("keydown", (event) => event.key === "Enter" && sortBy(heading));
}
for (const input of document.querySelectorAll("input")) input.addEventListener("input", () => filterBy(input));
