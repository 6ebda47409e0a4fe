// The direction switch, and each table's sorting and downloads.
const MEDIA_TYPES = { csv: "text/csv", md: "text/markdown", tex: "application/x-tex" };
const { compare: compareTexts } = new Intl.Collator("en", { numeric: true });

views.push((state) => {
  for (const board of document.querySelectorAll(".board")) board.hidden = board.dataset.direction !== (state.get("direction") ?? "");
  document.body.classList.toggle("every-interval", state.has("intervals"));
});

// The rows' numbers, in order. What has no value comes last either way.
function sortedRows(rows, header, sign) {
  if (!header) return [...rows.keys()];
  const isText = header.classList.contains("text");
  const values = rows.map((row) => row.cells[header.cellIndex]).map((cell) => (isText ? cell.textContent : parseFloat(cell.dataset.value)));
  const lacks = (row) => values[row] === "" || Number.isNaN(values[row]);
  const compare = isText ? compareTexts : (a, b) => a - b;
  return [...rows.keys()].sort((a, b) => lacks(a) - lacks(b) || (lacks(a) ? 0 : sign * compare(values[a], values[b])));
}

function download(name, suffix, [frame, rows], order) {
  const waiting = order.map((row) => rows[row]);
  const lines = frame.map((line) => `${line ?? waiting.shift()}\n`);
  if (suffix === "csv") lines.unshift("\ufeff"); // by which Excel knows UTF-8
  const link = element("a", "");
  link.href = URL.createObjectURL(new Blob(lines, { type: `${MEDIA_TYPES[suffix]};charset=utf-8` }));
  link.download = `${name.replace(/[^\p{L}\p{N}]+/gu, "-").slice(0, 80)}.${suffix}`;
  link.click();
}

for (const frame of document.querySelectorAll(".table")) {
  const [body, headers] = [frame.querySelector("tbody"), [...frame.querySelectorAll("thead th")]];
  const [rows, setting] = [[...body.rows], `sort-${frame.dataset.name}`];
  let [sorting, order] = ["", [...rows.keys()]]; // a column's key, after a minus sign if it descends

  views.push((state) => {
    if (sorting === (state.get(setting) ?? "")) return;
    sorting = state.get(setting) ?? "";
    const [chosen, descends] = [headers.find((header) => header.dataset.key === sorting.replace(/^-/, "")), sorting[0] === "-"];
    for (const header of headers) header.ariaSort = header === chosen ? (descends ? "descending" : "ascending") : null;
    order = sortedRows(rows, chosen, descends ? -1 : 1);
    body.append(...order.map((row) => rows[row]));
  });

  for (const header of headers) {
    const { key } = header.dataset;
    const turns = header.classList.contains("text") ? [key, `-${key}`, ""] : [`-${key}`, key, ""];
    header.append(element("button", "", ...header.childNodes));
    header.addEventListener("click", () => change(header, { [setting]: turns[(turns.indexOf(sorting) + 1) % turns.length] }));
  }

  for (const button of frame.querySelectorAll(".downloads button"))
    button.addEventListener("click", () => {
      const name = [frame.dataset.name, frame.closest(".board")?.dataset.direction.replace("→", "to")].filter(Boolean).join(" ");
      download(name, button.value, JSON.parse(frame.querySelector("script").textContent)[button.value], order);
    });
}
