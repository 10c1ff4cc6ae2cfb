// A game's own panel. Its buttons add acts to the line in the box, and Send plays them as one move.
import { byId, html } from "./elements.js";

const input = byId("line");

export function panelFor(state) {
  const sections = Object.entries(state.panel ?? {}).filter(([, rows]) => rows.length);
  if (!sections.length) return [];
  const button = ({ label, act }) =>
    html("button", { type: "button", "data-act": act, title: act, "aria-label": `${label}: ${act}` }, label);
  const row = ({ text, buttons }) =>
    html("li", {}, html("span", {}, text), !state.episode.waiting && buttons.map(button));
  const section = ([title, rows], index) =>
    html("div", { class: "board", "data-part": `board ${index}` }, html("h3", {}, title), html("ul", { "data-part": "rows" }, rows.map(row)));
  return sections.map(section);
}

// An act replaces one that differs from it only in its numbers, unless a number is all that it names.
function add(act) {
  const kind = (one) => (/^\S+ \d+$/.test(one) ? one : one.replace(/\d+/g, ""));
  const kept = input.value.split(";").map((one) => one.trim()).filter((one) => one && kind(one) !== kind(act));
  input.value = [...kept, act].join("; ");
  const price = kind(act) !== act && /\d+/.exec(act);
  const start = input.value.length - act.length;
  // On a touch screen, focus brings up the keyboard, which is wanted only to change a price.
  if (price || matchMedia("(pointer: fine)").matches) input.focus();
  if (price) input.setSelectionRange(start + price.index, start + price.index + price[0].length);
  input.scrollLeft = input.scrollWidth;
  showDraft();
}

// A long move doesn't fit a phone's box.
export function showDraft() {
  const draft = byId("draft");
  draft.hidden = !document.querySelector("[data-act]");
  // One of these would spend the round, and leave the written move unsent.
  for (const control of document.querySelectorAll("[data-control]")) control.disabled = !draft.hidden && !!input.value;
  const hasActs = input.type !== "password" && input.value.includes(";");
  const hasPrices = [...document.querySelectorAll("[data-act]")].some((one) => /\d/.test(one.dataset.act));
  const advice = `The buttons write your move. ${hasPrices ? "Change any price, then Send." : "Then press Send."}`;
  draft.textContent = hasActs ? `Your move: ${input.value}` : advice;
}

byId("side").addEventListener("click", ({ target }) => {
  const act = target.closest("[data-act]")?.dataset.act;
  if (act) add(act);
});
input.addEventListener("input", showDraft);
