// What the browser keeps between visits: the server's token, and the end of the log.
// Each tab has its own copy. The last to be saved is also kept for a tab that is opened later.
import { html } from "./elements.js";
import { write } from "./log.js";

const SAVED_ENTRIES = 300;
const STORES = ["sessionStorage", "localStorage"];
const unsaved = new WeakSet();

// A browser may refuse storage, or have no room. The game then goes on, but doesn't outlast the page.
function attempt(work) {
  try {
    return work();
  } catch {
    return null;
  }
}

const read = (store) => attempt(() => JSON.parse(window[store].getItem("game")));

export const tab = attempt(() => sessionStorage.getItem("tab")) ?? crypto.getRandomValues(new Uint32Array(2)).join("_");
attempt(() => sessionStorage.setItem("tab", tab));

export const savedGame = () => STORES.map(read).find(Boolean);

export function save(token, log) {
  const entries = [...log.children].slice(-SAVED_ENTRIES).filter((entry) => !unsaved.has(entry));
  const game = JSON.stringify({
    token,
    log: entries.map((entry) => ({
      text: [...entry.querySelectorAll("p:not(.replay-link)")].map((line) => line.textContent).join("\n"),
      kind: entry.className,
      title: entry.querySelector(".title")?.textContent,
      replay: entry.querySelector("a")?.pathname,
    })),
  });
  for (const store of STORES) attempt(() => window[store].setItem("game", game));
}

export function forget(token) {
  for (const store of STORES) if (read(store)?.token === token) window[store].removeItem("game");
}

// Anything typed at the gate may have been a password.
export const neverSave = (log) => [...log.children].forEach((entry) => unsaved.add(entry));

export function linkReplay(log, href) {
  log.lastChild.append(html("p", { class: "replay-link" }, html("a", { href, target: "_blank" }, "Step through this episode")));
  log.scrollTop = log.scrollHeight;
}

export function restoreLog(log, game) {
  log.replaceChildren();
  for (const { text, kind, title, replay } of game.log) {
    write(log, text, kind, title);
    if (replay) linkReplay(log, replay);
  }
}
