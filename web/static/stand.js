// The music stand: staves to read and hear, and what can be done with them. runtime/music_stand.py fills it.
import { button, html } from "./elements.js";
import { noteEntry } from "./note_entry.js";
import { playPhrases, stopPlaying } from "./sound.js";
import { drawStaff, loadEngraver } from "./staff.js";

// Gives a function that shows a stand, or with none puts it away, and says whether it has changed.
export async function mountStand(parent, { send, sendUnseen }) {
  await loadEngraver();
  let [stand, rows, width, sounding] = [null, []];
  const tempo = html("input", { type: "range", min: 50, max: 280, step: 5, value: sessionStorage.tempo ?? 130, "aria-label": "Tempo" });
  const swung = html("input", { type: "checkbox", checked: "" });
  const [title, beats] = [html("h2", {}), html("output", { "aria-hidden": true })];
  const [staves, remarks, ending] = [html("div", { class: "staves" }), html("dl", {}), html("div", { class: "tools" })];
  const sheet = html("div", { class: "sheet", tabindex: 0, role: "group", "aria-label": "Music" }, staves);
  const entry = noteEntry({ tryOut: (text) => sendUnseen(`trade try ${text}`), play: (text) => send(`trade done ${text.trim() || "."}`) });
  const settings = [html("label", {}, tempo, beats), html("label", {}, swung, "swing")];
  parent.append(html("div", { class: "heading" }, title, settings), sheet, entry.element, ending);

  function showTempo() {
    beats.textContent = `${(sessionStorage.tempo = tempo.value)} bpm`;
    for (const link of ending.querySelectorAll("a")) link.search = `tempo=${tempo.value}`;
  }
  tempo.addEventListener("input", showTempo);

  // A second press stops it.
  async function hear(control, indexes) {
    if (sounding === control) return stopPlaying();
    await entry.settled();
    let lit;
    const light = (figure) => {
      lit?.classList.remove("sounding");
      (lit = figure)?.classList.add("sounding");
      figure?.scrollIntoView({ block: "nearest" });
    };
    playPhrases(indexes.map((at) => rows[at].staff.music), {
      tempo: +tempo.value,
      swung: swung.checked,
      follow: (phrase, figure) => light(rows[indexes[phrase]].figures[figure]),
      ended() {
        light(null);
        control.setAttribute("aria-pressed", false);
        sounding = null;
      },
    });
    (sounding = control).setAttribute("aria-pressed", true);
  }

  function newRow(staff, at) {
    const hearing = (words, name, indexes) =>
      button(words, ({ currentTarget, detail }) => detail < 2 && hear(currentTarget, indexes), { class: "hear", "aria-label": name, "aria-pressed": false });
    const paper = html("div", { class: "staff", role: "img" });
    const element = html("div", { class: `row ${at ? "later" : ""} ${staff.verdict ?? ""}` },
      html("div", { class: "tools" },
        html("h3", {}, staff.label),
        hearing("Hear", `Hear ${staff.name}`, [at]),
        at && hearing(stand.joined, `Hear ${staff.name} ${stand.joined.toLowerCase()}`, [0, at]),
        staff.line && html("button", { type: "button", class: "main", "data-send": staff.line, "aria-label": `Choose ${staff.name}` }, "Choose"),
      ),
      staff.caption && html("p", { class: "quiet" }, staff.caption),
      paper,
    );
    return { element, paper };
  }

  function engrave(row, at) {
    row.paper.setAttribute("aria-label", `Staff of ${row.staff.name}. ${row.staff.music.spoken}`);
    row.figures = drawStaff(row.paper, row.staff.music, at === 0);
  }

  new ResizeObserver(() => {
    if (!parent.clientWidth || parent.clientWidth === width) return;
    width = parent.clientWidth;
    rows.forEach(engrave);
  }).observe(parent);

  return function show(next) {
    const before = stand;
    stand = next;
    const differs = (part) => JSON.stringify(before && part(before)) !== JSON.stringify(next && part(next));
    const isNew = differs((one) => [one.title, one.staves[0], one.staves.map(({ label, line }) => [label, line])]);
    if (isNew) stopPlaying();
    if (!next) return void (rows = []);
    const hasChanged = differs((one) => one);
    entry.show(next.draft);
    if (isNew) {
      title.textContent = next.title;
      rows = next.staves.map(newRow);
      staves.className = `staves ${next.kind}`;
      staves.replaceChildren(...rows.map((row) => row.element));
      rows[1].element.after(remarks);
      remarks.replaceChildren(...(next.remarks ?? []).flatMap(([topic, text]) => [html("dt", {}, topic), html("dd", {}, text)]));
      ending.replaceChildren(
        ...Object.entries(next.buttons).map(([words, line], at) => html("button", { type: "button", class: at || next.draft ? "" : "main", "data-send": line }, words)),
        ...Object.entries(next.files ?? {}).map(([format, href]) => html("a", { href, download: "", "aria-label": `Save ${format}` }, `↓ ${format}`)),
      );
      showTempo();
    }
    width = parent.clientWidth;
    rows.forEach((row, at) => {
      if (JSON.stringify(row.staff) === JSON.stringify(next.staves[at])) return;
      row.staff = next.staves[at];
      engrave(row, at);
      if (isNew) return;
      // All four bars come into view or, where they don't fit, the note just written.
      const fits = row.element.offsetHeight <= sheet.clientHeight;
      ((!fits && [...row.paper.querySelectorAll("g.abcjs-note")].at(-1)) || row.element).scrollIntoView({ block: "nearest" });
    });
    if (isNew) sheet.scrollTop = next.focus ? rows[next.focus].element.offsetTop : 0;
    return hasChanged;
  };
}
