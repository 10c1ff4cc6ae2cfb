// The report's lists of episodes. The address holds the state, so every view can be linked to:
//   #in=s1&agent=NAME&mode=KEY&page=N filters a list, and #episode=ID&turn=N opens a transcript.
const MiddlehamEpisodes = (() => {
  "use strict";

  const { html, mount } = MiddlehamViewer;
  const PAGE_SIZE = 20;
  const dialog = document.getElementById("episode");
  const spaced = (key) => key.replaceAll("_", " ");
  const gameOf = ({ objective, level, seat }) =>
    spaced(objective) + (level ? `, level ${level}` : "") + (seat && `, as ${spaced(seat)}`);
  const address = (fields) => `#${new URLSearchParams(fields)}`;
  const score = (episode, key) => episode.scores[key]?.toFixed(2) ?? "–";

  function row(episode, setup) {
    const flags = Object.entries(episode.failures).map(([mode, turns]) =>
      html("a", { href: address({ episode: episode.id, turn: turns[0] }) }, setup.modes[mode]),
    );
    const name = episode.id ? html("a", { href: address({ episode: episode.id }) }, episode.agent) : episode.agent;
    return html(
      "tr",
      {},
      html("th", { scope: "row", class: "text" }, name),
      html("td", { class: "text" }, gameOf(episode)),
      [episode.seed, episode.outcome, episode.turns].map((value) => html("td", {}, value)),
      Object.keys(setup.scores).map((key) => html("td", {}, score(episode, key))),
      html("td", { class: "text" }, flags, episode.problem),
    );
  }

  function filterControls(episodes, setup) {
    const seen = (field, label = spaced) =>
      [...new Set(episodes.map((episode) => episode[field]))].filter(Boolean).map((key) => [key, label(key)]);
    const choices = {
      agent: ["Agent", seen("agent", String)],
      objective: ["Objective", seen("objective")],
      ...(seen("level").length > 0 && { level: ["Level", seen("level").sort()] }),
      outcome: ["Outcome", seen("outcome")],
      mode: [setup.modes_title ?? "Failure mode", Object.entries(setup.modes)],
    };
    return Object.entries(choices).map(([name, [title, options]]) => {
      const items = [["", "any"], ...options].map(([value, label]) => html("option", { value }, label));
      return html("label", {}, title, html("select", { name }, items));
    });
  }

  function episodeList(panel) {
    const [setup, episodes] = [".setup", ".listing"].map((kind) => JSON.parse(panel.querySelector(kind).textContent));
    const filters = html("div", { class: "filters" }, filterControls(episodes, setup));
    const selects = [...filters.querySelectorAll("select")];
    const body = html("tbody");
    const status = html("span", { role: "status", class: "quiet" });
    const [earlier, later] = ["Previous", "Next"].map((label) => html("button", { type: "button" }, label));
    let page = 0;

    const passes = (episode) =>
      selects.every(({ name, value }) => !value || (name === "mode" ? episode.failures[value] : episode[name] === value));

    function draw(wanted) {
      const matching = episodes.filter(passes);
      const lastPage = Math.max(0, Math.ceil(matching.length / PAGE_SIZE) - 1);
      page = Math.max(0, Math.min(lastPage, wanted));
      const first = page * PAGE_SIZE;
      const shown = matching.slice(first, first + PAGE_SIZE);
      body.replaceChildren(...shown.map((episode) => row(episode, setup)));
      status.textContent = shown.length ? `${first + 1}–${first + shown.length} of ${matching.length}` : "None match";
      // Not `disabled`, which would drop the keyboard's focus on the last page.
      earlier.setAttribute("aria-disabled", page === 0);
      later.setAttribute("aria-disabled", page === lastPage);
    }

    function ownAddress() {
      const chosen = selects.filter(({ value }) => value).map(({ name, value }) => [name, value]);
      return address([["in", panel.dataset.section], ...chosen, ...(page ? [["page", page + 1]] : [])]);
    }

    // The address follows the list, so that Back from an episode finds it as it was.
    function turnTo(wanted) {
      draw(wanted);
      history.replaceState(null, "", ownAddress());
    }

    function filterBy(fields, fromEpisode) {
      if (fromEpisode && address(fields) === ownAddress()) return;
      for (const select of selects) select.value = fields.get(select.name) ?? "";
      draw((Math.trunc(fields.get("page")) || 1) - 1);
      panel.scrollIntoView();
      panel.querySelector("h3").focus({ preventScroll: true });
    }

    filters.addEventListener("change", () => turnTo(0));
    earlier.addEventListener("click", () => turnTo(page - 1));
    later.addEventListener("click", () => turnTo(page + 1));
    const heading = (kind) => (text) => html("th", { scope: "col", class: kind }, text);
    const headings = html(
      "tr",
      {},
      ["Agent", "Objective"].map(heading("text")),
      ["Seed", "Outcome", "Turns", ...Object.values(setup.scores)].map(heading("")),
      heading("text")("Flags"),
    );
    const table = html("table", {}, html("thead", {}, headings), body);
    panel.append(filters, html("div", { class: "scroll" }, table), html("div", { class: "pager" }, earlier, later, status));
    draw(0);
    return { id: panel.dataset.section, setup, episodes, filterBy };
  }

  async function unpack(id) {
    const packed = atob(document.getElementById(`packed-${id}`).textContent);
    const bytes = new Blob([Uint8Array.from(packed, (letter) => letter.charCodeAt(0))]);
    return new Response(bytes.stream().pipeThrough(new DecompressionStream("deflate"))).json();
  }

  async function open(episode, setup, turn) {
    const played = await unpack(episode.id);
    const scores = Object.entries(setup.scores).map(([key, label]) => `${label} ${score(episode, key)}`);
    const facts = [episode.outcome, ...scores, `seed ${episode.seed}`, episode.file, episode.problem];
    dialog.querySelector("h2").textContent = `${episode.agent}: ${gameOf(episode)}`;
    dialog.querySelector(".facts").textContent = facts.filter(Boolean).join(" · ");
    const marks = Object.entries(episode.failures).map(([mode, turns]) => [setup.modes[mode], turns]);
    const town = played.town ?? setup.town;
    const viewer = mount(dialog.querySelector(".episode-body"), town, played, Object.fromEntries(marks));
    if (!dialog.open) dialog.showModal();
    if (turn) viewer.show(Number(turn));
    viewer.focus();
  }

  function forgetAddress() {
    history.replaceState(null, "", location.pathname + location.search);
  }

  const lists = [...document.querySelectorAll(".episodes")].map(episodeList);

  function follow() {
    const fields = new URLSearchParams(location.hash.slice(1));
    for (const list of lists) {
      const episode = fields.has("episode") && list.episodes.find(({ id }) => id === fields.get("episode"));
      if (episode) return open(episode, list.setup, fields.get("turn"));
    }
    const fromEpisode = dialog.open;
    dialog.close();
    lists.find((list) => list.id === fields.get("in"))?.filterBy(fields, fromEpisode);
  }

  dialog.addEventListener("close", () => location.hash.startsWith("#episode=") && forgetAddress());
  addEventListener("hashchange", follow);
  follow();
  return { unpack };
})();
