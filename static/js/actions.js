// Sends every POST form by fetch, so that a refusal loses nothing typed and a failure is always said.
//
// On a form or its button:
//   data-confirm="Question?"  asks first.
//   data-refresh="page"       afterwards fetches the page again and morphs it. The default, outside a feed.
//   data-refresh="feeds"      leaves that to the page's feeds. The default inside one.
//   data-native               leaves the form to the browser.
// A form gets the event "upnext:done" or "upnext:failed", whose detail is the server's answer.
import { pollFeeds } from "./feeds.js";
import { fetchWithin } from "./live.js";
import { forgetEdits, refresh } from "./morph.js";
import { element, language, t, toast } from "./text.js";

const ANSWER_MS = 20000;

// A request keeps its key until it is answered, so sending it again cannot do it twice.
const unansweredKeys = new Map();
const underWay = new Set();

const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/**
 * Posts to a page's action, and resolves to { ok, message, reason, field, code, location }. It never rejects:
 * with no answer, `code` is "no_answer".
 */
export async function post(action, body = new URLSearchParams()) {
  const request = `${action} ${new URLSearchParams(body)}`;
  const key = unansweredKeys.get(request) ?? newKey();
  unansweredKeys.set(request, key);
  const url = new URL(action, location.href);
  url.searchParams.set("lang", language);
  try {
    const headers = { "Idempotency-Key": key, "Upnext-Script": "1" };
    const response = await fetchWithin(ANSWER_MS, url, { method: "POST", headers, body });
    const answer = await response.json();
    // A fault may have struck after the commit.
    if (response.status < 500) unansweredKeys.delete(request);
    return { ...answer, ok: response.ok };
  } catch {
    return { ok: false, code: "no_answer", message: t("action.no_answer") };
  }
}

function confirmed(question, verb) {
  const dialog = document.getElementById("confirm");
  dialog.querySelector("p").textContent = question;
  dialog.querySelector("[value=yes]").textContent = verb;
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue === "yes")));
}

function clearErrors(form) {
  for (const error of form.querySelectorAll(".field-error")) error.remove();
  for (const field of form.elements) field.removeAttribute("aria-invalid");
}

function showError(form, { field, reason, message }) {
  const control = [...form.elements].find((each) => each.name && each.name === field && each.closest(".field"));
  const shown = control?.offsetParent ? control : null;
  // A toast would lie behind an open dialog.
  const place = shown?.closest(".field") ?? (form.closest("dialog[open]") && form);
  if (!place) return toast(message, { failed: true });
  const error = element("span", "field-error", shown ? reason : message);
  error.dataset.client = "";
  error.setAttribute("role", "alert");
  place.append(error);
  shown?.setAttribute("aria-invalid", "true");
  shown?.focus();
}

async function submit(form, button) {
  const setting = (name) => button?.dataset[name] ?? form.dataset[name];
  // What is sent is read now: a feed may change the form while the question is open.
  const action = button?.getAttribute("formaction") ?? form.getAttribute("action");
  const fields = new FormData(form);
  fields.delete("_once");
  if (button?.name) fields.append(button.name, button.value);
  const body = form.enctype === "multipart/form-data" ? fields : new URLSearchParams(fields);
  const byFeeds = (setting("refresh") ?? (form.closest("[data-feed]") ? "feeds" : "page")) === "feeds";
  if (setting("confirm") && !(await confirmed(setting("confirm"), button.getAttribute("aria-label") ?? button.textContent))) return;

  const request = `${action} ${new URLSearchParams(body)}`;
  if (underWay.has(request)) return;
  underWay.add(request);
  form.setAttribute("aria-busy", "true");
  clearErrors(form);
  const answer = await post(action, body);
  // The form stays shut while the next page loads.
  if (answer.location) return location.assign(answer.location);

  (form.isConnected ? form : document).dispatchEvent(
    new CustomEvent(answer.ok ? "upnext:done" : "upnext:failed", { detail: answer, bubbles: true }),
  );
  if (answer.ok) {
    form.closest("dialog")?.close();
    forgetEdits(form);
    if (answer.message) toast(answer.message);
  } else {
    showError(form, answer);
  }
  // Some refusals mean that the page is out of date.
  if (!byFeeds && (answer.ok || answer.stale)) await refresh();
  else if (answer.stale) pollFeeds();
  underWay.delete(request);
  form.removeAttribute("aria-busy");
}

document.addEventListener("submit", (event) => {
  const { target: form, submitter: button } = event;
  const method = button?.getAttribute("formmethod") ?? form.getAttribute("method");
  if (event.defaultPrevented || method !== "post" || "native" in form.dataset || button?.hasAttribute("data-native")) return;
  event.preventDefault();
  submit(form, button);
});

// Going back can bring a page out of the browser's cache just as it was left, with a form still shut.
addEventListener("pageshow", ({ persisted }) => {
  if (!persisted) return;
  underWay.clear();
  for (const form of document.querySelectorAll("form[aria-busy]")) form.removeAttribute("aria-busy");
  if (document.documentElement.dataset.now) refresh();
});
