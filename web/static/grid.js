// A game's grid. One cell is chosen, by a click or the arrow keys, and its meaning and buttons stand below.
import { byId, html } from "./elements.js";

const STEPS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const place = byId("grid");
// Above the grid, since below it a phone's panel would cut it off. There it starts shut.
const legend = html("details", matchMedia("(max-width: 760px)").matches ? {} : { open: "" });
let shown = { json: "null", grid: null, canMove: false };
let chosen = [0, 0];

const buttonAt = ([row, column]) => place.querySelector(`[data-at="${row},${column}"]`);

function choose(at) {
  chosen = at;
  for (const one of place.querySelectorAll("[data-at]")) {
    one.tabIndex = one === buttonAt(at) ? 0 : -1;
    one.parentNode.setAttribute("aria-selected", one === buttonAt(at));
  }
  const { meaning, buttons } = shown.grid.rows[at[0]][at[1]];
  const acts = Object.entries(shown.canMove ? buttons : {}).map(([label, line]) =>
    html("button", { type: "button", "data-send": line, title: line }, label),
  );
  place.querySelector(".grid-cell").replaceChildren(html("p", {}, meaning), html("div", { class: "grid-acts" }, acts));
}

function cellOf(cell, row, column) {
  const tag = row && column ? "td" : "th";
  if (!cell) return html(tag, {});
  const attributes = { type: "button", class: cell.tone, "data-at": `${row},${column}`, "aria-label": cell.meaning };
  const button = html("button", attributes, cell.text, cell.marks && html("small", {}, cell.marks));
  return html(tag, tag === "th" ? { scope: row ? "row" : "col" } : {}, button);
}

export function drawGrid({ grid = null, episode }) {
  const canMove = !episode?.waiting;
  const json = JSON.stringify(grid && [grid, canMove]);
  if (json === shown.json) return;
  const hadFocus = place.querySelector("table")?.contains(document.activeElement);
  shown = { json, grid, canMove };
  if (!grid?.rows[chosen[0]]?.[chosen[1]]) chosen = [0, 0];
  if (!grid) return place.replaceChildren();
  const rows = grid.rows.map((cells, row) => html("tr", {}, cells.map((cell, column) => cellOf(cell, row, column))));
  legend.replaceChildren(
    html("summary", {}, "What the marks mean"),
    html("p", { class: "quiet" }, grid.key, html("span", { class: "by-keys" }, " Escape and the arrow keys work the grid.")),
  );
  place.replaceChildren(
    html("h3", {}, grid.title),
    legend,
    html("table", { role: "grid", "aria-label": grid.title }, html("tbody", {}, rows)),
    html("div", { class: "grid-cell" }),
  );
  choose(chosen);
  if (hadFocus) buttonAt(chosen).focus();
}

place.addEventListener("click", ({ target, detail }) => {
  const at = target.closest("[data-at]")?.dataset.at.split(",").map(Number);
  if (!at) return;
  choose(at);
  // Enter on a cell goes on to its first button.
  if (!detail) place.querySelector(".grid-acts button")?.focus();
});

place.addEventListener("keydown", (event) => {
  const step = event.target.matches("[data-at]") && STEPS[event.key];
  if (!step) return;
  event.preventDefault();
  const { rows } = shown.grid;
  let [row, column] = chosen;
  do [row, column] = [row + step[0], column + step[1]];
  while (rows[row]?.[column] === null);
  if (!rows[row]?.[column]) return;
  choose([row, column]);
  buttonAt(chosen).focus();
});

// Shift+Tab from the box would pass through the log, and Tab through every other button.
byId("line").addEventListener("keydown", (event) => {
  if (event.key === "Escape" && shown.grid) buttonAt(chosen).focus();
});
