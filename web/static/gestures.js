// One gesture is one move, focus never stays on a button that acts, and typing always goes to the box.
import { byId } from "./elements.js";

// In milliseconds: a double click's span, and the time to notice that a button has moved.
const DOUBLE_CLICK = 400;
const TO_NOTICE = 250;
const CONTROLS = "button, summary, .near";
const [main, input] = [document.querySelector("main"), byId("line")];
const actions = new WeakMap();
let byTouch = !matchMedia("(pointer: fine)").matches;
let moving = false;
let settled;
let pressed = false;
let afterPress;

const pause = (time) => new Promise((resolve) => setTimeout(resolve, time));

// Makes a button one that acts. `action` may give a promise of the reply.
export function acting(button, action) {
  actions.set(button, action);
  return button;
}

// On a touch screen, focus in the box would bring up the keyboard.
export const restFocus = () => (byTouch ? byId("log") : input).focus({ preventScroll: true });

// No other move is taken until this one has its reply, nor a click until the panel has been seen.
export async function oneMove(action, placeFocus = restFocus) {
  if (moving) return;
  moving = true;
  main.classList.add("settling");
  placeFocus();
  const span = pause(DOUBLE_CLICK);
  try {
    await action();
  } finally {
    moving = false;
    const mine = (settled = Promise.all([span, pause(TO_NOTICE)]));
    mine.then(() => settled === mine && !moving && main.classList.remove("settling"));
  }
}

// For a change that the player didn't ask for. It waits for a click under way, and a button that it moves
// takes no click at first, since that was aimed at something else.
export function redrawUnasked(draw) {
  if (pressed) return void (afterPress = draw);
  const corners = () =>
    new Map([...main.querySelectorAll("[data-send], [data-act]")].map((one) => [one, JSON.stringify(one.getBoundingClientRect())]));
  const before = corners();
  draw();
  for (const [control, corner] of corners()) {
    if (before.get(control) === corner) continue;
    control.classList.add("moved");
    pause(TO_NOTICE).then(() => control.classList.remove("moved"));
  }
}

// A control with `data-send` sends that line. One with `data-start` starts it in the box.
export function listenForGestures(send) {
  main.addEventListener("click", (event) => {
    const control = event.target.closest(CONTROLS);
    const { send: line, start } = control?.dataset ?? {};
    const action = line ? () => send(line) : actions.get(control);
    if (start) {
      input.value = start;
      input.focus();
    } else if (control && event.detail > 1) event.preventDefault();
    else if (action) oneMove(action);
  });
  // A pointer never takes focus to a control, where a later Enter or Space would work it again.
  main.addEventListener("mousedown", (event) => {
    if (event.target.closest("input, a")) return;
    if (!event.target.closest(CONTROLS) && !main.matches(".settling")) return;
    event.preventDefault();
    if (!event.target.closest("form")) restFocus();
  });
  addEventListener("pointerdown", (event) => {
    byTouch = event.pointerType !== "mouse";
    pressed = event.button === 0;
  });
  for (const ending of ["pointerup", "pointercancel", "blur"]) {
    // The click comes after the pointer is up.
    addEventListener(ending, async () => {
      await pause(50);
      const draw = afterPress;
      [pressed, afterPress] = [false, null];
      if (draw) redrawUnasked(draw);
    });
  }
  addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (event.repeat && (key === "Enter" || (key === " " && !target.matches("input")))) return event.preventDefault();
    if (target.matches("input")) return;
    byTouch = false;
    const worksControl = (key === "Enter" || key === " ") && target.matches("button, summary, a");
    const isShortcut = (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph") && key !== "v";
    const types = [...key].length === 1 || ["Enter", "Backspace", "Dead", "Process"].includes(key);
    if (types && !worksControl && !isShortcut) input.focus();
  });
}
