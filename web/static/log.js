// The scrolling story.
import { html } from "./elements.js";

const KEPT_ENTRIES = 2000;
const LISTING = /^(People|Players|Items|Exits): /;
// Charts and maps line up in columns, so they scroll sideways where prose would wrap.
const ALIGNED = /^\s*\||\|.*\||^\s*\[[ \d@]{2}\]|\S {3,}\S+ {2,}\S/;

export function showFromTop(log) {
  const above = log.getBoundingClientRect().top - log.lastChild.getBoundingClientRect().top;
  if (above > 0) log.scrollTop -= above + 8;
}

export function write(log, text, kind = "", title = null) {
  if (!text) return;
  const wasAtEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 60;
  const entry = html("div", { class: kind });
  for (const line of text.split("\n")) {
    const paragraph = html("p", { class: line === title ? "title" : LISTING.test(line) ? "listing" : "" }, line);
    if (kind || !ALIGNED.test(line)) entry.append(paragraph);
    else if (entry.lastChild?.className === "aligned") entry.lastChild.append(paragraph);
    else entry.append(html("div", { class: "aligned" }, paragraph));
  }
  log.append(entry);
  if (log.childElementCount > KEPT_ENTRIES) log.firstChild.remove();
  if (wasAtEnd || kind !== "notice") log.scrollTop = log.scrollHeight;
}
