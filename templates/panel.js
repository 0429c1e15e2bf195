const headings = [...document.querySelectorAll("thead th")];
const body = document.querySelector("tbody");
const names = new Intl.Collator("en", { numeric: true });

function compare(a, b, sign) {
  if (!("order" in a.dataset)) return sign * names.compare(a.textContent, b.textContent);
  const [x, y] = [Number(a.dataset.order), Number(b.dataset.order)];
  return isNaN(x) - isNaN(y) || sign * (x - y);  // cells without a value go last
}

headings.forEach((heading, column) => heading.addEventListener("click", () => {
  const before = heading.getAttribute("aria-sort");
  const ascending = before ? before === "descending" : column === 0;
  headings.forEach(other => other.removeAttribute("aria-sort"));
  heading.setAttribute("aria-sort", ascending ? "ascending" : "descending");
  const rows = [...body.rows];
  rows.sort((a, b) => compare(a.cells[column], b.cells[column], ascending ? 1 : -1));
  body.replaceChildren(...rows);
}));
