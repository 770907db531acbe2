// The list of answers. Only the rows near the viewport exist, so its cost does not grow with the class.

import { formatQuery } from "./api.js";
import { createElement, createOption, formatPoints, getElement, updateChildren } from "./dom.js";
import { hasDraft } from "./drafts.js";
import { createStudentLabel, getStatus } from "./labels.js";
import { FILTERS, listGroups, selectAnswers, state } from "./state.js";

const ROW_HEIGHT = 34; // In pixels, as in review.css.
const CHUNK_ROWS = 16; // The range of rows moves in steps of this size.
let revealedTarget = null;

const isCurrent = (group) => group.some(({ student }) => student === state.target?.student);

export function renderSidebar() {
  const filters = [
    ...Object.entries(FILTERS).map(([filter, { label }]) => [filter, label]),
    ...state.entries.map(({ id, number }) => [`entry:${id}`, `With entry ${number}`]),
  ];
  updateChildren(getElement("filter"), filters.map(([filter, label]) => createOption(filter, `${label} (${selectAnswers(filter).length})`)));
  getElement("filter").value = state.filter;
  renderGroups();
}

export function renderGroups() {
  const scroller = getElement("groups");
  const list = scroller.firstElementChild;
  const groups = listGroups();
  list.style.height = `${groups.length * ROW_HEIGHT}px`;
  if (state.target && revealedTarget !== state.target && scroller.clientHeight) {
    revealedTarget = state.target;
    const top = groups.findIndex(isCurrent) * ROW_HEIGHT;
    const isVisible = top >= scroller.scrollTop && top + ROW_HEIGHT <= scroller.scrollTop + scroller.clientHeight;
    if (!isVisible) scroller.scrollTop = top - scroller.clientHeight / 3;
  }
  const first = Math.max(0, Math.floor(scroller.scrollTop / ROW_HEIGHT / CHUNK_ROWS) - 1) * CHUNK_ROWS;
  list.style.paddingTop = `${first * ROW_HEIGHT}px`;
  updateChildren(list, groups.slice(first, first + 3 * CHUNK_ROWS + innerHeight / ROW_HEIGHT).map(createRow));
}

function createRow(group) {
  const [{ student, name, groupReason, score, decision }] = group;
  const otherTa = group.map((answer) => state.others[answer.student]).find(Boolean);
  const route = { item: state.item, student, group: group.length > 1 && 1, filter: state.filter };
  const label = group.length > 1
    ? [createElement("b", {}, `${group.length} × `), groupReason.replace("Same mistake: ", "")]
    : createStudentLabel(student, name);
  return createElement("a", { href: `#${formatQuery(route)}`, "aria-current": isCurrent(group) && "true" },
    createElement("span", { class: "label" }, ...label),
    otherTa && createElement("span", { class: "tag", title: `${otherTa} has this open` }, otherTa),
    group.some((answer) => hasDraft(answer.student)) && createElement("span", { class: "tag" }, "draft"),
    createElement("span", { class: `pill ${getStatus(group[0])}` }, score !== null ? formatPoints(score) : decision ? "again" : "?"));
}
