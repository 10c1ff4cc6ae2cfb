// The play page: typing, history, and coming back after a dropped connection.
import { actionsFor, offersFor } from "./actions.js";
import { byId, html } from "./elements.js";
import { Line } from "./line.js";
import { showFromTop, write } from "./log.js";
import { drawMap } from "./map.js";
import { mountPiano } from "./piano.js";

const WITH_PASSWORD = /^\s*(?:create|connect)\s+(\S+)\s+(.+)/i;
const [log, input] = [byId("log"), byId("line")];
const history = [];
let place = 0;
let state = { place: "greeting" };
// The line that brings this player back in. One with a password is never stored.
let wayIn = sessionStorage.getItem("guest");
let lost = false;

const line = new Line({
  async greeting(reply) {
    lost = false;
    const key = sessionStorage.getItem("key");
    if (wayIn) reply = await line.send(wayIn);
    if (key && reply) {
      const resumed = await line.send(`episode resume ${key}`);
      if (!resumed?.state.error) reply = resumed;
    }
    // The page has a welcome of its own.
    show(reply?.state.place === "greeting" && !reply.state.error ? { ...reply, text: "" } : reply);
  },
  notice(text) {
    write(log, text, "notice");
    // At a table, others' moves change the state too. An empty line fetches it, and spends nothing.
    if (state.table || (state.place === "episode" && state.episode.seat)) line.send("").then(show);
  },
  display: ({ colour, screenreader }) => document.body.classList.toggle("plain", colour === false || !!screenreader),
  close(willRetry) {
    const advice = willRetry ? "Trying again…" : "Press Enter to connect again.";
    if (!lost || !willRetry) write(log, `The connection has closed. ${advice}`, "error");
    lost = true;
  },
});

async function send(text) {
  if (lost) return line.open();
  await line.greeted;
  const login = text.match(WITH_PASSWORD);
  const atGate = state.place === "greeting";
  write(log, `${state.prompt ?? "> "}${login ? text.replace(/^(\s*\S+\s+\S+\s+).+/, "$1••••••••") : text}`, "typed");
  const reply = await line.send(text);
  if (atGate && reply?.state.name) wayIn = login ? `connect ${login[1]} ${login[2]}` : "guest";
  if (reply?.state.closing) wayIn = null;
  remember("guest", wayIn === "guest" && wayIn);
  show(reply);
}

function remember(name, value) {
  if (value) sessionStorage.setItem(name, value);
  else sessionStorage.removeItem(name);
}

function show(reply) {
  if (!reply) return;
  state = reply.state;
  draw();
  write(log, reply.text, state.error ? "error" : "", (state.episode ?? state).room?.name);
  // A chart ends with its question. Any other long reply is read from its start.
  if (reply.text && byId("piano").hidden) showFromTop(log);
  if (state.replay) {
    log.lastChild.append(html("p", {}, html("a", { href: state.replay, target: "_blank" }, "Step through this episode")));
    log.scrollTop = log.scrollHeight;
  }
  if (state.place !== "episode" || state.closing) remember("key", null);
  else if (state.key) remember("key", state.key);
  // An account needs no key, and is answered with none.
  else if (!sessionStorage.getItem("key") && !wayIn?.startsWith("connect")) {
    line.send("episode key").then((answer) => remember("key", answer?.state.key));
  }
}

function draw() {
  const focused = document.activeElement;
  const focusedGroup = focused.closest("aside section")?.firstChild.textContent;
  byId("prompt").textContent = state.prompt.trim();
  byId("gate").hidden = state.place !== "greeting";
  byId("game").classList.toggle("at-gate", state.place === "greeting");
  byId("side").hidden = state.place === "greeting";
  byId("piano").hidden = !state.controls?.piano;
  byId("actions").replaceChildren(...actionsFor(state, send, startLine));
  byId("offers").replaceChildren(...offersFor(state, send));
  byId("games").hidden = state.place !== "town";
  byId("chart").hidden = !state.map.length || !byId("piano").hidden;
  if (state.map.length) byId("map").replaceChildren(drawMap(state.map, (way) => send(`go ${way}`)));
  // Focus stays among the same kind of button, so that a keyboard can walk on and a phone's stays shut.
  if (focusedGroup) {
    const groups = [...byId("side").querySelectorAll("section")];
    (groups.find((group) => group.firstChild.textContent === focusedGroup) ?? groups[0])?.querySelector("button").focus();
  } else if (focused.closest("[hidden]") && matchMedia("(pointer: fine)").matches) input.focus();
}

function startLine(start) {
  input.value = start;
  input.focus();
}

byId("typing").addEventListener("submit", (event) => {
  event.preventDefault();
  const text = input.value;
  // What is typed on a lost connection stays in the box, since the player may be somewhere else on return.
  if (lost) return line.open();
  if (text.trim() && text !== history.at(-1) && !WITH_PASSWORD.test(text)) history.push(text);
  place = history.length;
  input.value = "";
  send(text);
});

input.addEventListener("keydown", (event) => {
  const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  const pages = { PageUp: -1, PageDown: 1 }[event.key];
  if (step) {
    place = Math.max(0, Math.min(history.length, place + step));
    input.value = history[place] ?? "";
  } else if (pages) log.scrollTop += pages * 0.9 * log.clientHeight;
  else return;
  event.preventDefault();
});

byId("guest").addEventListener("click", () => send("guest"));
byId("login").addEventListener("submit", (event) => {
  event.preventDefault();
  const { name, password } = event.target.elements;
  send(`${event.submitter.value} ${name.value} ${password.value}`);
  password.value = "";
});
byId("chart").open = byId("games").open = matchMedia("(min-width: 761px)").matches;
mountPiano(byId("piano"), send, () => state.episode.horn);
