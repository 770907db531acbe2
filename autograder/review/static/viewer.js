// The pane that shows the student's work.

import { loadWork } from "./api.js";
import { getElement } from "./dom.js";
import { trackAction } from "./queue.js";
import { getAnswer, state } from "./state.js";

const PLACEHOLDER_DELAY_MS = 120;
let requestCount = 0;
let shownKey = null;

const getContent = () => getElement("work").querySelector(".content");

export function clearWork(...nodes) {
  requestCount += 1;
  shownKey = null;
  state.isWorkShown = false;
  getElement("work").replaceChildren(...nodes);
  getElement("findings").replaceChildren();
}

// Displays the target's work. Until it is there, `state.isWorkShown` is false, so nobody is scored unseen.
export function showWork() {
  const answer = getAnswer();
  const key = JSON.stringify([state.item, answer.student, answer.workEtag]);
  const requestNumber = ++requestCount;
  const isLatest = () => requestNumber === requestCount;
  state.isWorkShown = key === shownKey;
  const placeholderTimer = setTimeout(() => {
    if (!isLatest() || state.isWorkShown) return;
    shownKey = null;
    getElement("work").replaceChildren();
    getElement("findings").replaceChildren();
  }, PLACEHOLDER_DELAY_MS);
  return trackAction(loadWork(state.item, answer, state.route).then(({ viewer, findings }) => {
    clearTimeout(placeholderTimer);
    if (!isLatest()) return;
    shownKey = key;
    state.isWorkShown = true;
    if (viewer.isConnected) return;
    getElement("work").replaceChildren(viewer);
    getElement("findings").replaceChildren(findings);
    viewer.querySelector(".tabs [aria-pressed=true]")?.scrollIntoView({ block: "nearest", inline: "center" });
    const heading = viewer.querySelectorAll(".prose :is(h1, h2, h3, h4, h5, h6)")[viewer.querySelector("[data-heading]")?.dataset.heading];
    const cited = heading ?? viewer.querySelector("[data-cited]");
    cited?.scrollIntoView({ block: cited.matches("[data-line]") ? "center" : "start" });
  }));
}

export const scrollWork = (pixels) => getContent()?.scrollBy(0, pixels);

export function turnPage(step) {
  const sheets = [...getElement("work").querySelectorAll(".sheet")];
  const top = getContent()?.getBoundingClientRect().top;
  const index = sheets.findIndex((sheet) => sheet.getBoundingClientRect().bottom > top + 40);
  sheets[index + step]?.scrollIntoView({ block: "start" });
}

// Returns the index of the tab that is `step` tabs from the open one, or undefined if there are none.
export function getTabIndex(step) {
  const { index, count } = getElement("work").querySelector(".viewer")?.dataset ?? {};
  return Number(count) ? (Number(index) + Number(count) + step) % count : undefined;
}
