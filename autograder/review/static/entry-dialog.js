// Creates, edits and deletes shared rubric entries.

import { formatQuery, postJson } from "./api.js";
import { createElement, formatCount, formatPoints, getElement, parsePoints } from "./dom.js";
import { createStudentLabel } from "./labels.js";
import { toggleEntry } from "./scoring.js";
import { getAnswer, loadAnswers, selectAnswers, state } from "./state.js";

const unsavedTexts = new Map(); // What was typed before Esc closed the dialog, by item and entry.
let edited = null; // `{ key, entry }`, where `entry` is null for a new one.

const findEntry = (id) => {
  const entry = state.entries.find((other) => other.id === id);
  return entry ? { id, comment: entry.comment, deduction: entry.deduction } : null;
};

export function openEntryDialog(id) {
  const entry = findEntry(id);
  const answers = entry ? selectAnswers(`entry:${id}`) : [];
  edited = { key: JSON.stringify([state.item, id]), entry };
  [getElement("entry-comment").value, getElement("entry-deduction").value] =
    unsavedTexts.get(edited.key) ?? (entry ? [entry.comment, formatPoints(entry.deduction)] : ["", ""]);
  getElement("entry-title").textContent = entry ? "Edit the entry" : "New entry";
  getElement("entry-save").textContent = entry ? "Save for everyone" : "Add and apply";
  getElement("entry-delete").hidden = !entry || answers.length > 0;
  getElement("entry-error").textContent = "";
  getElement("entry-effect").textContent = !entry ? "Every TA can use it on this item."
    : answers.length ? `Saving re-scores the ${formatCount(answers.length, "student")} with this entry:` : "Nobody has this entry.";
  getElement("entry-students").replaceChildren(...answers.map(({ student }) =>
    createElement("a", { href: `#${formatQuery({ item: state.item, student, filter: `entry:${id}` })}` }, ...createStudentLabel(student))));
  getElement("entry-dialog").showModal();
}

export function keepEntryText() {
  unsavedTexts.set(edited.key, [getElement("entry-comment").value, getElement("entry-deduction").value]);
}

export const discardEntryText = () => unsavedTexts.delete(edited?.key);

async function reviseEntry(old, replacement) {
  try {
    await postJson("entries", { item: state.item, old, new: replacement });
  } finally {
    await loadAnswers(state.item);
  }
}

// Stores `replacement`, or null to delete. Resolves to false if the dialog stays open with an error.
async function submitEntry(replacement) {
  const old = edited.entry;
  try {
    await reviseEntry(old, replacement);
  } catch (error) {
    edited.entry = old && findEntry(old.id);
    const current = error.isConflict && edited.entry ? ` It is now "${edited.entry.comment}", -${edited.entry.deduction}.` : "";
    getElement("entry-error").textContent = `Not saved. ${error.message}${current}`;
    return false;
  }
  discardEntryText();
  getElement("entry-dialog").close();
  state.undoStack.push({ item: state.item, revert: () => reviseEntry(replacement, old) });
  return true;
}

export async function saveEntry() {
  if (!getElement("entry-dialog").open) return;
  const comment = getElement("entry-comment").value.trim();
  const deduction = parsePoints(getElement("entry-deduction").value.trim().replace(/^[-−]/, ""));
  if (!comment || !(deduction <= getAnswer().max)) {
    getElement("entry-error").textContent = `Type a comment, and a deduction from 0 to ${getAnswer().max}.`;
    return;
  }
  const isNew = !edited.entry;
  const id = edited.entry?.id ?? crypto.randomUUID().slice(0, 13);
  if (await submitEntry({ id, comment, deduction }) && isNew) await toggleEntry(id);
}

export const deleteEntry = () => submitEntry(null);
