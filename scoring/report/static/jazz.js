// Shows one jazz task at a time: its chart, and an answer against the soloist's notes on four keyboards.
// The data comes from `set_list` in scoring/report/jazz_viewer.py. Text only enters the page as text nodes.
(() => {
  "use strict";

  const { html, svg } = MiddlehamViewer;
  const { play, run, stop } = MiddlehamSound;
  const WHITE = [0, 2, 4, 5, 7, 9, 11];
  const BLACK = [1, 3, 6, 8, 10];
  const KEY = 30;
  // Each has a sign as well as a colour.
  const MARKS = { both: "●", missed: "○", extra: "×" };
  const SAID = { line: "Typed", reasoning: "Reasoning", reply: "Reply" };

  const pretty = (name) => name.replace(/(?<=[A-G])b|b(?=\d)/g, "♭").replaceAll("#", "♯");
  const nameOf = (chord, pitch) => pretty(chord.names.split(" ")[pitch]);
  const rising = (chord, pitches) => [...pitches].sort((a, b) => ((a - chord.root + 12) % 12) - ((b - chord.root + 12) % 12));
  const played = (chord) => rising(chord, new Set(chord.notes.map(([, , pitch]) => (pitch + 12) % 12)));
  const spelled = (chord, pitches) => pitches.map((pitch) => nameOf(chord, pitch)).join(" ") || "rest";

  function button(label, action, attributes = {}) {
    const node = html("button", { type: "button", ...attributes }, label);
    node.addEventListener("click", action);
    return node;
  }

  function keyboard(chord, theirs, ours) {
    const markOf = (pitch) =>
      theirs.includes(pitch) ? (ours.includes(pitch) ? "both" : "missed") : ours.includes(pitch) ? "extra" : "";
    const key = (pitch, colour, middle, width, height) =>
      svg(
        "g",
        { class: `${colour} ${markOf(pitch)}`, "data-pitch": pitch },
        svg("rect", { x: middle - width / 2, y: 0, width, height, rx: 2 }),
        markOf(pitch) && [
          svg("text", { x: middle, y: height - 19 }, MARKS[markOf(pitch)]),
          svg("text", { x: middle, y: height - 6 }, nameOf(chord, pitch)),
        ],
      );
    // The lines under the keyboard say the same in words.
    return svg(
      "svg",
      { class: "keyboard", viewBox: `-1 -1 ${7 * KEY + 2} 98`, "aria-hidden": true },
      WHITE.map((pitch, index) => key(pitch, "white", (index + 0.5) * KEY, KEY, 96)),
      BLACK.map((pitch) => key(pitch, "black", WHITE.indexOf(pitch + 1) * KEY, 21, 58)),
    );
  }

  function chordCard(chord, ...children) {
    const place = `bar ${chord.bar} · ${chord.beats} beat${chord.beats === 1 ? "" : "s"}`;
    return html("li", {}, html("p", {}, html("b", {}, pretty(chord.symbol)), html("small", {}, place)), ...children);
  }

  function performance(task, answer, name) {
    const { key, shown, targets } = task.charts[answer.shift];
    const sets = targets.map((chord, index) => rising(chord, answer.sets[index]));
    const cards = new Map();

    // Pressed again, a button stops its own sound.
    function player(label, phrase, attributes = {}) {
      const node = button(label, toggle, { class: "play", "aria-pressed": false, ...attributes });
      function follow(now) {
        node.setAttribute("aria-pressed", now !== null);
        for (const [chord, card] of cards) card.classList.toggle("sounding", chord === now);
      }
      function toggle() {
        if (node.getAttribute("aria-pressed") === "true") return stop();
        play(phrase, follow);
        follow(phrase[0][0]);
      }
      return node;
    }

    for (const chord of shown) cards.set(chord, chordCard(chord, html("p", {}, spelled(chord, played(chord)))));
    targets.forEach((chord, index) => {
      const [theirs, ours] = [played(chord), sets[index]];
      const shared = ours.filter((pitch) => theirs.includes(pitch)).length;
      const line = (who, pitches) =>
        html(
          "p",
          { class: "set" },
          player("", [[chord, run(chord, pitches)]], { "aria-label": `Play chord ${index + 1}: ${who}` }),
          html("span", {}, html("small", {}, who), spelled(chord, pitches)),
        );
      const overlap = html("small", {}, `${shared} of ${theirs.length + ours.length - shared} notes in common`);
      cards.set(chord, chordCard(chord, keyboard(chord, theirs, ours), line(task.soloist, theirs), line("Answer", ours), overlap));
    });
    const asRecorded = (chords) => chords.map((chord) => [chord, chord.notes]);
    const legend = { both: "both", missed: `${task.soloist} only`, extra: "answer only" };
    return [
      html("h4", {}, `${task.title}, bars ${task.bars.join(" to ")}`),
      html("p", { class: "facts" }, `${pretty(key)} · concert pitch · answer by ${name}`),
      answer.forfeit ? html("p", { class: "warnings" }, "The player gave this task up, so it has the worst score on every metric.") : "",
      answer.unusable && !answer.forfeit ? html("p", { class: "warnings" }, "This answer was unusable. The chords that it lacked are scored as empty.") : "",
      html(
        "div",
        { class: "pager" },
        player("Play the lead-in", asRecorded(shown)),
        player(`Play ${task.soloist.replace(/^The /, "the ")}`, asRecorded(targets)),
        player("Play the answer", targets.map((chord, index) => [chord, run(chord, sets[index])])),
      ),
      html("ol", { class: "changes", "aria-label": "The chords that were shown" }, shown.map((chord) => cards.get(chord))),
      html("ol", { class: "changes targets", "aria-label": "The chords to predict" }, targets.map((chord) => cards.get(chord))),
      html(
        "p",
        { class: "note legend" },
        Object.entries(legend).map(([mark, text]) => html("span", {}, html("i", { class: mark }, MARKS[mark]), text)),
        "An answer has no order or rhythm, so it is played upwards from the root.",
      ),
    ];
  }

  function scoreTable(data, task, labels, chosen) {
    const rows = [
      ...Object.entries(task.baselines).map(([name, scores]) => [[name, " ", html("small", {}, "baseline")], scores, "baseline"]),
      ...task.answers.map((answer, index) => [labels[index], answer.scores, answer === chosen ? "chosen" : ""]),
    ].sort((a, b) => b[1][0] - a[1][0]);
    const row = ([name, scores, kind]) =>
      html("tr", { class: kind }, html("th", { scope: "row", class: "text" }, name), scores.map((score) => html("td", {}, score.toFixed(2))));
    const headings = [html("th", { scope: "col", class: "text" }, "On this task"), ...data.metrics.map((text) => html("th", { scope: "col" }, text))];
    const table = html("table", {}, html("thead", {}, html("tr", {}, headings)), html("tbody", {}, rows.map(row)));
    return html("div", { class: "scroll", tabindex: 0, role: "region", "aria-label": "Scores on this task" }, table);
  }

  async function showReply(box, answer) {
    const { turns } = await MiddlehamEpisodes.unpack(answer.id);
    const parts = turns.flatMap((turn) => Object.keys(SAID).filter((part) => turn[part]).map((part) => [SAID[part], turn[part]]));
    if (turns[0]?.request) parts.push(["What the model was sent", MiddlehamViewer.requestOf(turns, 0)]);
    box.append(...parts.flatMap(([label, text]) => [html("small", {}, label), html("pre", {}, text)]));
  }

  function bandstand(panel) {
    const source = panel.querySelector("script");
    const data = JSON.parse(source.textContent);
    const options = (labels) => labels.map((label, value) => html("option", { value }, label));
    const tasks = html("select", { name: "task" }, options(data.tasks.map(({ title, bars }) => `${title}, bars ${bars.join("–")}`)));
    const answers = html("select", { name: "answer" });
    const stage = html("div");
    const status = html("span", { role: "status", class: "quiet" });
    const task = () => data.tasks[tasks.selectedIndex];
    let wanted = 0;

    function labelOf(answer, _, all) {
      const repeats = all.filter(({ player }) => player === answer.player);
      return data.players[answer.player] + (repeats.length > 1 ? `, take ${repeats.indexOf(answer) + 1}` : "");
    }

    function showAnswer() {
      stop();
      const answer = task().answers[answers.selectedIndex];
      const labels = task().answers.map(labelOf);
      const reply = html("details", { class: "reply" }, html("summary", {}, "What the player said"));
      reply.addEventListener("toggle", () => showReply(reply, answer), { once: true });
      stage.replaceChildren(...performance(task(), answer, labels[answers.selectedIndex]), reply, scoreTable(data, task(), labels, answer));
    }

    // The chosen player is kept from task to task, wherever they answered.
    function showTask() {
      answers.replaceChildren(...options(task().answers.map(labelOf)));
      answers.selectedIndex = Math.max(0, task().answers.findIndex(({ player }) => player === wanted));
      status.textContent = `Task ${tasks.selectedIndex + 1} of ${data.tasks.length}`;
      showAnswer();
    }

    const step = (by) => () => {
      tasks.selectedIndex = (tasks.selectedIndex + by + tasks.length) % tasks.length;
      showTask();
    };
    tasks.addEventListener("change", showTask);
    answers.addEventListener("change", () => {
      wanted = task().answers[answers.selectedIndex].player;
      showAnswer();
    });
    panel.addEventListener("keydown", (event) => event.key === "Escape" && stop());
    const pickers = [html("label", {}, "Task", tasks), html("label", {}, "Answer by", answers)];
    source.replaceWith(html("div", { class: "filters" }, pickers, button("Previous", step(-1)), button("Next", step(1)), status), stage);
    showTask();
  }

  document.querySelectorAll(".bandstand").forEach(bandstand);
})();
