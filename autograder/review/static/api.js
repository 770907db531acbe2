// Requests to the server.

const MAX_CACHED_WORK = 24;
const workCache = new Map();

async function sendRequest(url, options) {
  const response = await fetch(url, options).catch(() => {
    throw new Error("The server does not answer. Copy what you typed, and start `grade review` again.");
  });
  if (!response.ok) throw Object.assign(new Error(await response.text()), { isConflict: response.status === 409 });
  return response;
}

export const formatQuery = (parameters) =>
  String(new URLSearchParams(Object.entries(parameters).filter(([, value]) => (value ?? false) !== false)));

export const getJson = async (path, parameters) => (await sendRequest(`${path}?${formatQuery(parameters)}`)).json();

// `keepalive` lets a request outlive the page.
export const postJson = async (path, body, keepalive = false) =>
  (await sendRequest(path, { method: "POST", body: JSON.stringify(body), keepalive })).json();

// The server's templates have escaped or sanitized everything that a student wrote.
export async function getHtml(path, parameters) {
  const innerHTML = await (await sendRequest(`${path}?${formatQuery(parameters)}`)).text();
  return Object.assign(document.createElement("div"), { innerHTML });
}

// Resolves to the viewer and the findings for `answer`, with the cited image ready to paint.
export function loadWork(item, { student, workEtag }, { tab, source } = {}) {
  const key = JSON.stringify([item, student, workEtag, tab, source]);
  if (!workCache.has(key)) {
    if (workCache.size >= MAX_CACHED_WORK) workCache.delete(workCache.keys().next().value);
    workCache.set(key, fetchWork({ item, student, tab, source }));
    workCache.get(key).catch(() => workCache.delete(key));
  }
  return workCache.get(key);
}

async function fetchWork(parameters) {
  const [viewer, findings] = (await getHtml("work", parameters)).children;
  await viewer.querySelector("img[data-cited]")?.decode().catch(() => {});
  return { viewer, findings };
}
