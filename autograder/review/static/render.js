// Puts the state on the page. Scores come from the server alone, so an unsaved one is never displayed.

import { formatQuery } from "./api.js";
import { createButton, createElement, createOption, formatCount, formatPoints, getElement, updateChildren } from "./dom.js";
import { getDraft } from "./drafts.js";
import { createStudentLabel, getStatus } from "./labels.js";
import { hasInvalidScore } from "./scoring.js";
import { renderSidebar } from "./sidebar.js";
import { getAnswer, getDecision, getGroup, isPendingList, listItems, selectAnswers, state } from "./state.js";

const MAX_EARLIER_COMMENTS = 30;
const MAX_ENTRY_KEY = 9;

const createKey = (key) => createElement("kbd", {}, key);
const formatScore = (score, max) => `${formatPoints(score)} / ${formatPoints(max)}`;

export function renderApp() {
  const items = listItems();
  const isGrading = state.item !== null;
  getElement("overview").hidden = isGrading;
  getElement("grading").hidden = getElement("item-bar").hidden = !isGrading;
  for (const link of document.querySelectorAll("[data-view]")) link.ariaCurrent = link.dataset.view === state.route.view ? "page" : null;
  const staleCount = items.reduce((sum, { counts }) => sum + counts.stale, 0);
  Object.assign(getElement("stale-count"), { textContent: staleCount, hidden: !staleCount });
  Object.assign(getElement("warning"), { textContent: state.warning, hidden: !state.warning });
  document.title = isGrading ? `${state.item} · Review` : "Review";
  renderAlert();
  if (!isGrading) return;
  renderItemBar(items);
  renderSidebar();
  getElement("panel").hidden = !state.target;
  if (state.target) renderPanel();
}

function renderAlert() {
  const { text, details, retryLabel } = state.alert ?? {};
  getElement("alert").hidden = !text;
  updateChildren(getElement("alert"), [
    createElement("b", {}, text),
    details && createElement("p", { class: "words" }, details),
    createElement("div", { class: "row" },
      retryLabel && createButton("retry", null, {}, retryLabel),
      createButton("dismissAlert", null, {}, "Dismiss ", createKey("Esc"))),
  ]);
}

function renderItemBar(items) {
  updateChildren(getElement("items"), items.map(({ id, title, counts }) =>
    createOption(id, `${id}: ${title}${counts.pending ? ` (${counts.pending} pending)` : ""}`)));
  getElement("items").value = state.item;
  const { all, pending } = items.find(({ id }) => id === state.item).counts;
  Object.assign(getElement("progress"), { max: all, value: all - pending });
  getElement("progress-text").textContent = `${all - pending} of ${all} scored`;
}

function renderPanel() {
  const answer = getAnswer();
  const { student, name, score, max } = answer;
  const draft = getDraft();
  updateChildren(getElement("student"), [
    createElement("a", { href: `#${formatQuery({ view: "student", student })}`, title: "All of this student's items" }, ...createStudentLabel(student, name)),
    createElement("span", { id: "stored-score", class: `pill ${getStatus(answer)}` }, score === null ? "pending" : formatScore(score, max)),
  ]);
  updateChildren(getElement("notices"), createNotices(answer));
  renderEntries();
  getElement("controls").classList.toggle("blocked", !state.isWorkShown || state.alert !== null);
  setText("comment", draft.comment ?? getDecision()?.comment ?? "");
  const isEmptied = document.activeElement === getElement("score") && !getElement("score").value.trim();
  setText("score", draft.score ?? (score === null || isEmptied ? "" : formatPoints(score)));
  getElement("score").ariaInvalid = hasInvalidScore();
  getElement("max").textContent = `/ ${formatPoints(max)}`;
  getElement("full").ariaPressed = Boolean(getDecision()) && score === max;
  getElement("zero").ariaPressed = Boolean(getDecision()) && score === 0;
  getElement("withdraw").disabled = !answer.decision;
  getElement("undo").disabled = !state.undoStack.length;
  getElement("advance").firstChild.textContent = isPendingList() ? "Next pending" : "Next";
  const [textContent, className] = describeSaveStatus(answer, draft);
  Object.assign(getElement("saving"), { textContent, className });
}

// Assigning an equal value would move the caret.
function setText(id, text) {
  if (getElement(id).value !== text) getElement(id).value = text;
}

function describeSaveStatus({ score, max }, draft) {
  if (state.alert?.retry) return ["Not saved", "failed"];
  if (state.isSaving) return ["Saving…", "dim"];
  if (hasInvalidScore()) return [`Type a score from 0 to ${formatPoints(max)}`, "failed"];
  if (draft.score !== undefined || (draft.comment !== undefined && score !== null)) return ["Draft", "partial"];
  if (draft.comment !== undefined) return ["Draft, until you give a score", "partial"];
  if (getDecision()) return [`Saved by ${getDecision().by}`, "passed"];
  return [score === null ? "Not scored yet" : "Scored by the grader", "dim"];
}

