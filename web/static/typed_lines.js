// What was typed, in the log and under the Up key. Only the server knows whether a line holds a password,
// so no line is shown until its reply has come.
import { byId } from "./elements.js";
import { write } from "./log.js";

// A move that was built from buttons is worth mending. In a game with a grid a refusal may ask for an answer.
const isWrittenByButtons = ({ panel = {}, grid }) => !grid && Object.keys(panel).length > 0;
// With these errors, the server never looked at the line.
const UNREAD = ["interrupted", "too_long", "not_a_line"];
const [log, input] = [byId("log"), byId("line")];
// Each has its `text`, and `cleared` once it is known to hold no password.
const history = [];
let place = 0;

// Empties the box, and gives its line. Up and Enter repeat a line even before it can be shown.
export function takeLine() {
  const recalled = history[place];
  const text = input.value || (recalled && !recalled.cleared ? recalled.text : "");
  if (text.trim() && text !== history.at(-1)?.text && input.type !== "password") history.push({ text });
  place = history.length;
  input.value = "";
  return text;
}

export function recall(step) {
  if (input.type === "password") return;
  place = Math.max(0, Math.min(history.length, place + step));
  input.value = history[place]?.cleared ? history[place].text : "";
}

// Holds a line's place in the log until `replying` gives its reply, or null, and then gives that.
export async function echo(text, state, replying) {
  const prompt = state.prompt ?? "> ";
  write(log, `${prompt}…`, "typed");
  const shown = log.lastChild.firstChild;
  const reply = await replying;
  const wasRead = reply && !UNREAD.includes(reply.state.error);
  if (wasRead) shown.textContent = prompt + (reply.state.masked ?? text);
  const at = history.findIndex((entry) => entry.text === text && !entry.cleared);
  if (at < 0) return reply;
  if (wasRead && !reply.state.masked) {
    history[at].cleared = true;
    if (at === place || (reply.state.error && isWrittenByButtons(reply.state))) input.value ||= text;
    return reply;
  }
  history.splice(at, 1);
  // The player may have gone up to another line meanwhile.
  if (at < place) place -= 1;
  else if (at === place) place = history.length;
  // A line that was not read may be speech, and goes back where it was typed. Nobody speaks at the gate.
  if (!wasRead && state.place !== "greeting") input.value ||= text;
  return reply;
}

// The box is a password field for as long as the server asks for one.
export function hideInput(state) {
  const type = state.hide_input ? "password" : "text";
  if (input.type === "password" && type === "text") input.value = "";
  if (input.type !== type) input.type = type;
}

// The line for a login form. The quotes tell the server that it is no sentence.
export function loginLine(verb, name, password) {
  return `${verb} "${name.trim()}" ${password}`;
}
