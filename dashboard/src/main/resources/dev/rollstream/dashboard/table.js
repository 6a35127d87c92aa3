import { html } from "./dom.js";

/** A column is its title, its class, and a function from a row to its cell. The first cell tells the rows apart. */
export function table(rows, columns) {
  const head = html("tr", {}, columns.map(([title, kind]) => html("th", { class: kind, scope: "col" }, title)));
  const body = rows.map((row) => {
    const cells = columns.map(([, kind, cell]) => html("td", { class: kind }, cell(row)));
    return html("tr", { "data-key": cells[0].textContent }, cells);
  });
  return html("div", { class: "table" }, html("table", {}, html("thead", {}, head), html("tbody", {}, body)));
}

export const tablePanel = (heading, rows, columns) =>
  html("section", { class: "panel", "data-key": columns.map(([title]) => title).join() }, html("h2", {}, heading), table(rows, columns));