function renderEntries() {
  const { entries: applied = [], scoreOffset = 0 } = getDecision() ?? {};
  const createDeduction = (points) => createElement("b", { class: points > 0 ? "failed" : "passed" }, `${points < 0 ? "+" : "−"}${formatPoints(Math.abs(points))}`);
  updateChildren(getElement("entries"), state.entries.map(({ id, number, comment, deduction }) => {
    const count = selectAnswers(`entry:${id}`).length;
    return createElement("div", { class: "entry" },
      createButton("toggleEntry", id, { "aria-pressed": String(applied.includes(id)) },
        createKey(number <= MAX_ENTRY_KEY ? number : "·"), createDeduction(deduction), createElement("span", {}, comment)),
      createElement("a", { href: count > 0 && `#${formatQuery({ item: state.item, filter: `entry:${id}` })}`, title: `${formatCount(count, "student")} with this entry` }, `${count}×`),
      createButton("editEntry", id, { class: "link", "aria-label": `Edit entry ${number}` }, "Edit"));
  }));
  if (scoreOffset) {
    getElement("notices").append(createElement("div", { class: "callout" }, createDeduction(-scoreOffset), " on top of the entries, from the score that was given. ",
      createButton("removeScoreOffset", null, { class: "link" }, "Remove")));
  }
  const comments = Map.groupBy(selectAnswers("decided").map(({ decision }) => decision.comment).filter(Boolean), (comment) => comment);
  const frequent = [...comments.values()].sort((one, other) => other.length - one.length).slice(0, MAX_EARLIER_COMMENTS);
  updateChildren(getElement("earlier-comments"), [createOption("", "Earlier comments"), ...frequent.map(([comment]) => createOption(comment, comment.slice(0, 100)))]);
  Object.assign(getElement("earlier-comments"), { value: "", hidden: !frequent.length });
}

function createNotices({ student, decision, score, max, automatic, feedback }) {
  const { students, removedComment, isEdited } = state.target;
  const otherTa = students.map((member) => state.others[member]).find(Boolean);
  const createCallout = (kind, ...children) => createElement("div", { class: `callout ${kind}` }, ...children);
  const draft = getDraft();
  const isUnexplained = getDecision() && score < max && !decision.feedback && !(automatic !== null && automatic < max);
  return [
    createGroupNotice(),
    otherTa && createCallout("caution", `${otherTa} also has this answer open.`),
    decision?.stale && createCallout("caution", decision.stale,
      createElement("p", { class: "words dim" }, `${decision.by}: ${decision.feedback || "no comment"}`),
      createButton("confirm", null, {}, `Confirm ${formatScore(decision.score, max)} `, createKey("!"))),
    removedComment && createCallout("caution", `The comment for the lower score was removed: “${removedComment}” `,
      createButton("restoreComment", null, { class: "link" }, "Keep it")),
    !isEdited && !state.alert && (draft.score !== undefined || (draft.comment !== undefined && score !== null))
      && createCallout("caution", "Your draft below is not saved. ",
        createButton("commitDraft", null, { class: "link" }, "Save it"), " or ", createButton("discardDraft", null, { class: "link" }, "discard it")),
    isUnexplained && createCallout("caution", "The student sees no reason for the lost points."),
    getDecision() && automatic !== null && !isUnexplained && createCallout("preview",
      createElement("span", { class: "dim" }, `The grader gave ${formatPoints(automatic)}. The student now sees:`),
      createElement("p", { class: "words" }, feedback)),
  ];
}

function createGroupNotice() {
  const { students, student } = state.target;
  const isGroup = students.length > 1;
  const size = isGroup ? students.length : getGroup(student).length;
  if (size === 1) return null;
  return createElement("div", { id: "group", class: "callout group" },
    createElement("p", {}, createElement("b", {}, `${getAnswer().groupReason}. `),
      isGroup ? `A score applies to all ${size}.` : `A score applies to this student only, not to the ${formatCount(size - 1, "other")}.`),
    createElement("div", { class: "row" },
      createButton("toggleGroup", null, {}, isGroup ? "Only this student " : `All ${size} `, createKey("@")),
      isGroup && createElement("span", { class: "grow" }),
      isGroup && createElement("span", {},
        createButton("previousMember", null, { "aria-label": "Previous member" }, "‹"),
        ` ${students.indexOf(student) + 1} of ${size} `,
        createButton("nextMember", null, { "aria-label": "Next member" }, "›"))));
}

export function createEndPage() {
  const pending = selectAnswers("pending");
  const openCount = pending.filter(({ student }) => state.others[student]).length;
  const total = listItems().reduce((sum, { counts }) => sum + counts.pending, 0);
  const heading = !total ? "Nothing is pending." : !pending.length ? "Nothing is pending on this item." : "End of the list.";
  return createElement("div", { class: "empty" },
    createElement("h2", {}, heading),
    pending.length > 0 && createElement("p", {}, `Pending on this item: ${pending.length}.${openCount ? ` Open with other TAs: ${openCount}.` : ""}`),
    total > 0 && createElement("p", {}, `Pending on all items: ${total}.`),
    createElement("div", { class: "row" },
      createButton("previousAnswer", null, {}, "← Back"),
      createButton("advance", null, { class: "primary" }, total ? "Go on " : "All items ", createKey("Enter"))));
}

export function renderKeyList(bindings) {
  getElement("key-list").replaceChildren(...bindings.map(({ labels, description }) =>
    createElement("div", {}, createElement("span", {}, ...labels.map(createKey)), description)));
}
