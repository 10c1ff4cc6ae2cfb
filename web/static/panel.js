// Draws a state: the side panel, the prompt, and the gate or the piano where they belong.
import { actionsFor, offersFor } from "./actions.js";
import { byId } from "./elements.js";
import { restFocus } from "./gestures.js";
import { drawGrid } from "./grid.js";
import { drawMap } from "./map.js";
import { drawOdds } from "./odds.js";
import { panelFor, showDraft } from "./table_panel.js";

const login = byId("login");
const logIn = login.querySelector("[value=connect]");
const made = new WeakMap();
let deadline = null;

// Keeps each child that is wanted as it is, so that it keeps focus, its scrolling, and a click under way.
// A child with `data-part` is kept too, and its own children are compared in turn.
function patch(parent, wanted) {
  const unused = [...parent.children];
  const children = wanted.map((node) => {
    const key = node.dataset.part ?? node.outerHTML;
    const at = unused.findIndex((old) => made.get(old) === key);
    const child = at < 0 ? node : unused.splice(at, 1)[0];
    made.set(child, key);
    if (node.dataset.part) patch(child, [...node.children]);
    return child;
  });
  for (const old of unused) old.remove();
  children.forEach((child, index) => parent.children[index] === child || parent.insertBefore(child, parent.children[index]));
}

// The gate's form also serves a guest, who can only make an account with it.
function placeLogin(atGate) {
  if (atGate === byId("gate").contains(login)) return;
  login.elements.password.autocomplete = atGate ? "current-password" : "new-password";
  if (atGate) {
    login.querySelector("button").before(logIn);
    byId("guest").after(login);
  } else {
    logIn.remove();
    byId("keep").append(login);
  }
}

byId("keep").addEventListener("toggle", ({ target }) => target.scrollIntoView({ block: "nearest" }));

function tick() {
  byId("clock").hidden = deadline === null;
  byId("clock").textContent = `${Math.max(0, Math.ceil((deadline - Date.now()) / 1000))} s left in this round`;
}
setInterval(() => deadline === null || tick(), 250);

export function draw(state) {
  const focused = document.activeElement;
  const atGate = state.place === "greeting" && !state.table;
  const seconds = state.place === "episode" ? state.episode.seconds_left : null;
  deadline = typeof seconds === "number" ? Date.now() + 1000 * seconds : null;
  tick();
  byId("prompt").textContent = state.prompt.trim();
  byId("gate").hidden = !atGate;
  byId("game").classList.toggle("at-gate", atGate);
  byId("side").hidden = atGate;
  // A button's line would be taken for the password.
  byId("side").inert = byId("stand").inert = byId("gate").inert = !!state.hide_input;
  byId("piano").hidden = !state.controls?.piano;
  byId("question").textContent = state.question;
  drawGrid(state);
  drawOdds(state);
  patch(byId("board"), panelFor(state));
  showDraft();
  patch(byId("actions"), actionsFor(state));
  patch(byId("offers"), offersFor(state));
  byId("games").hidden = state.place !== "town";
  byId("keep").hidden = !state.guest;
  placeLogin(atGate);
  byId("chart").hidden = !state.map?.length || !byId("piano").hidden;
  if (state.map?.length) patch(byId("map"), [drawMap(state.map)]);
  if (focused !== document.activeElement || focused.closest("[hidden]")) restFocus();
}
