// The search dialog.

import { getHtml } from "./api.js";
import { createElement, getElement } from "./dom.js";
import { state } from "./state.js";

const SEARCH_DELAY_MS = 150;
let searchTimer;

export function openSearch() {
  getElement("search-dialog").showModal();
  getElement("query").select();
  return runSearch();
}

async function runSearch() {
  clearTimeout(searchTimer);
  const query = getElement("query").value;
  const results = query.trim() && await getHtml("search", { query, item: state.item })
    .catch((error) => createElement("p", { class: "failed" }, error.message));
  if (query === getElement("query").value) getElement("results").replaceChildren(results);
}

export function scheduleSearch() {
  clearTimeout(searchTimer);
  searchTimer = setTimeout(runSearch, SEARCH_DELAY_MS);
}

// The arrow keys move through the results, and Enter in the box opens the first.
export async function handleSearchKey(event) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step) {
    event.preventDefault();
    const elements = [getElement("query"), ...getElement("results").querySelectorAll("a")];
    elements.at((elements.indexOf(event.target) + step) % elements.length).focus();
  } else if (event.key === "Enter" && event.target === getElement("query")) {
    await runSearch();
    getElement("results").querySelector("a")?.click();
  }
}
