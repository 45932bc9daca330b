// The menu: a product's options in a sheet, its price as they are chosen, and the category in view.
import { fetchWithin } from "./live.js";
import { language, setText } from "./text.js";

const SHEET_ANSWER_MS = 5000;

/** Opens a product's form over the menu. If that fails, the link's own page can say why. */
async function openSheet(link) {
  const sheet = document.getElementById("sheet");
  const response = await fetchWithin(SHEET_ANSWER_MS, `${link.href}?lang=${language}`, { headers: { "Upnext-Script": "1" } }).catch(() => null);
  if (!response?.ok) return location.assign(link.href);
  sheet.innerHTML = await response.text();
  update(sheet.querySelector("form"));
  if (!sheet.open) sheet.showModal();
}

function update(form) {
  const { base, choices, digits } = JSON.parse(form.dataset.prices);
  const chosen = [...form.querySelectorAll(":checked")];
  const each = chosen.reduce((sum, { value }) => sum + (choices[value] ?? 0), base);
  const total = (each * Math.max(form.elements.quantity.valueAsNumber || 0, 1)) / 10 ** digits;
  const amount = total.toLocaleString(language, { minimumFractionDigits: digits, maximumFractionDigits: digits });
  // The currency's symbol stays as the server wrote it.
  const sum = form.querySelector("[data-sum]");
  setText(sum, sum.textContent.replace(/\d.*/, amount));

  for (const box of form.querySelectorAll("[data-most]")) {
    box.dataset.soldOut ??= box.disabled;
    const full = chosen.filter(({ name }) => name === box.name).length >= box.dataset.most;
    box.disabled = box.dataset.soldOut === "true" || (full && !box.checked);
  }
}

function markCategory() {
  const tabs = [...document.querySelectorAll(".categories a")];
  const passed = tabs.filter(({ hash }) => document.querySelector(hash).getBoundingClientRect().top < innerHeight / 3);
  const current = passed.pop() ?? tabs[0];
  if (!current || current.hasAttribute("aria-current")) return;
  for (const tab of tabs) tab.removeAttribute("aria-current");
  current.setAttribute("aria-current", "true");
  current.parentElement.scrollTo({ left: current.offsetLeft - innerWidth / 3 });
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("[data-sheet]");
  if (link && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    openSheet(link);
  }
  const step = event.target.closest("[data-step]");
  if (step) {
    step.form.elements.quantity.stepUp(step.dataset.step);
    update(step.form);
  }
});
document.addEventListener("input", ({ target }) => target.form?.dataset.prices && update(target.form));
addEventListener("scroll", markCategory, { passive: true });
const updateAll = () => document.querySelectorAll("[data-prices]").forEach(update);
document.addEventListener("upnext:morphed", updateAll);
updateAll();
markCategory();
