// The walk-in till and the slip. The server works out the cart; this only spares the page a reload for each tap.
import { refresh } from "./morph.js";
import { t, toast } from "./text.js";

let taps = Promise.resolve();
let tapsLeft = 0;

async function change(name, value) {
  const form = document.getElementById("cart");
  const query = new URLSearchParams(new FormData(form));
  if (name) query.set(name, value);
  if (!(await refresh(`${form.action}?${query}`))) return toast(t("kitchen.no_answer"), { failed: true });
  history.replaceState(null, "", `?${new URLSearchParams({ cart: form.elements.cart.value })}`);
  document.querySelector(".options input:checked, .options input")?.focus();
}

document.addEventListener("submit", (event) => {
  // The order must not be placed with a total that a tap is about to change.
  if (event.target.id === "place" && tapsLeft > 0) event.preventDefault();
  if (event.target.id !== "cart") return;
  event.preventDefault();
  const { name, value } = event.submitter;
  // Each tap starts from the cart that the last one left.
  tapsLeft++;
  document.getElementById("place").setAttribute("aria-busy", "true");
  taps = taps.then(() => change(name, value)).finally(() => {
    if (--tapsLeft === 0) document.getElementById("place").removeAttribute("aria-busy");
  });
}, { capture: true });

// A choice that may be left out is a checkbox, even where only one can be taken.
document.addEventListener("change", ({ target }) => {
  if (!target.matches("[data-only-one]:checked")) return;
  for (const other of document.getElementsByName(target.name)) other.checked = other === target;
});

document.getElementById("print")?.addEventListener("click", () => print());
