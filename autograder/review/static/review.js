// Starts the app, and turns the browser's events into commands.

import { COMMANDS, KEY_BINDINGS, makeNavigation } from "./commands.js";
import { getElement } from "./dom.js";
import { flushDrafts, hasUnsentDrafts } from "./drafts.js";
import { keepEntryText } from "./entry-dialog.js";
import { claimAnswers, leaveAnswer, openRoute, parseRoute, releaseClaim, setRoute } from "./navigation.js";
import { enqueueAction, isBusy } from "./queue.js";
import { renderApp, renderKeyList } from "./render.js";
import { editDraft } from "./scoring.js";
import { handleSearchKey, scheduleSearch } from "./search.js";
import { renderGroups } from "./sidebar.js";
import { loadAnswers, state } from "./state.js";

const POLL_INTERVAL_MS = 2000;
const COMMAND_BY_KEY = new Map(KEY_BINDINGS.flatMap(({ keys }) => Object.entries(keys)));
const REPEATABLE_COMMAND = /^(next|previous|scroll)/;
const goToRoute = makeNavigation(openRoute);
let pollTimer;

function getKeyName(event) {
  const { key, shiftKey } = event;
  const hasControl = event.metaKey || (event.ctrlKey && !event.getModifierState("AltGraph"));
  if (hasControl) return `Ctrl+${shiftKey ? "Shift+" : ""}${key.toUpperCase()}`;
  if (key.length > 1) return `${event.altKey ? "Alt+" : ""}${shiftKey ? "Shift+" : ""}${key}`;
  return key;
}

function handleEntryKey(event, key) {
  if (key !== "Enter" || !event.target.matches("input, textarea")) return;
  event.preventDefault();
  if (event.target === getElement("entry-comment") && !getElement("entry-deduction").value) getElement("entry-deduction").focus();
  else COMMANDS.saveEntry();
}

function handleKey(event) {
  const { target } = event;
  const key = getKeyName(event);
  schedulePoll();
  if (event.isComposing) return;
  if (getElement("search-dialog").open) return handleSearchKey(event);
  if (getElement("entry-dialog").open) return handleEntryKey(event, key);
  if (getElement("help-dialog").open) return;
  if (key === "Escape") COMMANDS.dismissAlert();
  if (target.matches("input, textarea")) {
    if (key !== "Enter" && key !== "Escape") return;
    event.preventDefault();
    return target.blur();
  }
  if (target.matches("select") && key.includes("Arrow")) return;
  if (key === "Enter" && target.matches("button, a, select, summary")) return;
  const command = COMMAND_BY_KEY.get(key);
  if (command && (state.item !== null || !key.includes("Arrow"))) {
    event.preventDefault();
    if (!event.repeat || REPEATABLE_COMMAND.test(command)) COMMANDS[command](key);
  } else if (state.target && /^(\S|Dead|Process)$/u.test(key)) {
    const comment = getElement("comment");
    comment.focus(); // The browser then types the key into the box.
    comment.setSelectionRange(comment.value.length, comment.value.length);
    if (/\S$/.test(comment.value)) comment.setRangeText(" ", comment.value.length, comment.value.length, "end");
  }
}

function handleClick(event) {
  schedulePoll();
  const control = event.target.closest("[data-command], a[href^='#']");
  if (!control || event.ctrlKey || event.metaKey) return;
  if (event.detail) control.blur(); // After a click with the mouse, Enter must not press the control again.
  const { command, argument } = control.dataset;
  if (!command) {
    event.preventDefault();
    document.querySelector("dialog[open]")?.close();
    document.activeElement.blur();
    getElement("list-button").ariaExpanded = false;
    goToRoute(parseRoute(control.hash));
  } else if (event.detail < 2 || REPEATABLE_COMMAND.test(command)) COMMANDS[command](argument);
}

// Renews the claim, and takes in what other TAs and regrades changed. The target keeps the etags that were shown.
async function pollServer() {
  schedulePoll();
  if (isBusy()) return;
  await enqueueAction(async () => {
    try {
      await flushDrafts();
      if ((await claimAnswers()).version !== state.version) await loadAnswers(state.item);
    } catch (error) {
      state.warning = error.message;
    }
    if (state.target && !state.answers.has(state.target.student)) state.target = null;
  });
}

function schedulePoll() {
  clearTimeout(pollTimer);
  pollTimer = setTimeout(pollServer, POLL_INTERVAL_MS);
}

// Opens the route in the address bar. If that fails, the URL returns to what is on the screen.
function openCurrentUrl() {
  const route = parseRoute(location.hash);
  state.alert = null;
  return enqueueAction(async () => {
    try {
      await leaveAnswer();
      await openRoute(route, { replace: true });
    } catch (error) {
      if (state.route.item || state.route.view) setRoute(state.route, { replace: true });
      else await openRoute({ view: "items" }, { replace: true });
      throw error;
    }
  });
}

function handleSelection(id, action) {
  getElement(id).addEventListener("change", ({ target }) => {
    const { value } = target;
    target.blur();
    renderApp();
    action(value);
  });
}

for (const field of ["comment", "score"]) {
  getElement(field).addEventListener("input", ({ target }) => {
    if (state.target) editDraft(field, target.value);
    renderApp();
  });
  getElement(field).addEventListener("blur", () => {
    if (document.activeElement === getElement(field)) return; // The window lost focus in mid-word.
    if (state.target?.isEdited) COMMANDS.commitDraft();
    renderApp();
  });
}
getElement("score").addEventListener("focus", ({ target }) => target.select());
getElement("entry-dialog").addEventListener("input", keepEntryText);
getElement("groups").addEventListener("scroll", renderGroups);
getElement("query").addEventListener("input", scheduleSearch);
handleSelection("items", (item) => goToRoute({ item }));
handleSelection("filter", (filter) => goToRoute({ item: state.item, filter }));
handleSelection("earlier-comments", COMMANDS.addComment);
addEventListener("keydown", handleKey);
addEventListener("click", handleClick);
addEventListener("popstate", openCurrentUrl);
addEventListener("pagehide", releaseClaim);
addEventListener("beforeunload", (event) => {
  if (hasUnsentDrafts() || state.isSaving) event.preventDefault();
  flushDrafts();
});

if (sessionStorage.anonymous === "true") COMMANDS.toggleNames();
if (sessionStorage["whole-page"] === "true") COMMANDS.toggleFit();
renderKeyList(KEY_BINDINGS);
openCurrentUrl();
schedulePoll();
