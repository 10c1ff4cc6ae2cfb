// Draws the rooms that the player has been in. The exits beside it are the same moves, by keyboard.
import { svg } from "./elements.js";

const ROOM = { width: 76, height: 36, across: 96, down: 56 };
const HEADINGS = { north: [0, -1], south: [0, 1], east: [1, 0], west: [-1, 0] };
const LETTERS_A_LINE = 13;

const centre = ({ at: [column, row] }) => [(column + 0.5) * ROOM.across, (row + 0.5) * ROOM.down];

function nameLines(name) {
  const lines = [];
  for (const word of name.split(" ")) {
    if (lines.length && lines.at(-1).length + word.length < LETTERS_A_LINE) lines[lines.length - 1] += ` ${word}`;
    else lines.push(word);
  }
  return lines.slice(0, 3);
}

export function drawMap(rooms) {
  const here = rooms.find((room) => room.here);
  const streets = rooms.flatMap((room) =>
    Object.entries(room.exits).map(([way, to]) => {
      const [across, down] = Object.hasOwn(HEADINGS, way) ? HEADINGS[way] : [0, 0];
      const beyond = rooms[to] ?? { at: [room.at[0] + across / 2, room.at[1] + down / 2] };
      const [[x1, y1], [x2, y2]] = [centre(room), centre(beyond)];
      return svg("line", { x1, y1, x2, y2, class: to === null ? "unexplored" : "" });
    }),
  );
  const boxes = rooms.map((room, index) => {
    const [x, y] = centre(room);
    const way = Object.keys(here?.exits ?? {}).find((exit) => here.exits[exit] === index);
    const lines = nameLines(room.name);
    return svg(
      "g",
      way ? { class: "near", "data-send": `go ${way}` } : { class: room.here ? "here" : "" },
      svg("rect", { x: x - ROOM.width / 2, y: y - ROOM.height / 2, width: ROOM.width, height: ROOM.height, rx: 5 }),
      lines.map((text, row) => svg("text", { x, y: y + 3.5 + (row - (lines.length - 1) / 2) * 10.5 }, text)),
    );
  });
  const width = (Math.max(...rooms.map((room) => room.at[0])) + 1) * ROOM.across;
  const height = (Math.max(...rooms.map((room) => room.at[1])) + 1) * ROOM.down;
  const label = `Where you have been: ${rooms.map((room) => room.name).join(", ")}`;
  return svg("svg", { viewBox: `0 0 ${width} ${height}`, width: width * 1.15, role: "img", "aria-label": label }, streets, boxes);
}
