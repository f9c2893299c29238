// Deciding without leaving the queue. Requests go out one after another, in the order of the keys.

const notice = document.querySelector("#notice");
const made = [];
let pending = Promise.resolve();
let waiting = 0;
let failures = 0;

// A card's form is read only when its turn comes, since each decision gives it a new revision.
export function decideInPlace(card, button) {
  const action = button.getAttribute("formaction");
  const file = button.form.elements.file?.value;
  card.setAttribute("aria-busy", "true");
  enqueue(async () => {
    const current = document.getElementById(card.id);
    const fields = { works: current.querySelector("form [name=works]").value, file: file ?? "" };
    const decision = await send(current, action, fields);
    made.push({ decision, cardId: card.id });
  });
}

// Returns false if nothing that was decided on this page is left to undo.
export function undoLast(show) {
  if (!made.length && !waiting) return false;
  enqueue(async () => {
    if (!made.length) return;
    const { decision, cardId } = made.pop();
    await send(document.getElementById(cardId), "/decisions/undo", { decision });
    show(document.getElementById(cardId));
  });
  return true;
}

export function whenSettled(task) {
  enqueue(() => task(made.at(-1)?.decision));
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

async function send(card, action, fields) {
  const body = new URLSearchParams({ ...fields, next: card.dataset.refresh });
  const response = await fetch(action, { method: "POST", body }).catch(() => {
    throw new Error(notice.dataset.offline, { cause: card });
  });
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const outcome = page.querySelector(".notice");
  if (!outcome) {
    const text = page.querySelector("#problem")?.textContent ?? notice.dataset.offline;
    throw new Error(text, { cause: card });
  }
  replaceCard(card, page.querySelector("[data-stop]"));
  notice.replaceChildren(leadingBackHere(outcome));
  return outcome.dataset.decision;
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

function leadingBackHere(element) {
  const here = new URL(location.href);
  here.searchParams.delete("decision");
  for (const input of element.querySelectorAll("[name=next]")) input.value = here.pathname + here.search;
  for (const link of element.querySelectorAll("a[data-returns]")) {
    const query = new URLSearchParams(link.search);
    query.set("next", here.pathname + here.search);
    link.search = query;
  }
  return element;
}

function showFailure(error) {
  failures += 1;
  const message = Object.assign(document.createElement("p"), { className: "notice failure" });
  message.textContent = error.message;
  notice.replaceChildren(message);
  for (const card of document.querySelectorAll("[aria-busy]")) card.removeAttribute("aria-busy");
  error.cause?.focus();
}

addEventListener("beforeunload", (event) => {
  if (document.querySelector("[aria-busy]")) event.preventDefault();
});
