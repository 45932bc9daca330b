// The kitchen's search and keyboard.
import { syncFeeds } from "./feeds.js";

const TYPING_MS = 150;
const DIGITS_SETTING = "upnext.kitchen.digits";
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const search = document.getElementById("search");
const found = document.getElementById("found");
const digits = document.getElementById("digits");

let typing, enterPressed;

const focusCard = (card) => (card?.querySelector(".advance") ?? card)?.focus();

function showResults() {
  clearTimeout(typing);
  const text = search.value.trim();
  if (found.firstElementChild?.dataset.text !== text) found.replaceChildren();
  if (text) found.dataset.feed = `${found.dataset.search}?${new URLSearchParams({ q: text })}`;
  else delete found.dataset.feed;
  syncFeeds();
}

function clearSearch() {
  search.value = "";
  enterPressed = false;
  showResults();
}

function goToResult() {
  if (!enterPressed || !found.firstElementChild) return;
  enterPressed = false;
  focusCard(found.querySelector(".ticket"));
}

search.addEventListener("input", () => {
  enterPressed = false;
  clearTimeout(typing);
  typing = setTimeout(showResults, TYPING_MS);
});
search.form.addEventListener("submit", (event) => {
  event.preventDefault();
  enterPressed = true;
  showResults();
  goToResult();
});
found.addEventListener("upnext:morphed", goToResult);
// The results close with their button, so that a second tap cannot take the order a second step.
found.addEventListener("submit", ({ target: form }) => {
  if (form.dataset.confirm) form.addEventListener("upnext:done", clearSearch, { once: true });
  else setTimeout(clearSearch);
});

const shownCards = () => [...document.querySelectorAll("#line .ticket:not(.gone)")].filter((card) => card.offsetParent);

/** Returns the nearest card that lies in a direction, favouring those straight ahead. */
function neighbour(from, [x, y]) {
  const start = from.getBoundingClientRect();
  let best, shortest = Infinity;
  for (const card of shownCards()) {
    const place = card.getBoundingClientRect();
    const [right, down] = [place.left - start.left, place.top - start.top];
    const [ahead, aside] = [right * x + down * y, Math.abs(right * y + down * x)];
    if (ahead < 1 || (y && card.parentElement !== from.parentElement)) continue;
    if (ahead + 2 * aside < shortest) [best, shortest] = [card, ahead + 2 * aside];
  }
  return best;
}

addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (document.querySelector("dialog[open]") || event.altKey) return;
  if (key === "Escape") {
    clearSearch();
    return search.blur();
  }
  const inField = target.matches("input:not([type=radio])");
  if (event.ctrlKey || event.metaKey) {
    if (key === "z" && !(inField && target.value)) document.getElementById("undo").click();
  } else if (key in ARROWS && !target.matches("input")) {
    event.preventDefault();
    const card = target.closest("#line .ticket");
    focusCard(card ? neighbour(card, ARROWS[key]) : (document.querySelector("#making .ticket:not(.gone)") ?? shownCards()[0]));
  } else if (/^\d$/.test(key) && digits.checked && !inField) {
    // The digit itself then lands in the field.
    search.focus();
    search.select();
  }
});

// When the focused card leaves, the focus stays in its place rather than falling to the top of the page.
let focused;
addEventListener("focusin", ({ target }) => {
  const card = target.closest("#line .ticket");
  focused = card && target.matches(":focus-visible") && { card, list: card.parentElement, index: [...card.parentElement.children].indexOf(card) };
});
document.getElementById("line").addEventListener("upnext:morphed", () => {
  if (!focused || document.activeElement !== document.body) return;
  const { card, list, index } = focused;
  focusCard(card.isConnected ? card : (list.children[index] ?? list.lastElementChild));
});

digits.checked = localStorage.getItem(DIGITS_SETTING) !== "off";
digits.addEventListener("change", () => localStorage.setItem(DIGITS_SETTING, digits.checked ? "on" : "off"));
