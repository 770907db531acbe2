// Moves between answers, items and overviews, and keeps the URL equal to what is on the screen.

import { formatQuery, getHtml, loadWork, postJson } from "./api.js";
import { getElement } from "./dom.js";
import { adoptDrafts, flushDrafts } from "./drafts.js";
import { createEndPage } from "./render.js";
import { commitDraft, hasInvalidScore, restoreAssessment } from "./scoring.js";
import {
  applyFilter, getAnswer, getGroup, isPendingList, listGroups, listItems, listStudents, loadAnswers, selectAnswers, setTarget, state,
} from "./state.js";
import { clearWork, showWork } from "./viewer.js";

const PREFETCH_COUNT = 3;
const PREFETCH_DELAY_MS = 80;
const tab = crypto.randomUUID();

export const parseRoute = (hash) => Object.fromEntries(new URLSearchParams(hash.slice(1)));

export function setRoute(route, { replace = false } = {}) {
  state.route = route;
  const hash = `#${formatQuery(route)}`;
  if (hash !== location.hash) history[replace ? "replaceState" : "pushState"](null, "", hash);
}

// Tells the other TAs what this tab has open. Resolves to the server's response.
export async function claimAnswers(groups = state.target ? [state.target.students] : [], isForced = true) {
  const response = await postJson("claims", { tab, item: state.item ?? "", groups, isForced });
  Object.assign(state, { others: response.others, warning: response.warning });
  return response;
}

export const releaseClaim = () => postJson("claims", { tab }, true).catch(() => {});

// Stores what was typed during this visit to the answer. Throws if that fails, so the answer stays open.
export async function leaveAnswer() {
  if (state.target?.isEdited) {
    if (hasInvalidScore()) {
      state.target.isEdited = false;
      throw new Error(`Not saved. The score must be a number from 0 to ${getAnswer().max}.`);
    }
    await commitDraft();
  }
  flushDrafts();
}

function showAnswer(students, student, { tab: tabIndex, source } = {}, options = {}) {
  for (const member of students) if (!state.ranks.has(member)) state.ranks.set(member, state.ranks.size);
  setTarget(students, student);
  setRoute({ item: state.item, student, group: students.length > 1 && 1, filter: state.filter, tab: tabIndex, source }, options);
  showWork().then(() => setTimeout(prefetchWork, PREFETCH_DELAY_MS, state.target));
}

async function prefetchWork(target) {
  if (!target || target !== state.target) return;
  for (const [answer] of listCandidates().filter(([{ student }]) => !state.others[student]).slice(0, PREFETCH_COUNT)) {
    if (target === state.target) await loadWork(state.item, answer).catch(() => {});
  }
}

async function openGroup(students, student = students[0], view = {}, options = {}) {
  await claimAnswers([students]);
  showAnswer(students, student, view, options);
}

function showEnd(options) {
  state.target = null;
  setRoute({ item: state.item, filter: state.filter, end: 1 }, options);
  clearWork(createEndPage());
}

const findGroupIndex = (groups) => groups.findIndex((group) => listStudents(group).includes(state.target?.student));

// Returns the groups that Enter may go to: the rest of the list, or all other pending groups.
function listCandidates() {
  const groups = listGroups();
  const index = findGroupIndex(groups);
  if (!isPendingList()) return groups.slice(index + 1);
  return [...groups.slice(index + 1), ...groups.slice(0, Math.max(index, 0))].filter(([{ score }]) => score === null);
}

async function openNextFree(options) {
  const { students } = await claimAnswers(listCandidates().map(listStudents), !isPendingList());
  if (students.length) return showAnswer(students, students[0], {}, options);
  await loadAnswers(state.item);
  showEnd(options);
}

export async function openRoute(route, options) {
  if (route.view) {
    const page = await getHtml(`views/${encodeURIComponent(route.view)}`, { student: route.student });
    await loadAnswers(null);
    state.target = null;
    getElement("overview").replaceChildren(page);
    setRoute(route, options);
    clearWork();
    return claimAnswers();
  }
  if (!route.item) {
    await loadAnswers(null);
    const pending = state.items.find(({ counts }) => counts.pending);
    return openRoute(pending ? { item: pending.id } : { view: "items" }, options);
  }
  if (route.item !== state.item || !route.student) {
    adoptDrafts(route.item, await loadAnswers(route.item));
    state.target = null;
  }
  const answer = state.answers.get(route.student);
  const isPending = answer ? answer.score === null : selectAnswers("pending").length > 0;
  const filter = route.filter ?? state.filter ?? (isPending ? "pending" : "all");
  if (filter !== state.filter || !route.student) applyFilter(filter);
  if (answer) return openGroup(route.group ? listStudents(getGroup(route.student)) : [route.student], route.student, route, options);
  if (route.end || route.student) {
    await claimAnswers([]);
    showEnd(options);
    if (route.student) throw new Error(`There is no answer of ${route.student} to ${route.item}.`);
  } else await openNextFree(options);
}

export function advanceToNext() {
  if (state.target) return openNextFree();
  const items = listItems();
  const index = items.findIndex(({ id }) => id === state.item);
  const next = [...items.slice(index + 1), ...items.slice(0, index + 1)].find(({ counts }) => counts.pending);
  return openRoute(next ? { item: next.id, filter: "pending" } : { view: "items" });
}

export function stepAnswer(step) {
  const groups = listGroups();
  const group = groups[(state.target ? findGroupIndex(groups) : groups.length) + step];
  return group && openGroup(listStudents(group));
}

export function stepItem(step) {
  const index = state.items.findIndex(({ id }) => id === state.item);
  return openRoute({ item: state.items.at((index + step) % state.items.length).id });
}

export function stepMember(step) {
  const { students, student } = state.target;
  state.target.student = students.at((students.indexOf(student) + step) % students.length);
  openView({ student: state.target.student, tab: null, source: null });
}

// Switches between deciding the student on the screen alone and deciding their whole group.
export function toggleGroup() {
  const { students, student } = state.target;
  return openGroup(students.length > 1 ? [student] : listStudents(getGroup(student)), student, state.route, { replace: true });
}

// Changes which file is displayed, without leaving the answer.
export function openView(changes) {
  setRoute({ ...state.route, ...changes }, { replace: true });
  showWork();
}

// Goes to the answer of the last change, and restores what it had before.
export async function undoLastChange() {
  const { item, students, student, assessment, revert } = state.undoStack.pop() ?? {};
  if (!item) return;
  if (item !== state.item) await openRoute({ item, student });
  if (revert) return revert();
  await openGroup(students, student, state.target?.student === student ? state.route : {});
  await restoreAssessment(assessment);
}
