// Runs actions one at a time, so that each sees the stored result of the one before.

import { renderApp } from "./render.js";
import { state } from "./state.js";

let lastAction = Promise.resolve();
let busyCount = 0;
let failureCount = 0;

export const isBusy = () => busyCount > 0;

// Marks the page busy until `promise` settles. A failure raises the alert and cancels the queued actions.
export async function trackAction(promise) {
  busyCount += 1;
  document.body.ariaBusy = true;
  try {
    await promise;
  } catch (error) {
    failureCount += 1;
    state.alert = { text: error.message, ...error.cause };
  }
  renderApp();
  busyCount -= 1;
  document.body.ariaBusy = isBusy();
}

export function enqueueAction(action) {
  const expectedFailureCount = failureCount;
  lastAction = trackAction(lastAction.then(() => failureCount === expectedFailureCount && action()));
  return lastAction;
}
