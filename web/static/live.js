// Lists the episodes that may be watched, and follows one with the game's own `watch` command.
import { button, byId, html } from "./elements.js";
import { Line } from "./line.js";
import { write } from "./log.js";

const REFRESH = 3000;
const log = byId("log");
const buttons = new Map();
let watched = null;

const line = new Line({
  greeting: () => watched && follow(),
  notice: (text) => write(log, text, ""),
  close: () => watched && write(log, "The connection has closed.", "error"),
});

async function follow() {
  for (const [code, choice] of buttons) choice.setAttribute("aria-pressed", code === watched);
  log.hidden = false;
  log.replaceChildren();
  line.open();
  const reply = await line.send(`watch ${watched}`);
  if (reply) write(log, reply.text, reply.state.error ? "error" : "");
}

function list(episodes) {
  // Buttons are kept from one listing to the next, and with them the keyboard's focus.
  for (const [code, choice] of buttons) {
    if (!episodes.some((episode) => episode.code === code)) {
      choice.parentNode.remove();
      buttons.delete(code);
    }
  }
  for (const { code, player, agent, objective, turns, max_turns } of episodes) {
    if (!buttons.has(code)) {
      const choose = () => {
        watched = code;
        follow();
      };
      buttons.set(code, button("", choose, { "aria-pressed": code === watched }));
      byId("episodes").append(html("li", {}, buttons.get(code)));
    }
    const who = agent ? `${player} (agent)` : player;
    buttons.get(code).textContent = `${who}: ${objective.replaceAll("_", " ")}, turn ${turns} of ${max_turns}`;
  }
  byId("nobody").hidden = episodes.length > 0;
}

async function refresh() {
  const response = await fetch("/live.json").catch(() => null);
  if (response?.ok) list((await response.json()).episodes);
  setTimeout(refresh, REFRESH);
}
refresh();
