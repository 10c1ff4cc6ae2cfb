// An octave to answer a chord on. It only writes the line that a player could type.
import { button, html } from "./elements.js";
import { acting } from "./gestures.js";
import { soundNote } from "./sound.js";

const NAMES = ["C", "Db", "D", "Eb", "E", "F", "Gb", "G", "Ab", "A", "Bb", "B"];
// Where each key starts, in quarters of a white key.
const COLUMNS = [1, 3, 5, 8, 9, 13, 15, 17, 20, 21, 24, 25];
// How far a horn's written notes lie above their sound.
export const WRITTEN_ABOVE = { C: 0, Bb: 2, Eb: 9 };
const MIDDLE_C = 60;

// Twelve keys from C. `press` gets the event, the note's name, and its semitones above that C.
export const octaveOfKeys = (press, attributes) =>
  NAMES.map((name, step) => {
    const black = name.length > 1;
    const key = button(name.replace(/b$/, "♭"), (event) => press(event, name, step), { class: black ? "black" : "white", ...attributes });
    key.style.gridColumn = `${COLUMNS[step]} / span ${black ? 3 : 4}`;
    return key;
  });

// Gives a function that lets every key up. `say` is for advice to the player.
export function mountPiano(parent, send, horn, say) {
  let lastPressed;
  const isDown = (key) => key.getAttribute("aria-pressed") === "true";
  const press = ({ currentTarget: key, detail }, _, step) => {
    if (detail > 1 && lastPressed === key) return;
    lastPressed = key;
    key.setAttribute("aria-pressed", !isDown(key));
    if (isDown(key)) soundNote(MIDDLE_C + step - WRITTEN_ABOVE[horn()]);
  };
  const keys = octaveOfKeys(press, { "aria-pressed": false });
  const release = () => keys.forEach((key) => key.setAttribute("aria-pressed", false));
  const play = () => {
    const notes = NAMES.filter((_, pitch) => isDown(keys[pitch]));
    if (!notes.length) return say("No key is down. Press the notes that you want, or Rest for none.");
    release();
    return send(`play ${notes.join(" ")}`);
  };
  const rest = () => {
    release();
    return send("play rest");
  };
  parent.append(
    html("div", { class: "keys" }, keys),
    acting(html("button", { type: "button", class: "main" }, "Play these notes"), play),
    acting(html("button", { type: "button" }, "Rest"), rest),
  );
  return release;
}
