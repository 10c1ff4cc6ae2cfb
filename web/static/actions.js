// Buttons for what can be done here. Each sends a line, or starts one for the player to finish.
import { button, html } from "./elements.js";

const group = (title, choices) => html("section", {}, html("h3", {}, title), html("div", { class: "choices" }, choices));

export function actionsFor(state, send, startLine) {
  const episode = state.place === "episode" ? state.episode : null;
  const { room, inventory = [] } = episode ?? state;
  const choices = (!episode?.waiting && episode?.choices) || {};
  const sending = (label, line, more) => button(label, () => send(line), more);
  const pair = (first, label, line, about) =>
    html("span", { class: "pair" }, first, sending(label, line, { "aria-label": `${label} ${about}` }));
  const look = (first, name) => pair(first, "look", `examine "${name}"`, `at ${name}`);
  const talk = (name) => button(name, () => startLine(`talk "${name}" `), { title: "Talk" });
  const carried = (name) => {
    const verb = state.controls?.item_verb ?? "drop";
    const give = button(name, () => startLine(`give "${name}" to `), { title: "Give" });
    return pair(give, verb, `${verb} "${name}"`, name);
  };
  const groups = {
    Exits: room?.exits.map((way) => sending(way, `go ${way}`)),
    People: room?.npcs.map((name) => look(talk(name), name)),
    Items: room?.items.map((name) => look(sending(name, `take "${name}"`, { title: "Take" }), name)),
    Carried: inventory.map(carried),
    Band: state.band && ["sit in", "leaderboard"].map((line) => sending(line, line)),
    You: !episode && room && ["journal", "who", "help"].map((line) => sending(line, line)),
    ...Object.fromEntries(Object.entries(choices).map(([title, lines]) => [title, lines.map((line) => sending(line, line))])),
    Table: state.table && ["table start", "table", "table leave"].map((line) => sending(line, line)),
    Episode: episode && [
      ...Object.entries(state.controls.buttons).map(([label, line]) => sending(label, line)),
      sending("help", "help"),
      button("give up", () => startLine("episode leave")),
    ],
  };
  return [
    room && html("h2", {}, room.name),
    episode?.aim && html("p", { class: "quiet" }, episode.aim),
    episode?.waiting && html("p", { class: "quiet" }, "Waiting for the others."),
    ...Object.entries(groups).map(([title, choices]) => choices?.length && group(title, choices)),
  ].filter(Boolean);
}

export function offersFor(state, send) {
  const offer = ({ label, line, aim }) => button(label, () => send(line), { title: aim });
  return Object.entries(state.offers).map(([title, offers]) => group(title, offers.map(offer)));
}
