// What is ticked. In the catalogue, ticks are kept while one turns the pages of a listing.

const all = (selector) => [...document.querySelectorAll(selector)];
const boxes = () => all("[data-key=x]");
const form = document.querySelector("[data-selection]");
const storageKey = form && `ticked ${location.pathname}${form.dataset.selection}`;
const kept = () => (form && JSON.parse(sessionStorage.getItem(storageKey))) ?? [];
const elsewhere = () => kept().filter((id) => !boxes().some((box) => box.value === id));
const ticked = () => [...elsewhere(), ...boxes().filter((box) => box.checked).map((box) => box.value)];

function show() {
  const count = ticked().length;
  for (const control of all("[data-when-selected]")) {
    const wanted = control.dataset.whenSelected;
    control.hidden = wanted === "some" ? count === 0 : count !== Number(wanted);
  }
  for (const counter of all("#selected-count")) counter.textContent = count;
}

function onChange({ target }) {
  if (target.id === "select-all") {
    for (const box of all(".card:not(.approved, .rejected) [data-key=x]")) box.checked = target.checked;
  }
  if (form) sessionStorage.setItem(storageKey, JSON.stringify(ticked()));
  show();
}

function onReset(event) {
  event.preventDefault();
  sessionStorage.removeItem(storageKey);
  for (const box of boxes()) box.checked = false;
  show();
}

for (const box of boxes()) box.checked ||= kept().includes(box.value);
document.querySelector("#select-all")?.closest("label").removeAttribute("hidden");
document.addEventListener("change", onChange);
form?.addEventListener("formdata", ({ formData }) => elsewhere().forEach((id) => formData.append("id", id)));
form?.addEventListener("reset", onReset);
addEventListener("pageshow", show);
show();
