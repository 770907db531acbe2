// What each button and key does.

import { getElement } from "./dom.js";
import { getDraft, updateDraft } from "./drafts.js";
import { deleteEntry, discardEntryText, openEntryDialog, saveEntry } from "./entry-dialog.js";
import * as navigation from "./navigation.js";
import { enqueueAction } from "./queue.js";
import { renderApp } from "./render.js";
import * as scoring from "./scoring.js";
import { openSearch } from "./search.js";
import { getAnswer, state } from "./state.js";
import { getTabIndex, scrollWork, turnPage } from "./viewer.js";

const SCROLL_PIXELS = 160;
let queuedNavigationCount = 0;

// Returns a command that first stores what was typed. It does nothing while the alert is up.
export const makeNavigation = (action) => async (argument) => {
  if (state.alert) return;
  queuedNavigationCount += 1;
  await enqueueAction(async () => {
    await navigation.leaveAnswer();
    await action(argument);
  });
  queuedNavigationCount -= 1;
};

// Returns a command that acts only on an answer whose work is on the screen and is not being left.
const makeScoring = (action) => (argument) =>
  state.target && state.isWorkShown && !state.alert && !queuedNavigationCount && enqueueAction(() => action(argument));

const requireItem = (command) => () => state.item !== null && command();
const requireTarget = (command) => (argument) => state.target && command(argument);
const openTab = requireTarget((tab) => enqueueAction(() => state.target && navigation.openView({ tab, source: null })));

function toggleSetting(name) {
  return sessionStorage[name] = document.body.classList.toggle(name);
}

export const COMMANDS = {
  giveFull: makeScoring(() => scoring.setScore(getAnswer().max)),
  giveZero: makeScoring(() => scoring.setScore(0)),
  toggleEntry: makeScoring(scoring.toggleEntry),
  toggleNumberedEntry: makeScoring((key) => scoring.toggleEntry(state.entries.find(({ number }) => number === Number(key))?.id)),
  removeScoreOffset: makeScoring(scoring.removeScoreOffset),
  confirm: makeScoring(scoring.confirmDecision),
  withdraw: makeScoring(scoring.withdrawDecision),
  commitDraft: makeScoring(scoring.commitDraft),
  discardDraft: makeScoring(() => updateDraft({ comment: undefined, score: undefined })),
  restoreComment: () => COMMANDS.addComment(state.target.removedComment),
  addComment: makeScoring((text) => {
    scoring.editDraft("comment", [getDraft().comment ?? getElement("comment").value, text].filter(Boolean).join("\n"));
    return scoring.commitDraft();
  }),
  createEntry: makeScoring(() => openEntryDialog(null)),
  editEntry: makeScoring(openEntryDialog),
  saveEntry: () => enqueueAction(saveEntry),
  deleteEntry: () => enqueueAction(deleteEntry),
  typeScore: requireTarget(() => getElement("score").select()),
  undo: makeNavigation(navigation.undoLastChange),

  advance: requireItem(makeNavigation(navigation.advanceToNext)),
  nextAnswer: requireItem(makeNavigation(() => navigation.stepAnswer(1))),
  previousAnswer: requireItem(makeNavigation(() => navigation.stepAnswer(-1))),
  nextItem: requireItem(makeNavigation(() => navigation.stepItem(1))),
  previousItem: requireItem(makeNavigation(() => navigation.stepItem(-1))),
  nextMember: makeNavigation(requireTarget(() => navigation.stepMember(1))),
  previousMember: makeNavigation(requireTarget(() => navigation.stepMember(-1))),
  toggleGroup: makeNavigation(requireTarget(navigation.toggleGroup)),

  openTab,
  nextTab: () => openTab(getTabIndex(1)),
  previousTab: () => openTab(getTabIndex(-1)),
  toggleSource: () => navigation.openView({ source: state.route.source ? null : 1 }),
  nextPage: () => turnPage(1),
  previousPage: () => turnPage(-1),
  scrollDown: () => scrollWork(SCROLL_PIXELS),
  scrollUp: () => scrollWork(-SCROLL_PIXELS),
  toggleFit: () => toggleSetting("whole-page"),
  toggleNames: () => { getElement("anonymous").ariaPressed = toggleSetting("anonymous"); },
  toggleList: () => {
    getElement("list-button").ariaExpanded = getElement("list-button").ariaExpanded !== "true";
    renderApp();
  },

  openSearch,
  openHelp: () => getElement("help-dialog").showModal(),
  closeDialog: () => {
    if (getElement("entry-dialog").open) discardEntryText();
    document.querySelector("dialog[open]")?.close();
  },
  dismissAlert: () => {
    state.alert = null;
    renderApp();
  },
  retry: () => {
    const { retry } = state.alert;
    state.alert = null;
    return makeScoring(retry)();
  },
};

const bindKeys = (description, keys, labels = Object.keys(keys)) => ({ description, keys, labels });

// No letter is bound, so that words typed outside the comment box score nobody.
export const KEY_BINDINGS = [
  bindKeys("Apply or remove an entry", Object.fromEntries([..."123456789"].map((key) => [key, "toggleNumberedEntry"])), ["1", "…", "9"]),
  bindKeys("Full marks, zero", { "=": "giveFull", "+": "giveFull", 0: "giveZero" }, ["=", "0"]),
  bindKeys("Type a score", { "-": "typeScore" }),
  bindKeys("Create an entry", { "*": "createEntry" }),
  bindKeys("Confirm an earlier decision", { "!": "confirm" }),
  bindKeys("Withdraw the decision", { Delete: "withdraw" }),
  bindKeys("Undo", { "Ctrl+Z": "undo" }),
  bindKeys("Next pending answer that nobody has open", { Enter: "advance" }),
  bindKeys("Previous, next answer", { ArrowLeft: "previousAnswer", ArrowRight: "nextAnswer" }, ["←", "→"]),
  bindKeys("Previous, next item", { "Shift+ArrowLeft": "previousItem", "Shift+ArrowRight": "nextItem" }, ["Shift+←", "Shift+→"]),
  bindKeys("Previous, next member of a group", { "<": "previousMember", ">": "nextMember" }),
  bindKeys("One student, or the whole group", { "@": "toggleGroup" }),
  bindKeys("Previous, next file", { ",": "previousTab", ".": "nextTab" }),
  bindKeys("Previous, next page", { "[": "previousPage", "]": "nextPage" }),
  bindKeys("Scroll the work", { ArrowUp: "scrollUp", ArrowDown: "scrollDown" }, ["↑", "↓"]),
  bindKeys("Search, this list", { "/": "openSearch", "?": "openHelp" }),
];
