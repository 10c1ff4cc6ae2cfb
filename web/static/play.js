// The play page: typing, history, and coming back after a reload or a dropped connection.
import { byId } from "./elements.js";
import { acting, listenForGestures, oneMove, redrawUnasked } from "./gestures.js";
import { Line } from "./line.js";
import { offerCopy, showChart, showFromTop, write } from "./log.js";
import { draw } from "./panel.js";
import { mountPiano } from "./piano.js";
import { forget, linkReplay, neverSave, restoreLog, save, savedGame, tab } from "./saved_game.js";
import { echo, hideInput, loginLine, recall, takeLine } from "./typed_lines.js";

const AT_THE_GATE = { place: "greeting", prompt: "> " };
const [log, input] = [byId("log"), byId("line")];
let state = AT_THE_GATE;
let token = null;
let lost = false;
// Only the player's own wish takes the game from another tab.
let insist = false;
let stand;

const line = new Line({
  async greeting() {
    lost = false;
    await comeBack();
  },
  notice: (text) => write(log, text, "notice"),
  update(reply) {
    const result = state.place !== "episode" && state.stand?.kind === "lines" && state.stand;
    take(reply);
    redrawUnasked(() => draw(state));
    // A task's result stays up until the player's next line.
    if (result && state.place !== "episode") state.stand = result;
    showMusic();
    tell(reply);
  },
  display: ({ colour, screenreader }) => document.body.classList.toggle("plain", colour === false || !!screenreader),
  close(willRetry) {
    const advice = willRetry ? "Trying again…" : "Press Enter to connect again.";
    if (state.place !== "greeting" && !(lost && willRetry)) write(log, `The connection has closed. ${advice}`, "error");
    lost = true;
  },
});

async function comeBack() {
  const game = token ? { token } : savedGame();
  const reply = await line.ask({ tab, token: game?.token, insist });
  if (!reply) return;
  const { error } = reply.state;
  [token, insist] = [null, false];
  if (game && error === "unknown_token") {
    forget(game.token);
    log.replaceChildren();
    if (savedGame()) return comeBack();
  } else if (game && !error) {
    token = game.token;
    if (game.log) restoreLog(log, game);
  }
  byId("carry-on").hidden = !error || error === "unknown_token";
  show(reply);
}

async function reconnect() {
  insist = state.place !== "greeting";
  line.open();
  await line.greeted;
}

async function send(text) {
  // The player may be somewhere else on return, so only a way in goes on to be sent.
  const wasAtGate = state.place === "greeting";
  if (lost) {
    await reconnect();
    if (lost || !wasAtGate || state.place !== "greeting") return;
  }
  await line.greeted;
  show(await echo(text, state, line.send(text)));
}

function show(reply) {
  if (!reply) return;
  take(reply);
  draw(state);
  byId("stand").hidden = !state.stand;
  tell(reply);
  showMusicOrText(reply);
}

// The music stand, and the library that draws its staves, are fetched when there is first music to show.
async function showMusic() {
  byId("stand").hidden = !state.stand;
  if (!state.stand && !stand) return false;
  stand ??= import("./stand.js").then(({ mountStand }) => mountStand(byId("stand"), { send, sendUnseen }));
  try {
    return (await stand)(state.stand);
  } catch (error) {
    byId("stand").hidden = true;
    write(log, "The staff could not be drawn. Reload the page to try again, or go on by typing.", "error");
    throw error;
  }
}

// The log gives way to the stand, except for a reply that the stand doesn't show.
async function showMusicOrText({ text }) {
  const hasChanged = await showMusic();
  byId("game").classList.toggle("reading", !hasChanged);
  if (!state.stand || !text) return;
  log.scrollTop = log.scrollHeight;
  showFromTop(log);
}

// For a line that changes only the stand: the log shows neither it nor its reply. Says whether it arrived.
async function sendUnseen(text) {
  const reply = await line.send(text);
  if (!reply) return false;
  take(reply);
  await showMusic();
  return true;
}

function take(reply) {
  if (reply.state.token && state.place === "greeting") neverSave(log);
  token = reply.state.token ?? token;
  if (!reply.state.controls?.piano) releaseKeys();
  state = reply.state.closing ? AT_THE_GATE : reply.state;
  hideInput(state);
  if (!reply.state.closing) return;
  forget(token);
  token = null;
  log.replaceChildren();
}

function tell({ text, state: { error, episode, room, replay, share, offered, controls } }) {
  write(log, text, error && !offered ? "error" : "", (episode?.room ?? room)?.name);
  if (text) (controls?.piano ? showChart : showFromTop)(log);
  if (replay) linkReplay(log, replay);
  if (share) offerCopy(log, share);
  if (token) save(token, log);
}

byId("typing").addEventListener("submit", (event) => {
  event.preventDefault();
  if (event.submitter === document.activeElement) input.focus();
  // What is typed on a lost connection stays in the box, since the player may be somewhere else on return.
  if (lost && state.place !== "greeting") return reconnect();
  // A line that a button started is not ready until the player has added to it.
  if (![...document.querySelectorAll("[data-start]")].some((one) => one.dataset.start === input.value)) send(takeLine());
});

input.addEventListener("keydown", (event) => {
  const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  const pages = { PageUp: -1, PageDown: 1 }[event.key];
  if (step) recall(step);
  else if (pages) log.scrollTop += pages * 0.9 * log.clientHeight;
  else return;
  event.preventDefault();
});

byId("login").addEventListener("submit", (event) => {
  event.preventDefault();
  const { name, password } = event.target.elements;
  const text = loginLine(event.submitter.value, name.value, password.value);
  password.value = "";
  // After a wrong password the next try belongs here, and not in the box.
  oneMove(() => send(text), () => event.submitter === document.activeElement && password.focus());
});
acting(byId("carry-on"), async () => {
  if (lost) await reconnect();
  insist = true;
  if (!token) await comeBack();
});

addEventListener("pagehide", () => {
  if (token && !lost) save(token, log);
  line.closeForGood();
});
// The Back button may bring the page out of the browser's cache as it was, and the game may have moved on.
addEventListener("pageshow", (event) => event.persisted && location.reload());

// A narrower window wraps the log anew, which would leave an earlier part in view.
let logWidth;
new ResizeObserver(([{ contentRect }]) => {
  if (logWidth && contentRect.width !== logWidth) log.scrollTop = log.scrollHeight;
  logWidth = contentRect.width;
}).observe(log);

byId("chart").open = byId("games").open = matchMedia("(min-width: 761px)").matches;
const releaseKeys = mountPiano(byId("piano"), send, () => state.episode.horn, (advice) => write(log, advice, "error"));
listenForGestures(send);
