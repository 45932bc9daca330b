// For screens that run all day.
import { onWake } from "./live.js";

/** Keeps the display from sleeping. Browsers allow that only over HTTPS, and end it when the tab is hidden. */
export function keepAwake() {
  const ask = () => navigator.wakeLock?.request("screen").catch(() => {});
  onWake(ask);
  ask();
}
