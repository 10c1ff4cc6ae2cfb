// Lists the episodes that may be watched, and follows one with the game's own `watch` command.
// Its code is in the address, so that a reload or a link comes back to it.
import { button, byId, html } from "./elements.js";
import { Line } from "./line.js";
import { write } from "./log.js";

const REFRESH = 3000;
const REPLAY = /\n.*(\/replays\/\d{8}-\d{6}-[0-9a-f]{6}([0-9a-f]{6}))$/;
const log = byId("log");
const buttons = new Map();
const watched = () => location.hash.match(/^#([0-9a-f]{6})$/)?.[1];
let isOver = false;
let isCutOff = false;

const line = new Line({
  greeting: () => isOver || follow(),
  notice: show,
  close: () => {
    if (watched() && !isOver && !isCutOff) write(log, "The connection has closed. Trying again...", "error");
    isCutOff = true;
  },
});

function show(text) {
  const [last, path, code] = text.match(REPLAY) ?? [];
  if (!path || code !== watched()) return write(log, text, "");
  isOver = true;
  write(log, text.slice(0, -last.length), "");
  log.append(html("div", {}, html("a", { href: path }, "See the replay")));
  log.scrollTop = log.scrollHeight;
}

async function follow() {
  const code = watched();
  for (const [own, choice] of buttons) choice.setAttribute("aria-pressed", own === code);
  log.hidden = !code;
  isOver = false;
  line.open();
  const reply = await line.send(`watch ${code ?? "off"}`);
  if (!reply || code !== watched()) return;
  isCutOff = false;
  // The reply has the whole episode so far.
  log.replaceChildren();
  if (reply.state.error === "interrupted") follow();
  else if (reply.state.error) write(log, "That episode can't be watched any more.", "error");
  else show(reply.text);
}

function list(episodes) {
  // Buttons are kept from one listing to the next, and with them the keyboard's focus.
  for (const [code, choice] of buttons) {
    if (!episodes.some((episode) => episode.code === code)) {
      choice.parentNode.remove();
      buttons.delete(code);
    }
  }
  for (const { code, label, objective, turns, max_turns } of episodes) {
    if (!buttons.has(code)) {
      const choose = () => (code === watched() ? follow() : (location.hash = code));
      buttons.set(code, button("", choose, { "aria-pressed": code === watched() }));
      byId("episodes").append(html("li", {}, buttons.get(code)));
    }
    buttons.get(code).textContent = `${label}: ${objective.replaceAll("_", " ")}, turn ${turns} of ${max_turns}`;
  }
  byId("nobody").hidden = episodes.length > 0;
}

async function refresh() {
  const listing = await fetch("/live.json")
    .then((response) => response.json())
    .catch(() => null);
  if (listing) list(listing.episodes);
  // A server that stops closes the line for good, and this is the first sign that it is back.
  if (listing && watched() && !isOver) line.open();
  setTimeout(refresh, REFRESH);
}
addEventListener("hashchange", follow);
refresh();
