// Keys and the reader's place in a queue. Every page also works without scripts.

import { decideInPlace, undoLast, whenSettled } from "./deciding.js";
import "./selection.js";

const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const stops = () => all("[data-stop]");
const currentStop = () => document.activeElement.closest("[data-stop]");
const isDecided = (stop) => stop.matches(".approved, .rejected, [aria-busy]");

function goTo(stop) {
  stop.focus({ preventScroll: true });
  stop.scrollIntoView({ block: stop.matches(".card") ? "start" : "nearest" });
}

function move(step) {
  const list = stops();
  const next = currentStop() ? list[list.indexOf(currentStop()) + step] : list[0];
  if (next) goTo(next);
}

// Decided works have left the queue, so the next screenful starts after those that were skipped.
function nextScreenful() {
  const address = new URL(location.pathname + location.search, location.href);
  const skipped = stops().filter((stop) => !isDecided(stop)).length;
  address.searchParams.set("offset", Number(address.searchParams.get("offset")) + skipped);
  address.searchParams.delete("decision");
  return address;
}

function advanceFrom(card) {
  const next = stops().slice(stops().indexOf(card) + 1).find((stop) => !isDecided(stop));
  if (next) return goTo(next);
  if (!document.querySelector("#selected")) return;
  whenSettled((lastDecision) => {
    if (!document.querySelector("[rel=next]") && !stops().every(isDecided)) return;
    const address = nextScreenful();
    if (lastDecision) address.searchParams.set("decision", lastDecision);
    rememberPlace([]);
    location.assign(address);
  });
}

// After a form has led away and back, go on with the first of these stops that is still there.
function rememberPlace(following) {
  sessionStorage.setItem(location.pathname, JSON.stringify(following.map((stop) => stop.id)));
}

function resumePlace() {
  const ids = JSON.parse(sessionStorage.getItem(location.pathname));
  sessionStorage.removeItem(location.pathname);
  const work = document.querySelector(".notice")?.dataset.work;
  const decided = stops().find((stop) => work && (stop.id === `work-${work}` || stop.dataset.work === work));
  const remaining = (ids ?? []).map((id) => document.getElementById(id)).filter(Boolean);
  const next = remaining.find((stop) => stop !== decided);
  // A correction may have moved its record. The next key is meant for it, and then for the next.
  if (decided?.matches(".card") && next) next.before(decided);
  const stop = decided ?? next ?? (ids && stops()[0]);
  if (stop) goTo(stop);
}

function pressKey(key) {
  if (key === "j" || key === "k") return move(key === "j" ? 1 : -1);
  if (key === "u") return undoLast(goTo);
  const selector = `[data-key="${CSS.escape(key)}"]:not([hidden])`;
  const control =
    currentStop()?.querySelector(selector) ??
    all(selector).find((element) => !element.closest("[data-stop], .results"));
  if (control?.type === "search") control.select();
  else if (control) control.click();
  // Nothing is decided about a record before it has been pointed at.
  else if (!currentStop() && document.querySelector(selector)) move(1);
}

function onKey(event) {
  const finish = event.target.form?.querySelector("[data-finish]");
  if (event.key === "Enter" && finish && !event.isComposing) {
    const isFinishing = event.ctrlKey || event.metaKey;
    if (!isFinishing && (event.shiftKey || !event.target.matches("textarea"))) return;
    event.preventDefault();
    return event.target.form.requestSubmit(isFinishing ? finish : null);
  }
  const isTyping = event.target.matches("textarea, select, input:not([type=checkbox])");
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey || !useKeys.checked) return;
  // A key that is held down must not decide one record after another.
  if (!/^[a-zA-Z/?]$/.test(event.key) || (event.repeat && !"jk".includes(event.key))) return;
  event.preventDefault();
  pressKey(event.key);
}

function onSubmit(event) {
  const stop = event.target.closest("[data-stop]");
  if (!stop?.dataset.refresh) return;
  event.preventDefault();
  // A key typed ahead at the end of the page was not meant for the last record.
  if (stop.matches("[aria-busy][data-judged]")) return;
  const isVerdict = !event.target.matches("[data-stay]");
  stop.toggleAttribute("data-judged", isVerdict);
  decideInPlace(stop, event.submitter);
  if (isVerdict && stop.matches(".new")) advanceFrom(stop);
}

function onClick(event) {
  const control = event.target.closest("a, button");
  // The second half of a double click lands on whatever the first has moved under the pointer.
  if (control && event.detail > 1) return event.preventDefault();
  const stop = control?.closest("[data-stop]");
  if (stop && control.matches(":not([data-refresh] button)[data-key], [data-returns]")) {
    rememberPlace(stops().slice(stops().indexOf(stop)));
  } else if (control?.rel === "next" && document.querySelector("[data-refresh]")) {
    event.preventDefault();
    rememberPlace([]);
    whenSettled(() => location.assign(nextScreenful()));
  }
}

function showProgress() {
  const decided = all(".card:is(.approved, .rejected)").length;
  for (const counter of all("[data-waiting]")) {
    counter.textContent = (counter.dataset.waiting - decided).toLocaleString(document.documentElement.lang);
  }
}

function onChange({ target }) {
  if (target === useKeys) localStorage.setItem("keys", useKeys.checked ? "on" : "off");
  showProgress();
}

const useKeys = document.querySelector("#use-keys");
useKeys.checked = localStorage.getItem("keys") !== "off";
if (matchMedia("(max-width: 62rem)").matches) document.querySelector(".facets")?.removeAttribute("open");
document.addEventListener("keydown", onKey);
document.addEventListener("submit", onSubmit);
document.addEventListener("click", onClick);
document.addEventListener("change", onChange);
resumePlace();
