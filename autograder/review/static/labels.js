// How students and scores are labelled.

import { createElement } from "./dom.js";
import { getAlias } from "./state.js";

export function getStatus({ score, max }) {
  if (score === null) return "needs_review";
  return score >= max ? "passed" : score > 0 ? "partial" : "failed";
}

export const createStudentLabel = (student, name) => [
  createElement("span", { class: "name" }, student, " ", name ? createElement("span", { class: "dim" }, name) : null),
  createElement("span", { class: "alias" }, getAlias(student)),
];
