// Gets the customer's attention when the order is ready: sound, vibration and, if allowed, a notification.
import { chime, unlockSound } from "./sound.js";
import { t, toast } from "./text.js";

const UNLOCK_MS = 500;

const button = () => document.getElementById("alerts");
const mayNotify = () => window.Notification?.permission === "granted";

// Android shows notifications only through a service worker.
const notifier = () => navigator.serviceWorker.register(button().dataset.worker);

export async function alertReady(title, body) {
  // A tap on the page before this one may count, but a browser that disagrees never answers.
  Promise.race([unlockSound(), new Promise((resolve) => setTimeout(resolve, UNLOCK_MS))]).then(() => chime("ready"));
  if (navigator.userActivation?.hasBeenActive ?? true) navigator.vibrate?.([300, 120, 300, 120, 600]);
  if (!mayNotify()) return;
  const registration = await notifier();
  await registration.showNotification(title, { body, tag: location.pathname, data: location.href, requireInteraction: true });
}

// Browsers allow sound and ask about notifications only after a tap.
document.addEventListener("click", async ({ target }) => {
  if (!target.closest("#alerts")) return;
  button().setAttribute("aria-pressed", "true");
  toast(t("order.alerts_on"));
  unlockSound().then(() => chime("tap"));
  await window.Notification?.requestPermission();
  if (mayNotify()) notifier();
});

if (mayNotify()) notifier();
