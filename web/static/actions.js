// Buttons for what can be done here. Each sends a line, or starts one for the player to finish.
import { button, html } from "./elements.js";

const words = (key) => key.replaceAll("_", " ");

export function actionsFor(state, send, startLine) {
  const episode = state.place === "episode" ? state.episode : null;
  const { room, inventory = [] } = episode ?? state;
  const sending = (label, line, more) => button(label, () => send(line), more);
  const pair = (first, label, line, about) =>
    html("span", { class: "pair" }, first, sending(label, line, { "aria-label": `${label} ${about}` }));
  const look = (first, name) => pair(first, "look", `examine "${name}"`, `at ${name}`);
  const talk = (name) => button(name, () => startLine(`talk "${name}" `), { title: "Talk" });
  const carried = (name) => {
    const give = button(name, () => startLine(`give "${name}" to `), { title: "Give" });
    return pair(give, episode ? "use" : "drop", `${episode ? "use" : "drop"} "${name}"`, name);
  };
  const groups = {
    Exits: room?.exits.map((way) => sending(way, `go ${way}`)),
    People: room?.npcs.map((name) => look(talk(name), name)),
    Items: room?.items.map((name) => look(sending(name, `take "${name}"`, { title: "Take" }), name)),
    Carried: inventory.map(carried),
    Play: state.offers?.map(({ label, line }) => sending(words(label), line)),
    Episode: episode && [sending("status", "episode status"), button("give up", () => startLine("episode leave"))],
  };
  return [
    room && html("h2", {}, room.name),
    episode?.aim && html("p", { class: "quiet" }, episode.aim),
    ...Object.entries(groups).map(
      ([title, choices]) =>
        choices?.length && html("section", {}, html("h3", {}, title), html("div", { class: "choices" }, choices)),
    ),
  ].filter(Boolean);
}
