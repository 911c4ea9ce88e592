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

const namesIn = (text) => text.toLowerCase().match(/[\p{L}\p{N}_.-]+/gu) ?? [];

// A row stays if it has every word as a whole name. A word that is no name in the table may be the start of one.
function filterBy(input) {
  const rows = [...input.parentNode.nextElementSibling.querySelector("tbody").rows];
  const names = rows.map((row) => [...row.cells].flatMap((cell) => namesIn(cell.textContent)));
  const known = new Set(names.flat());
  const matches = (name, word) => (known.has(word) ? name === word : name.startsWith(word));
  const words = namesIn(input.value);
  rows.forEach((row, number) => {
    row.hidden = !words.every((word) => names[number].some((name) => matches(name, word)));
  });
  const [shown, all] = [rows.filter((row) => !row.hidden), rows].map((some) => some.length.toLocaleString("en"));
  input.nextElementSibling.value = words.length ? `${shown} of ${all} rows` : `${all} rows`;
}

function unfoldTo(id) {
  const target = document.getElementById(id);
  for (let fold = target?.closest("details"); fold; fold = fold.parentNode.closest("details")) fold.open = true;
  target?.scrollIntoView();
}

const PRINTED_WIDTH = 660;
const contents = document.querySelector("nav details");
const isNarrow = matchMedia("(max-width: 800px)");
const inputs = [...document.querySelectorAll("input")];
let folded = [];

for (const heading of document.querySelectorAll(".sortable th")) {
  heading.tabIndex = 0;
  heading.addEventListener("click", () => sortBy(heading));
  heading.addEventListener("keydown", (event) => event.key === "Enter" && sortBy(heading));
}
for (const input of inputs) input.addEventListener("input", () => filterBy(input));
for (const link of document.querySelectorAll('a[href^="#"]')) {
  link.addEventListener("click", () => {
    contents.open = !isNarrow.matches;
    unfoldTo(link.hash.slice(1));
  });
}
contents.open = !isNarrow.matches;
if (location.hash) unfoldTo(location.hash.slice(1));

// After Back, the browser restores what was typed, and tells no one.
addEventListener("pageshow", () => setTimeout(() => inputs.filter((input) => input.value).forEach(filterBy)));
addEventListener("beforeprint", () => {
  folded = [...document.querySelectorAll("main details:not([open])")];
  for (const fold of folded) fold.open = true;
  const tables = [...document.querySelectorAll("table")];
  const widths = tables.map((table) => table.offsetWidth);
  tables.forEach((table, number) => table.style.setProperty("--to-fit", Math.min(1, PRINTED_WIDTH / widths[number])));
});
addEventListener("afterprint", () => folded.forEach((fold) => (fold.open = false)));
