// Draws a phrase from jazz/staff.py with abcjs, in as many lines as its width needs.
import { html } from "./elements.js";

// In the drawing's own units: the clef and the signatures, and the room for a note, a barline and a chord's letter.
const [HEAD, FIGURE, BAR, LETTER] = [62, 17, 20, 10];

export const loadEngraver = () =>
  new Promise((load, error) => document.head.append(html("script", { src: "/static/abcjs-basic-min.js", load, error })));

// Four bars, two or one to a line: the most that leave the notes at three quarters of their size or more.
function inLines(bars, width) {
  const symbols = ({ abc }) => (abc.match(/"[^"]*"/g) ?? []).join("").length;
  const needed = (line) => line.reduce((sum, bar) => sum + BAR + Math.max(FIGURE * bar.onsets.length, LETTER * symbols(bar), 3 * FIGURE), HEAD);
  const split = (line) =>
    line.length === 1 || needed(line) * 0.74 <= width ? [line] : [line.slice(0, line.length / 2), line.slice(line.length / 2)].flatMap(split);
  const lines = split(bars);
  return { lines, room: Math.max(width / 1.05, ...lines.map(needed)) };
}

// Gives the element of each note and rest, in order.
export function drawStaff(parent, { key, metre, bars }, withMetre) {
  const { lines, room } = inLines(bars, parent.clientWidth);
  const music = lines.map((line) => line.map((bar) => `${bar.abc} |`).join(" ")).join("\n");
  const head = ["X:1", "%%stretchlast 1", "%%staffsep 50", "%%gchordfont system-ui 12 bold", `M:${withMetre ? metre : "none"}`, "L:1/4", `K:${key}`];
  const paper = html("div", { "aria-hidden": true });
  parent.replaceChildren(paper);
  const padding = { paddingtop: 0, paddingbottom: 6, paddingleft: 0, paddingright: 2 };
  ABCJS.renderAbc(paper, [...head, music].join("\n"), { add_classes: true, responsive: "resize", staffwidth: room, selectTypes: false, ...padding });
  return [...paper.querySelectorAll("g.abcjs-note, g.abcjs-rest")];
}
