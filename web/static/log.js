// The scrolling story.
import { button, html } from "./elements.js";

const KEPT_ENTRIES = 2000;
const LISTING = /^(People|Players|Items|Exits): /;
// Charts and maps line up in columns, so they scroll sideways where prose would wrap.
const ALIGNED = /^\s*\||\|.*\||^\s*\[[ \d@]{2}\]|\S {2,}\S+ {2,}\S/;

export function showFromTop(log) {
  const above = log.getBoundingClientRect().top - log.lastChild.getBoundingClientRect().top;
  if (above > 0) log.scrollTop -= above + 8;
}

// A chart's last table has the chords to answer. Advice on typing may follow it.
export function showChart(log) {
  const asked = [...log.lastChild.querySelectorAll(".aligned")].findLast((block) => block.textContent.includes(" ?"));
  if (asked) log.scrollTop += asked.getBoundingClientRect().bottom - log.getBoundingClientRect().bottom + 6;
}

// A page that is not served over TLS has no clipboard, so there the line is selected and copied the old way.
export function offerCopy(log, text) {
  const line = [...log.lastChild.querySelectorAll("p")].find((one) => one.textContent.trim() === text);
  const copy = button("Copy", async () => {
    if (navigator.clipboard) await navigator.clipboard.writeText(text);
    else {
      // The box would keep its focus, and yet take no typing.
      document.activeElement.blur();
      getSelection().selectAllChildren(line);
      if (!document.execCommand("copy")) return;
    }
    copy.textContent = "Copied";
  });
  line?.after(copy);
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
  const widest = (most, row) => Math.max(most, row.textContent.length);
  const columns = [...entry.querySelectorAll(".aligned p")].reduce(widest, 0);
  if (columns) entry.style.setProperty("--columns", columns);
  log.append(entry);
  if (log.childElementCount > KEPT_ENTRIES) log.firstChild.remove();
  if (wasAtEnd || kind !== "notice") log.scrollTop = log.scrollHeight;
}
