// Sliders that give odds in percent. They never add up to more than 100: the others give way.
import { byId, html } from "./elements.js";

const place = byId("odds");
let shown = "null";

export function drawOdds({ odds = null }) {
  const json = JSON.stringify(odds);
  if (json === shown) return;
  shown = json;
  place.hidden = !odds;
  place.open = false;
  place.replaceChildren(...(odds ? form(odds) : []));
}

function form({ title, verb, names, advice }) {
  const shares = names.map(() => 0);
  const input = (name, at, type) =>
    html("input", { type, min: 0, max: 100, "aria-label": `${name}, percent`, input: ({ target }) => set(at, target) });
  const rows = names.map((name, at) => html("div", { class: "odds-row" }, html("span", {}, name), input(name, at, "range"), input(name, at, "number")));
  const rest = html("p", { class: "quiet", role: "status" });
  const send = html("button", { type: "button", class: "main" });

  function set(at, source) {
    shares[at] = Math.max(0, Math.min(100, Math.round(source.valueAsNumber) || 0));
    const others = shares.reduce((sum, share) => sum + share, -shares[at]);
    const scale = Math.min(1, (100 - shares[at]) / (others || 1));
    shares.forEach((share, other) => other === at || (shares[other] = Math.floor(share * scale)));
    show(source);
  }

  function show(source) {
    rows.forEach((row, at) => {
      // A box that is being typed in may be empty for a moment.
      for (const one of row.querySelectorAll("input")) if (one !== source || one.value) one.value = shares[at];
    });
    const given = names.map((name, at) => [name, shares[at]]).filter(([, share]) => share).sort((a, b) => b[1] - a[1]);
    rest.textContent = `${shares.reduce((left, share) => left - share, 100)}% is left. ${advice}`;
    send.disabled = !given.length;
    send.dataset.send = [verb, ...given.flat()].join(" ");
    send.textContent = given.length ? `Send: ${send.dataset.send}` : "Move a slider first";
  }

  show();
  return [html("summary", {}, title), rest, ...rows, send];
}

place.addEventListener("toggle", () => place.open && place.scrollIntoView({ block: "start" }));
