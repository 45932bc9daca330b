// Keeps each element with data-feed="/path" filled with that feed's latest fragment.
import { follow } from "./live.js";
import { morph } from "./morph.js";
import { language } from "./text.js";

// Nothing moves from the start of a touch until its click has landed.
const AFTER_TOUCH_MS = 150;
const LONGEST_TOUCH_MS = 3000;

const feeds = new Map();

function start(element) {
  const path = element.dataset.feed;
  const url = new URL(path, location.href);
  url.searchParams.set("lang", language);
  let latest, held;

  function show() {
    if (held || latest === undefined) return;
    const html = latest;
    latest = undefined;
    // A page that wants to time its own updates cancels this event, and calls morph itself.
    const frame = new CustomEvent("upnext:frame", { detail: html, bubbles: true, cancelable: true });
    if (element.dispatchEvent(frame)) morph(element, html);
  }

  function hold(milliseconds) {
    clearTimeout(held);
    held = setTimeout(() => {
      held = undefined;
      show();
    }, milliseconds);
  }

  element.onpointerdown = () => hold(LONGEST_TOUCH_MS);
  element.onpointerup = element.onpointercancel = () => hold(AFTER_TOUCH_MS);
  const { poll, stop } = follow(url, (html) => {
    latest = html;
    show();
  });
  return { path, poll, stop };
}

/** Starts and stops feeds to match the page. Call it after changing a data-feed. */
export function syncFeeds() {
  for (const [element, feed] of feeds) {
    if (element.isConnected && element.dataset.feed === feed.path) continue;
    feed.stop();
    feeds.delete(element);
  }
  for (const element of document.querySelectorAll("[data-feed]")) {
    if (!feeds.has(element)) feeds.set(element, start(element));
  }
}

/** Fetches every feed's state now. */
export const pollFeeds = () => Promise.all([...feeds.values()].map((feed) => feed.poll()));

document.addEventListener("upnext:morphed", syncFeeds);
