// What every page does.
import "./actions.js";
import { syncClock } from "./clock.js";
import { syncFeeds } from "./feeds.js";
import { onWake } from "./live.js";
import { fade } from "./text.js";

// <button data-open="id"> opens a dialog. <button data-close>, or a tap outside, closes it.
document.addEventListener("click", ({ target, clientX, clientY }) => {
  const opener = target.closest("[data-open]");
  if (opener) document.getElementById(opener.dataset.open).showModal();
  if (target.closest("[data-close]")) target.closest("dialog").close();
  if (target.matches("dialog")) {
    const { left, right, top, bottom } = target.getBoundingClientRect();
    if (clientX < left || clientX > right || clientY < top || clientY > bottom) target.close();
  }
});

for (const toast of document.querySelectorAll(".toast")) fade(toast);
// A sleeping phone may have set its clock. If the server cannot be asked, the last reading stands.
onWake(() => syncClock().catch(() => {}));
syncFeeds();
