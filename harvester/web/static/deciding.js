// Deciding without leaving the queue. Requests go out one after another, in the order of the keys.

const notice = document.querySelector("#notice");
let pending = Promise.resolve();
let waiting = 0;
let failures = 0;
const cardIds = new Map();

// What was decided in this tab, oldest first. It outlasts the page, so that `u` can go on.
const made = () => JSON.parse(sessionStorage.getItem("made")) ?? [];
const keepMade = (decisions) => sessionStorage.setItem("made", JSON.stringify(decisions.slice(-200)));

function note({ decision, undone }) {
  if (undone !== undefined) keepMade(made().filter((one) => one !== decision));
  else if (!made().includes(decision)) keepMade([...made(), decision]);
}

// A card's form is read only when its turn comes, since each decision gives it a new revision.
export function decideInPlace(card, button) {
  const action = button.getAttribute("formaction");
  const file = button.form.elements.file?.value;
  card.setAttribute("aria-busy", "true");
  enqueue(() => {
    const current = document.getElementById(card.id);
    return send(action, { works: current.querySelector("form [name=works]").value, file: file ?? "" }, current);
  });
}

// A verdict on a card of this page is undone in place. For any other, the page is loaded anew,
// once no further key is waiting.
let outdatedBy = null;

export function undoLast(show) {
  enqueue(async () => {
    const last = made().at(-1);
    if (!last && !outdatedBy) throw new Error(notice.dataset.nothing);
    if (last) {
      const card = document.getElementById(cardIds.get(last));
      await send("/decisions/undo", { decision: last }, card);
      if (card) show(document.getElementById(card.id));
      if (!card || outdatedBy) outdatedBy = last;
    }
    if (outdatedBy && waiting === 1) location.replace(here(outdatedBy));
  });
}

export function whenSettled(task) {
  enqueue(() => task(notice.querySelector("[data-decision]")?.dataset.decision));
}

// After a failure, what was typed ahead is dropped: it was meant for another state of things.
function enqueue(task) {
  const failuresBefore = failures;
  waiting += 1;
  pending = pending
    .then(() => failures === failuresBefore && task())
    .catch(showFailure)
    .finally(() => (waiting -= 1));
}

async function send(action, fields, card) {
  const body = new URLSearchParams({ ...fields, next: card?.dataset.refresh ?? "/review/history" });
  const response = await fetch(action, { method: "POST", body }).catch(() => {
    throw new Error(notice.dataset.offline, { cause: card });
  });
  if (response.status === 401) return sendAsForm(action, { ...fields, next: here() });
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const outcome = page.querySelector(".notice");
  if (!outcome) {
    // It has been undone elsewhere, and must not block those before it.
    if (response.status === 422 && fields.decision) note({ ...fields, undone: "" });
    const texts = [...page.querySelectorAll("#problem, #detail, .history p:first-child")];
    throw new Error(texts.map((one) => one.textContent).join(" ") || notice.dataset.offline, { cause: card });
  }
  if (card) replaceCard(card, page.querySelector("[data-stop]"));
  notice.replaceChildren(leadingBackHere(outcome));
  note(outcome.dataset);
  cardIds.set(outcome.dataset.decision, card?.id);
}

// The session has ended. The sign-in page holds a form until it can be sent again.
function sendAsForm(action, fields) {
  const form = Object.assign(document.createElement("form"), { action, method: "post", hidden: true });
  for (const [name, value] of Object.entries(fields)) {
    form.append(Object.assign(document.createElement("input"), { name, value }));
  }
  dropWhatWaits();
  document.body.appendChild(form).submit();
}

function replaceCard(card, fresh) {
  const hadFocus = card.contains(document.activeElement);
  const reading = document.activeElement.closest("[data-stop]");
  const top = reading?.getBoundingClientRect().top;
  fresh.id = card.id;
  card.replaceWith(leadingBackHere(fresh));
  fresh.dispatchEvent(new Event("change", { bubbles: true }));
  if (hadFocus) fresh.focus({ preventScroll: true });
  else if (reading) scrollBy(0, reading.getBoundingClientRect().top - top);
}

function here(decision) {
  const address = new URL(location.href);
  address.searchParams.delete("decision");
  if (decision) address.searchParams.set("decision", decision);
  return address.pathname + address.search;
}

function leadingBackHere(element) {
  for (const input of element.querySelectorAll("[name=next]")) input.value = here();
  for (const link of element.querySelectorAll("a[data-returns]")) {
    const query = new URLSearchParams(link.search);
    query.set("next", here());
    link.search = query;
  }
  return element;
}

function dropWhatWaits() {
  failures += 1;
  for (const card of document.querySelectorAll("[aria-busy]")) card.removeAttribute("aria-busy");
}

function showFailure(error) {
  dropWhatWaits();
  const message = Object.assign(document.createElement("p"), { className: "notice failure" });
  message.textContent = error.message;
  notice.replaceChildren(message);
  error.cause?.focus();
}

addEventListener("beforeunload", (event) => {
  if (document.querySelector("[aria-busy]")) event.preventDefault();
});
document.querySelector("[action='/logout']")?.addEventListener("submit", () => sessionStorage.clear());
for (const outcome of notice.querySelectorAll("[data-decision]")) note(outcome.dataset);
