// Keeps cards from moving under a finger, and a tap from landing on a card that was not there when the hand set out.
import { morph } from "./morph.js";

// How long a person takes to notice that a card has changed.
const REACTION_MS = 400;

const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

/**
 * Takes over the frames of `feed`, whose `cards` (a selector) each have an id and a parent with an id.
 * For `handsOnMs` after a touch, a card that leaves gets the class "gone" and keeps its place, and new ones go last.
 * Of the rest, only elements with an id and `data-fixed-size` change meanwhile.
 * `onMisTap` is called instead of a tap on a card that has just taken another's place.
 */
export function keepSteady(feed, cards, { handsOnMs, onMisTap }) {
  let handsOn, postponed;

  const places = () => new Map([...feed.querySelectorAll(cards)].map((card) => [card, card.getBoundingClientRect()]));

  function rearrange(html) {
    const before = [...places()];
    morph(feed, html);
    for (const [card, place] of places()) {
      const was = before.find(([old]) => old.id === card.id)?.[1];
      if (was?.top === place.top && was.left === place.left) continue;
      if (!before.some(([old, oldPlace]) => old.id !== card.id && overlap(oldPlace, place))) continue;
      card.setAttribute("aria-busy", "true");
      setTimeout(() => card.removeAttribute("aria-busy"), REACTION_MS);
    }
  }

  function keepPlaces(html) {
    const next = document.createRange().createContextualFragment(html);
    for (const card of feed.querySelectorAll(cards)) card.classList.toggle("gone", !next.getElementById(card.id));
    for (const card of next.querySelectorAll(cards)) {
      const list = document.getElementById(card.parentElement.id);
      if (!document.getElementById(card.id)) list?.append(card);
    }
    for (const part of next.querySelectorAll("[data-fixed-size]")) morph(document.getElementById(part.id), part.innerHTML);
  }

  function touched({ target }) {
    if (!handsOnMs || !target.closest(cards)) return;
    clearTimeout(handsOn);
    handsOn = setTimeout(function release() {
      // A finger that is still down counts, however long ago it landed.
      if (feed.querySelector(`${cards}:active`)) return void (handsOn = setTimeout(release, handsOnMs));
      handsOn = undefined;
      if (postponed) rearrange(postponed);
      postponed = undefined;
    }, handsOnMs);
  }

  feed.addEventListener("pointerdown", touched);
  feed.addEventListener("pointerup", touched);
  feed.addEventListener("upnext:frame", (event) => {
    event.preventDefault();
    postponed = handsOn && event.detail;
    (handsOn ? keepPlaces : rearrange)(event.detail);
  });
  feed.addEventListener("click", (event) => {
    // A click by the keyboard has no detail, and follows the focus rather than the place.
    if (event.detail === 0 || !event.target.closest("button")?.closest(`${cards}[aria-busy]`)) return;
    event.preventDefault();
    onMisTap();
  }, { capture: true });
}
