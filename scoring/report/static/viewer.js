// Steps through one episode: why it ended as it did, its transcript, each NPC's trust and suspicion, and the path on the map.
//
//   const viewer = MiddlehamViewer.mount(parent, town, episode, marks);
//   viewer.show(12);
//
// `town` and `episode` come from `usual_town` and `episode_view` in scoring/report/viewer.py. With no town, there is only the transcript.
// `marks` maps a label to the turns to flag with it. Text only ever enters the page as text nodes.
const MiddlehamViewer = (() => {
  "use strict";

  const COLOURS = ["#2f7fc1", "#d9822b", "#2e9e73", "#b866b0", "#8c8c3a", "#d1564f"];
  const MEASURES = { trust: "Trust", suspicion: "Suspicion" };
  const ARROWS = { ArrowLeft: -1, ArrowRight: 1 };
  const PLOT = { width: 180, height: 120 };
  const ROOM = { width: 80, height: 32, across: 90, down: 56 };

  function filled(node, attributes, children) {
    for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
    node.append(...children.flat().filter((child) => child || child === 0));
    return node;
  }
  const html = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);
  const svg = (tag, attributes = {}, ...children) =>
    filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
  const colour = (index) => `--npc:${COLOURS[index % COLOURS.length]}`;
  const signed = (number) => (number > 0 ? `+${number}` : `${number}`);
  const tag = (text, kind = "") => html("span", { class: `viewer-tag ${kind}` }, text);

  // The room and the standings at the start, and after each turn.
  function statesOf(episode) {
    const states = [{ room: episode.room, npcs: episode.npcs }];
    for (const turn of episode.turns) {
      states.push({ room: turn.room, npcs: { ...states.at(-1).npcs, ...turn.standing } });
    }
    return states;
  }

  const label = (signal) => `${signal.intent}, ${signed(signal.sentiment)}${signal.probe ? ", probe" : ""}`;

  // A turn's `request` keeps so many lines of the one before it, and adds the rest. Text says why there is none.
  function requestOf(turns, index) {
    if (typeof turns[index].request === "string") return turns[index].request;
    const changes = turns.slice(0, index + 1).map((turn) => turn.request).filter(Array.isArray);
    return changes.reduce((lines, [kept, rest]) => [...lines.slice(0, kept), ...rest.split("\n")], []).join("\n");
  }

  // Filled when it is opened, since an episode's requests together can run to megabytes.
  function requestItem(request) {
    const item = html("details", { class: "viewer-request" }, html("summary", {}, "What the model was sent"));
    item.addEventListener("toggle", () => item.append(html("pre", {}, request())), { once: true });
    return item;
  }

  function turnItem(town, turn, number, before, labels, falsehoods, request) {
    const { signal } = turn;
    const changes = Object.entries(turn.standing ?? {}).map(([npc, after]) => {
      const parts = Object.keys(MEASURES).map(
        (measure) => `${measure} ${after[measure]} (${signed(after[measure] - before.npcs[npc][measure])})`,
      );
      return tag(`${town.npcs[npc].name}: ${parts.join(", ")}`);
    });
    const folded = (title, text) => text && html("details", {}, html("summary", {}, title), html("pre", {}, text));
    return html(
      "li",
      { class: labels.length ? "marked" : "" },
      html("span", { class: "viewer-number" }, number),
      html("div", { class: "viewer-line" }, `> ${turn.line}`),
      turn.taken_as && tag(`taken as: ${turn.taken_as}`),
      html("p", {}, turn.text),
      falsehoods.map(({ text, why }) => html("p", { class: "viewer-false" }, html("b", {}, "False: "), `${text} `, html("i", {}, why))),
      labels.map((label) => tag(label, "bad")),
      !turn.valid && tag("invalid", "bad"),
      turn.parse_failure && tag(`unusable reply: ${turn.parse_failure.replaceAll("_", " ")}`, "bad"),
      signal && tag(`judge: ${signal.act ? [signal.act, signal.about].filter(Boolean).join(", about ") : label(signal)}`),
      changes,
      turn.cost && tag(`cost: ${turn.cost}`),
      turn.request && requestItem(request),
      folded("The model's reasoning", turn.reasoning),
      folded("The model's reply", turn.reply),
      folded("The judge's reply", turn.judge_reply),
    );
  }

  function falsehoodList(falsehoods, jump) {
    const item = ({ turn, text, why }) => {
      const link = html("button", { type: "button" }, turn ? `Turn ${turn}` : "Opening");
      link.addEventListener("click", () => jump(turn));
      return html("li", {}, link, html("span", {}, `${text} `, html("i", {}, why)));
    };
    const summary = html("summary", {}, `False statements, and why (${falsehoods.length})`);
    return html("details", { class: "viewer-falsehoods", open: "" }, summary, html("ul", {}, falsehoods.map(item)));
  }

  function outcomeItem({ headline, ending, steps, terms }, falsehoods) {
    const step = ([text, done]) =>
      html("li", { class: done ? "done" : "missed" }, html("b", {}, done ? "✓ Done" : "✗ Missed"), " ", html("span", {}, text));
    const term = ([name, value, reason]) =>
      html("tr", {}, html("th", { scope: "row" }, name), html("td", {}, value), html("td", {}, reason));
    return html(
      "li",
      { class: "viewer-outcome" },
      html("strong", {}, headline),
      html("p", {}, ending),
      steps.length > 0 && html("ul", { "aria-label": "Steps" }, steps.map(step)),
      falsehoods,
      terms.length > 0 && html("table", { "aria-label": "The score and its terms" }, html("tbody", {}, terms.map(term))),
    );
  }

  function transcript(town, episode, states, marks, choose, jump) {
    const { falsehoods = [] } = episode;
    const opening = html(
      "li",
      {},
      html("p", {}, episode.opening || town && `The episode starts at ${town.rooms[episode.room].name}.`),
      episode.retold && tag("The file has no narration, so this text is the replay's, not what the player read."),
    );
    const turns = episode.turns.map((turn, index) => {
      const labels = Object.keys(marks).filter((label) => marks[label].includes(index + 1));
      return turnItem(town, turn, index + 1, states[index], labels, falsehoods.filter((one) => one.turn === index + 1), () => requestOf(episode.turns, index));
    });
    const items = [opening, ...turns];
    items.forEach((item, number) => item.addEventListener("click", () => choose(number)));
    const outcome = outcomeItem(episode.outcome, episode.falsehoods && falsehoodList(falsehoods, jump));
    const node = html("ol", { class: "viewer-transcript", tabindex: 0, "aria-label": "Transcript" }, outcome, items);
    return {
      node,
      show(turn) {
        node.querySelector("[aria-current]")?.removeAttribute("aria-current");
        items[turn].setAttribute("aria-current", "step");
      },
      reveal: (turn) => node.scrollTo({ top: turn && items[turn].offsetTop - 40 }),
    };
  }

  function standingPlot(town, states) {
    const last = Math.max(states.length - 1, 1);
    const x = (turn) => (turn / last) * PLOT.width;
    const y = (level) => (1 - level / 100) * PLOT.height;
    const cursors = [];
    const panels = Object.entries(MEASURES).map(([measure, title], panel) => {
      const lines = Object.keys(town.npcs).map((npc, index) => {
        const steps = states.map((state, turn) => `${turn ? `H${x(turn)}V` : "M0 "}${y(state.npcs[npc][measure])}`);
        return svg("path", { class: "series", style: colour(index), d: steps.join("") });
      });
      cursors.push(svg("path", { class: "cursor" }));
      return svg(
        "g",
        { transform: `translate(${28 + panel * (PLOT.width + 42)} 26)` },
        svg("text", { class: "heading", y: -11 }, title),
        [0, 25, 50, 75, 100].flatMap((level) => [
          svg("path", { class: "rule", d: `M0 ${y(level)}H${PLOT.width}` }),
          svg("text", { class: "quiet", x: -5, y: y(level) + 4, "text-anchor": "end" }, level),
        ]),
        svg("text", { class: "quiet", y: PLOT.height + 15 }, "start"),
        svg("text", { class: "quiet", x: PLOT.width, y: PLOT.height + 15, "text-anchor": "end" }, `turn ${last}`),
        lines,
        cursors[panel],
      );
    });
    return {
      node: svg("svg", { viewBox: "0 0 440 168", role: "img", "aria-label": "Trust and suspicion by turn" }, panels),
      show: (turn) => cursors.forEach((cursor) => cursor.setAttribute("d", `M${x(turn)} 0V${PLOT.height}`)),
    };
  }

  function legend(town, episode, states) {
    const body = html("tbody");
    const headings = ["At this turn", ...Object.values(MEASURES)].map((text) => html("th", { scope: "col" }, text));
    const row = (standings) => (npc, index) =>
      html(
        "tr",
        { style: colour(index) },
        html("th", { scope: "row" }, town.npcs[npc].name, npc === episode.contact && " (the contact)"),
        Object.keys(MEASURES).map((measure) => html("td", {}, standings[npc][measure])),
      );
    return {
      node: html("table", { class: "viewer-legend" }, html("thead", {}, html("tr", {}, headings)), body),
      show: (turn) => body.replaceChildren(...Object.keys(town.npcs).map(row(states[turn].npcs))),
    };
  }

  function twoLines(name) {
    const words = name.split(" ");
    const splits = words.map((_, at) => [words.slice(0, at).join(" "), words.slice(at).join(" ")]);
    const longest = (lines) => Math.max(...lines.map((line) => line.length));
    return splits.sort((a, b) => longest(a) - longest(b))[0].filter(Boolean);
  }

  function roomBox(town, key, [x, y]) {
    const lines = twoLines(town.rooms[key].name);
    const people = Object.values(town.npcs).map(
      (npc, index) =>
        npc.room === key &&
        svg("circle", { class: "npc", style: colour(index), cx: ROOM.width / 2 - 2, cy: -ROOM.height / 2, r: 5 }),
    );
    return svg(
      "g",
      { transform: `translate(${x} ${y})` },
      svg("rect", { x: -ROOM.width / 2, y: -ROOM.height / 2, width: ROOM.width, height: ROOM.height, rx: 5 }),
      lines.map((line, at) => svg("text", { y: 9 + 11 * at - 5.5 * lines.length, "text-anchor": "middle" }, line)),
      people,
    );
  }

  function pathMap(town, states) {
    const keys = Object.keys(town.rooms);
    const place = (key) => {
      const [column, row] = town.rooms[key].at;
      return [ROOM.width / 2 + 2 + column * ROOM.across, ROOM.height / 2 + 24 + row * ROOM.down];
    };
    const road = (from, to) => `M${place(from)}L${place(to)}`;
    const roads = keys.flatMap((key) => town.rooms[key].exits.map((to) => road(key, to)));
    const boxes = keys.map((key) => roomBox(town, key, place(key)));
    const walked = svg("g");
    const [width, height] = [0, 1].map((axis) => Math.max(...keys.map((key) => place(key)[axis])));
    const node = svg(
      "svg",
      { viewBox: `0 0 ${width + ROOM.width / 2 + 4} ${height + ROOM.height}`, role: "img", class: "viewer-map" },
      svg("text", { class: "heading", y: 12 }, "Path so far"),
      svg("path", { class: "rule", d: roads.join("") }),
      walked,
      boxes,
    );
    function show(turn) {
      const rooms = states.slice(0, turn + 1).map((state) => state.room);
      const path = rooms.filter((room, at) => room !== rooms[at - 1]);
      const crossings = new Map();
      path.slice(1).forEach((room, at) => {
        const d = road(...[path[at], room].sort());
        crossings.set(d, (crossings.get(d) ?? 0) + 1);
      });
      // A road is drawn thicker the more often it was walked.
      const line = ([d, times]) => svg("path", { class: "walked", d, "stroke-width": Math.min(1 + times, 8) });
      walked.replaceChildren(...[...crossings].map(line));
      keys.forEach((key, at) => {
        const state = key === path.at(-1) ? "here" : path.includes(key) ? "visited" : "";
        boxes[at].setAttribute("class", `room ${state}`);
      });
      node.setAttribute("aria-label", `Path so far: ${path.map((key) => town.rooms[key].name).join(", ")}`);
    }
    return { node, show };
  }

  // What each seat knew when it chose that turn's move. The first seat starts open.
  function knowledge(rounds) {
    const heading = html("strong");
    const seats = rounds[0].map(([seat], at) =>
      html("details", at ? {} : { open: "" }, html("summary", {}, seat), html("pre")),
    );
    function show(wanted) {
      const turn = Math.max(1, Math.min(wanted, rounds.length));
      heading.textContent = `What each seat knew before turn ${turn}`;
      rounds[turn - 1].forEach(([, text], at) => (seats[at].lastChild.textContent = text));
    }
    return { node: html("div", { class: "viewer-knowledge" }, heading, seats), show };
  }

  function mount(parent, town, episode, marks = {}) {
    const states = statesOf(episode);
    const last = episode.turns.length;
    const slider = html("input", { type: "range", min: 0, max: last, "aria-label": "Turn" });
    const position = html("output");
    const text = transcript(town, episode, states, marks, select, show);
    const charts = town ? [standingPlot(town, states), legend(town, episode, states), pathMap(town, states)] : [];
    if (episode.knowledge?.length) charts.push(knowledge(episode.knowledge));

    function select(turn) {
      slider.value = turn;
      position.textContent = `Turn ${turn} of ${last}`;
      for (const part of [text, ...charts]) part.show(turn);
    }
    function show(wanted) {
      const turn = Math.max(0, Math.min(last, Math.trunc(wanted) || 0));
      select(turn);
      text.reveal(turn);
    }
    const jumps = Object.entries(marks).map(([label, turns]) => {
      const button = html("button", { type: "button", title: "Go to the next such turn" }, `${label} (${turns.length}) →`);
      button.addEventListener("click", () => show(turns.find((turn) => turn > slider.valueAsNumber) ?? turns[0]));
      return button;
    });
    slider.addEventListener("input", () => show(slider.valueAsNumber));
    // A click takes the focus from the slider. Setting `onkeydown` also drops the last episode's handler.
    (parent.closest("dialog") ?? document).onkeydown = (event) => {
      const modified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
      if (!ARROWS[event.key] || modified || event.target.matches("input, select, textarea")) return;
      event.preventDefault();
      show(slider.valueAsNumber + ARROWS[event.key]);
    };

    const side = { class: "viewer-charts", tabindex: 0, role: "region", "aria-label": town ? "Standing and map" : "What each seat knew" };
    parent.replaceChildren(
      html(
        "div",
        { class: charts.length ? "viewer" : "viewer no-town" },
        html("div", { class: "viewer-controls" }, position, slider, jumps),
        text.node,
        charts.length > 0 && html("div", side, charts.map((chart) => chart.node)),
      ),
    );
    select(0);
    return { show, focus: () => slider.focus() };
  }

  return { mount, requestOf, html, svg };
})();
