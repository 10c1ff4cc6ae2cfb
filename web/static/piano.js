// An octave to answer a chord on. It only writes the line that a player could type.
import { button, html } from "./elements.js";
import { acting } from "./gestures.js";

const NAMES = ["C", "Db", "D", "Eb", "E", "F", "Gb", "G", "Ab", "A", "Bb", "B"];
// Where each key starts, in quarters of a white key.
const COLUMNS = [1, 3, 5, 8, 9, 13, 15, 17, 20, 21, 24, 25];
// How far a horn's written notes lie above their sound.
const WRITTEN_ABOVE = { C: 0, Bb: 2, Eb: 9 };
const MIDDLE_C = 261.63;
let audio;

function sound(semitones) {
  audio ??= new AudioContext();
  const tone = new OscillatorNode(audio, { type: "triangle", frequency: MIDDLE_C * 2 ** (semitones / 12) });
  const volume = new GainNode(audio, { gain: 0.2 });
  volume.gain.setTargetAtTime(0, audio.currentTime, 0.25);
  tone.connect(volume).connect(audio.destination);
  tone.start();
  tone.stop(audio.currentTime + 1.5);
}

// Gives a function that lets every key up. `say` is for advice to the player.
export function mountPiano(parent, send, horn, say) {
  let lastPressed;
  const isDown = (key) => key.getAttribute("aria-pressed") === "true";
  const keys = NAMES.map((name, pitch) => {
    const black = name.length > 1;
    const press = (event) => {
      if (event.detail > 1 && lastPressed === key) return;
      lastPressed = key;
      key.setAttribute("aria-pressed", !isDown(key));
      if (isDown(key)) sound(pitch - WRITTEN_ABOVE[horn()]);
    };
    const key = button(name.replace(/b$/, "♭"), press, { class: black ? "black" : "white", "aria-pressed": false });
    key.style.gridColumn = `${COLUMNS[pitch]} / span ${black ? 3 : 4}`;
    return key;
  });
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
