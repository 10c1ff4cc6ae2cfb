// Buttons for what can be done here. Each sends a line, or starts one for the player to finish.
import { html } from "./elements.js";

const sending = (label, line, more) => html("button", { type: "button", "data-send": line, ...more }, label);
const starting = (label, start, more) => html("button", { type: "button", "data-start": start, ...more }, label);
const group = (title, choices) =>
  html("section", { "data-part": title }, html("h3", {}, title), html("div", { class: "choices", "data-part": "choices" }, choices));

const BAND = { "trade fours": "trade fours", "which phrase?": "phrase", "sit in": "sit in", leaderboard: "leaderboard" };

const topic = ({ act, about, line }) =>
  sending({ agree: "yes", decline: "no", ask: about, choose: about }[act] ?? line, line, { title: line });

export function actionsFor(state) {
  const episode = state.place === "episode" ? state.episode : null;
  const { room, inventory = [] } = episode ?? state;
  const choices = (!episode?.waiting && episode?.choices) || {};
  const pair = (first, label, line, about) =>
    html("span", { class: "pair" }, first, sending(label, line, { "aria-label": `${label} ${about}` }));
  const look = (first, name) => pair(first, "look", `examine "${name}"`, `at ${name}`);
  const talk = (name) => starting(name, `talk "${name}" `, { title: "Talk" });
  const carried = (name) => {
    const verb = state.controls?.item_verb ?? "drop";
    const give = starting(name, `give "${name}" to `, { title: "Give" });
    return pair(give, verb, `${verb} "${name}"`, name);
  };
  const whisper = (name) =>
    name === "and more" ? sending(name, "who") : starting(name, `whisper ${name.split(" ")[0]} `, { title: "Whisper" });
  const talks = state.talk ?? [];
  const readings = talks.flatMap(({ offered }) => offered.map(({ line }) => sending(line, line)));
  readings.push(...(state.offered ?? []).map((line, at) => sending(line, `${at + 1}`)));
  const groups = {
    "Did you mean": readings.length && [...readings, sending(readings[1] ? "neither" : "no", "neither")],
    Exits: room?.exits.map((way) => sending(way, `go ${way}`)),
    People: room?.npcs.map((name) => look(talk(name), name)),
    ...Object.fromEntries(talks.map(({ listener, topics }) => [`Say to ${listener}`, topics.map(topic)])),
    Items: room?.items.map((name) => look(sending(name, `take "${name}"`, { title: "Take" }), name)),
    Carried: inventory.map(carried),
    Players: state.players?.map(whisper),
    Band: state.band && Object.entries(BAND).map(([label, line]) => sending(label, line)),
    You: !episode && room && [
      sending("daily case", "daily", { title: "Today's mystery, the same for everyone here" }),
      ...["journal", "who", "help"].map((line) => sending(line, line)),
    ],
    ...Object.fromEntries(Object.entries(choices).map(([title, lines]) => [title, lines.map((line) => sending(line, line))])),
    Table: state.table && ["table start", "table", "table leave"].map((line) => sending(line, line)),
    Episode: episode && [
      ...Object.entries(state.controls.buttons).map(([label, line]) => sending(label, line, { "data-control": "" })),
      sending("help", "help"),
      html("details", {}, html("summary", {}, "give up"), sending("Yes, end it as a loss", "episode leave")),
    ],
  };
  return [
    room && html("h2", {}, room.name),
    episode?.aim && html("p", { class: "quiet" }, episode.aim),
    episode?.waiting && html("p", { class: "quiet" }, "Waiting for the others."),
    ...Object.entries(groups).map(([title, choices]) => choices?.length && group(title, choices)),
  ].filter(Boolean);
}

export function offersFor(state) {
  const offer = ({ label, line, aim }) => sending(label, line, { title: aim });
  return Object.entries(state.offers ?? {}).map(([title, offers]) => group(title, offers.map(offer)));
}
