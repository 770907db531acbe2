// Decisions on the answer on the screen. None of them moves to another answer.
//
// An assessment is `{ score, comment, entries, scoreOffset, stale }`. If it has entries, the server computes its score.

import { postJson } from "./api.js";
import { formatCount, formatPoints, parsePoints } from "./dom.js";
import { getDraft, updateDraft } from "./drafts.js";
import { renderApp } from "./render.js";
import { getAnswer, getDecision, loadAnswers, setTarget, state, sumDeductions } from "./state.js";
import { showWork } from "./viewer.js";

const WITHDRAWAL = { score: null, comment: "", entries: [], scoreOffset: 0, stale: null };
const ownEtags = new Map(); // What this tab last stored, so that an undo never overwrites another TA.

const getEtagKey = (student) => JSON.stringify([state.item, student]);
const getComment = () => getDraft().comment ?? getDecision()?.comment ?? "";
const isWithdrawal = ({ score, entries }) => score === null && !entries.length;

function toAssessment(decision) {
  const { score, comment, entries, scoreOffset, stale } = decision ?? WITHDRAWAL;
  return { score, comment, entries: entries.filter((id) => state.entries.some((entry) => entry.id === id)), scoreOffset, stale };
}

async function storeAssessment(assessment, { isUndo = false } = {}) {
  const { target, item } = state;
  const previous = toAssessment(getAnswer().decision);
  if (!isUndo && JSON.stringify(toAssessment({ ...WITHDRAWAL, ...assessment })) === JSON.stringify(previous)) {
    if (getDraft().comment === assessment.comment) updateDraft({ comment: undefined });
    return;
  }
  state.isSaving = true;
  renderApp();
  try {
    for (const answer of await postJson("decisions", { item, students: target.etags, ...assessment })) {
      state.answers.set(answer.student, answer);
      target.etags[answer.student] = answer.etag;
      ownEtags.set(getEtagKey(answer.student), answer.etag);
    }
  } catch (error) {
    target.isEdited = false; // The draft stays, but leaving the answer must not send it again.
    const retry = () => storeAssessment(isWithdrawal(assessment) ? assessment : { ...assessment, comment: getDraft().comment ?? assessment.comment });
    const cause = error.isConflict ? await reloadAfterConflict() : { retryLabel: "Try again" };
    throw new Error(`Not saved. ${error.message}`, { cause: { ...cause, retry } });
  } finally {
    state.isSaving = false;
  }
  if (getDraft().comment === assessment.comment) updateDraft({ comment: undefined });
  target.removedComment = null;
  if (!isUndo) state.undoStack.push({ item, students: target.students, student: target.student, assessment: previous });
}

// Shows the current state of the target. Members of a group whom somebody else decided leave the target.
async function reloadAfterConflict() {
  const { students, student, etags } = state.target;
  await loadAnswers(state.item);
  const [changed, unchanged] = [true, false].map((isChanged) =>
    students.filter((member) => state.answers.has(member) && (state.answers.get(member).etag !== etags[member]) === isChanged));
  const remaining = unchanged.length ? unchanged : changed.filter((member) => member === student);
  if (!remaining.length) {
    state.target = null;
    return {};
  }
  const draft = getDraft();
  const isSameGroup = changed.every((member) => state.answers.get(member).groupKey === state.answers.get(changed[0]).groupKey);
  setTarget(!unchanged.length && isSameGroup ? changed : remaining, remaining.includes(student) ? student : remaining[0]);
  updateDraft(draft);
  showWork();
  if (!changed.length) return {};
  const { decision, score, max } = state.answers.get(changed[0]);
  const current = decision && !decision.stale
    ? `${decision.by} gave ${formatPoints(score)} / ${formatPoints(max)}. ${decision.feedback}`
    : "The page now shows the current work and findings.";
  return unchanged.length
    ? { details: `${formatCount(changed.length, "member")} left the group. ${current}`, retryLabel: "Save mine for the rest" }
    : { details: current, retryLabel: "Replace with mine" };
}

// Stores `assessment` in place of the current score, and keeps a comment that a withdrawal would drop.
async function changeScore(assessment, options) {
  const [comment, scoreText] = [getComment(), getDraft().score];
  await storeAssessment(assessment, options);
  if (isWithdrawal(assessment) && comment) updateDraft({ comment });
  if (getDraft().score === scoreText) updateDraft({ score: undefined });
  state.target.isScored = true;
}

export async function setScore(score) {
  const { max, score: previousScore } = getAnswer();
  const { target } = state;
  const applied = getDecision()?.entries ?? [];
  const entries = score < max ? applied : applied.filter((id) => !sumDeductions([id]));
  // A zero stays a zero when its entries are edited.
  const scoreOffset = !entries.length ? 0 : score === 0 ? -max : score - max + sumDeductions(entries);
  const isNewComment = getDraft().comment !== undefined || (target.isCommentEdited && !target.isScored);
  const removedComment = score === max && previousScore !== null && previousScore < max && !isNewComment && getComment();
  await changeScore({ score, comment: removedComment ? "" : getComment(), entries, scoreOffset });
  if (removedComment) target.removedComment = removedComment;
}

export function toggleEntry(id) {
  const { entries: applied, scoreOffset } = toAssessment(getDecision());
  if (!state.entries.some((entry) => entry.id === id)) return;
  const entries = applied.includes(id) ? applied.filter((other) => other !== id) : [...applied, id];
  if (!entries.length && !scoreOffset) return changeScore(WITHDRAWAL);
  const { max } = getAnswer();
  const score = entries.length ? null : Math.max(0, Math.min(max, max + scoreOffset));
  return changeScore({ score, comment: getComment(), entries, scoreOffset });
}

export const removeScoreOffset = () => changeScore({ ...toAssessment(getDecision()), comment: getComment(), scoreOffset: 0 });
export const withdrawDecision = () => storeAssessment(WITHDRAWAL);

export function confirmDecision() {
  const { decision, max } = getAnswer();
  if (!decision?.stale) return;
  const { score, entries, comment } = toAssessment(decision);
  const scoreOffset = entries.length ? score - max + sumDeductions(entries) : 0;
  return changeScore({ score, comment: getDraft().comment ?? comment, entries, scoreOffset });
}

export function restoreAssessment(assessment) {
  const { target } = state;
  for (const student of target.students) target.etags[student] = ownEtags.get(getEtagKey(student));
  return changeScore(assessment, { isUndo: true });
}

// Returns true if the score box holds something other than a score for this item.
export function hasInvalidScore() {
  const { score } = getDraft();
  return score !== undefined && !(parsePoints(score) <= getAnswer().max);
}

// Records the text of the comment box or the score box.
export function editDraft(field, text) {
  const isStored = field === "comment" ? text === (getDecision()?.comment ?? "") : !text.trim();
  updateDraft({ [field]: isStored ? undefined : text });
  state.target.isEdited = true;
  state.target.isCommentEdited ||= field === "comment";
}

// Stores what was typed. A comment on an answer without a score stays a draft until there is one.
export async function commitDraft() {
  const { score, comment } = getDraft();
  if (hasInvalidScore()) return;
  if (score !== undefined) await setScore(parsePoints(score));
  else if (comment !== undefined && getAnswer().score !== null) {
    if (!getDecision() && !comment.trim()) return updateDraft({ comment: undefined });
    await storeAssessment({ ...toAssessment(getDecision()), score: getAnswer().score, comment });
  }
}
