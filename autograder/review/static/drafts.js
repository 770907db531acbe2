// What the TA typed and no decision holds yet. The server keeps a copy, so it survives a reload or a restart.

import { postJson } from "./api.js";
import { state } from "./state.js";

const FLUSH_DELAY_MS = 300;
const draftsByItem = new Map(); // Each value maps students to `{ comment, score }`.
const unsentByItem = new Map();
let flushTimer;
let lastFlush = Promise.resolve();

export function adoptDrafts(item, stored) {
  if (!draftsByItem.has(item)) draftsByItem.set(item, new Map(Object.entries(stored)));
}

export const hasDraft = (student) => draftsByItem.get(state.item).has(student);
export const hasUnsentDrafts = () => unsentByItem.size > 0;
export const getDraft = () => draftsByItem.get(state.item).get(state.target.students.find(hasDraft)) ?? {};

// Sets fields of the target's draft. A value of undefined removes the field.
export function updateDraft(changes) {
  const owner = state.target.students.find(hasDraft);
  const fields = Object.entries({ ...getDraft(), ...changes }).filter(([, text]) => text !== undefined);
  if (!owner && !fields.length) return;
  const student = owner ?? state.target.student;
  const draft = fields.length ? Object.fromEntries(fields) : null;
  if (draft) draftsByItem.get(state.item).set(student, draft);
  else draftsByItem.get(state.item).delete(student);
  unsentByItem.set(state.item, { ...unsentByItem.get(state.item), [student]: draft });
  clearTimeout(flushTimer);
  flushTimer = setTimeout(flushDrafts, FLUSH_DELAY_MS);
}

// Sends the changed drafts. Those that fail stay unsent, and go with the next call.
export function flushDrafts() {
  lastFlush = lastFlush.then(async () => {
    for (const [item, drafts] of [...unsentByItem]) {
      await postJson("drafts", { item, drafts });
      if (unsentByItem.get(item) === drafts) unsentByItem.delete(item);
    }
  }).catch(() => {});
  return lastFlush;
}
