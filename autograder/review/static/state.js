// What the app knows, and the values derived from it.

import { getJson } from "./api.js";

export const state = {
  route: {}, // The parameters in the URL's fragment.
  version: null, // Changes with any report or decision.
  items: [],
  students: [],
  item: null, // The id of the item that `entries` and `answers` belong to.
  entries: [],
  answers: new Map(), // By student.
  filter: null,
  ranks: new Map(), // The listed students' positions. They are fixed, so that scoring does not reorder the list.
  others: {}, // The TA who has each student's answer open.
  // The answer on the screen: `students`, whom a score applies to, the `etags` under which they were shown,
  // and the `student` whose work is displayed.
  target: null,
  isWorkShown: false,
  isSaving: false,
  alert: null, // `{ text, details, retryLabel, retry }`. It blocks scoring and navigation until it is dismissed.
  warning: null,
  undoStack: [],
};

export const FILTERS = {
  pending: { label: "Pending", accepts: (answer) => answer.score === null },
  all: { label: "All answers", accepts: () => true },
  lost: { label: "Lost points", accepts: (answer) => answer.score !== null && answer.score < answer.max },
  decided: { label: "Decided by a TA", accepts: (answer) => answer.decision },
  stale: { label: "Another look", accepts: (answer) => answer.decision?.stale },
};

// `filter` is a key of FILTERS, or `entry:ID` for the answers that have an entry.
export function selectAnswers(filter) {
  const hasEntry = (answer) => answer.decision?.entries.includes(filter.replace("entry:", ""));
  return [...state.answers.values()].filter(Object.hasOwn(FILTERS, filter) ? FILTERS[filter].accepts : hasEntry);
}

// Loads the items, and the answers to `item` if there is one. Resolves to the stored drafts.
export async function loadAnswers(item) {
  const { answers = [], entries = [], drafts, ...listing } = await getJson("answers", { item });
  if (item !== state.item) state.filter = null;
  Object.assign(state, listing, { item, entries, answers: new Map(answers.map((answer) => [answer.student, answer])) });
  return drafts;
}

const groupAnswers = (answers) => [...Map.groupBy(answers, (answer) => answer.groupKey).values()];

// Lists the answers that `filter` accepts, the largest groups first.
export function applyFilter(filter) {
  const ordered = groupAnswers(selectAnswers(filter)).sort((one, other) => other.length - one.length).flat();
  Object.assign(state, { filter, ranks: new Map(ordered.map(({ student }, rank) => [student, rank])) });
}

export const listGroups = () => groupAnswers([...state.ranks.keys()].map((student) => state.answers.get(student)).filter(Boolean));
export const listStudents = (answers) => answers.map(({ student }) => student);
export const getAnswer = () => state.answers.get(state.target.student);
export const getAlias = (student) => `Student ${state.students.indexOf(student) + 1}`;
export const isPendingList = () => ["pending", "stale"].includes(state.filter);

export function getGroup(student) {
  const { groupKey } = state.answers.get(student);
  return [...state.answers.values()].filter((answer) => answer.groupKey === groupKey);
}

// Returns the decision that counts for the answer on the screen. A stale one does not.
export function getDecision() {
  const { decision } = getAnswer();
  return decision?.stale ? null : decision;
}

export const sumDeductions = (ids) =>
  state.entries.reduce((sum, { id, deduction }) => sum + (ids.includes(id) ? deduction : 0), 0);

// Returns the items, with the counts of the open one taken from its answers.
export function listItems() {
  const counts = { all: state.answers.size, pending: selectAnswers("pending").length, stale: selectAnswers("stale").length };
  return state.items.map((item) => (item.id === state.item ? { ...item, counts } : item));
}

export function setTarget(students, student) {
  const etags = Object.fromEntries(students.map((member) => [member, state.answers.get(member).etag]));
  state.target = { students, student, etags };
}
