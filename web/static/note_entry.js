// A keyboard for four bars. It only writes what a player could type, into a field that they can edit.
import { button, html } from "./elements.js";
import { acting } from "./gestures.js";
import { octaveOfKeys, WRITTEN_ABOVE } from "./piano.js";
import { soundNote } from "./sound.js";

// Each with its mark on the button, and what follows a note's name.
const LENGTHS = { half: ["1/2", "/2"], quarter: ["1/4", "/4"], eighth: ["1/8", ""], triplet: ["trip.", "/8t"], sixteenth: ["1/16", "/16"] };
const [LOWEST, HIGHEST] = [3, 5];
const AFTER_TYPING = 250;

// `tryOut` shows the field's notes on the staff, and `play` gives them to the band.
export function noteEntry({ tryOut, play }) {
  let [octave, horn, timer, tried, unsent] = [4, "C"];
  // The black keys' names, which suit the chord under the next note.
  let spelled = {};
  const field = html("input", { id: "notes", "aria-label": "Your four bars", "aria-describedby": "slip", placeholder: "Press the keys, or type: D F A C (Bb C Bb) G/4", autocomplete: "off", autocapitalize: "off", autocorrect: "off", spellcheck: "false", maxlength: 2000 });
  const slip = html("p", { id: "slip", class: "slip", role: "status" });
  const lengths = Object.entries(LENGTHS).map(([name, [mark, value]]) =>
    html("label", { title: name }, html("input", { type: "radio", name: "length", value, "aria-label": name, ...(value ? {} : { checked: "" }) }), html("span", {}, mark)),
  );
  const length = () => lengths.map((label) => label.firstChild).find((radio) => radio.checked).value;

  // Settles once the staff shows what is in the field.
  async function settle() {
    clearTimeout(timer);
    timer = null;
    const mine = (tried = tryOut(field.value));
    const arrived = await mine;
    if (tried === mine) [tried, unsent] = [null, !arrived];
  }
  function change(text) {
    field.value = text.trim();
    field.scrollLeft = field.scrollWidth;
    settle();
  }
  const add = (sign) => change(`${field.value.trim()} ${sign}${length()}`);

  const octaves = [0, 1].map((above) =>
    octaveOfKeys((_, usual, step) => {
      soundNote(12 * (octave + above + 1) + step - WRITTEN_ABOVE[horn]);
      add((spelled[step] ?? usual) + (octave + above));
    }, { tabindex: -1 }),
  );
  const keys = octaves.flat();
  const names = keys.map((key) => key.textContent);
  function shift(by) {
    octave = Math.max(LOWEST, Math.min(HIGHEST, octave + by));
    keys.forEach((key, at) => {
      const number = octave + Math.floor(at / 12);
      const name = spelled[at % 12]?.replace("b", "♭").replace("#", "♯") ?? names[at];
      key.setAttribute("aria-label", `${name.replace("♭", " flat").replace("♯", " sharp")} ${number}`);
      key.textContent = at % 12 ? name : `C${number}`;
    });
  }
  shift(0);
  // The keyboard is one stop for Tab, and the arrows move along it.
  keys[0].tabIndex = 0;
  function moveFocus(event) {
    const next = keys[keys.indexOf(event.target) + { ArrowLeft: -1, ArrowRight: 1 }[event.key]];
    if (!next?.offsetParent) return;
    event.preventDefault();
    [event.target.tabIndex, next.tabIndex] = [-1, 0];
    next.focus();
  }

  const done = acting(html("button", { type: "button", class: "main" }, "Play it"), () => {
    clearTimeout(timer);
    timer = null;
    return play(field.value);
  });
  field.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(settle, AFTER_TYPING);
  });
  field.addEventListener("keydown", (event) => event.key === "Enter" && done.click());

  const element = html("div", { class: "entry", role: "group", "aria-label": "Write your four bars" },
    html("div", { class: "tools" },
      html("span", { class: "lengths", role: "radiogroup", "aria-label": "Length of the next note" }, lengths),
      button("Rest", () => add(".")),
      button("Tie", () => add("-"), { title: "Hold the last note for this much longer" }),
      button("Undo", () => change(field.value.replace(/(\([^()]*\)|\S+)[\s|]*$/, ""))),
    ),
    html("div", { class: "manual", keydown: moveFocus },
      button("‹", () => shift(-1), { "aria-label": "An octave lower" }),
      octaves.map((own) => html("div", { class: "keys" }, own)),
      button("›", () => shift(1), { "aria-label": "An octave higher" }),
    ),
    html("div", { class: "tools" }, field, done),
    slip,
  );

  function show(draft) {
    element.hidden = !draft;
    if (!draft) return;
    [horn, spelled] = [draft.horn, draft.names];
    shift(0);
    slip.textContent = draft.slip;
    // The server's copy is behind while a change is on its way, or if the connection was down.
    if (timer || tried) return;
    if (unsent) settle();
    else if (field.value.trim() !== draft.text) field.value = draft.text;
  }
  return { element, show, settled: () => (timer ? settle() : tried) };
}
