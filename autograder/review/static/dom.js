// Builds and updates elements. Text goes in as text nodes, never as markup.

export const getElement = (id) => document.getElementById(id);

// `attributes` and `children` that are null, undefined or false are left out.
export function createElement(tag, attributes, ...children) {
  const element = document.createElement(tag);
  const isPresent = (value) => (value ?? false) !== false;
  for (const [name, value] of Object.entries(attributes)) if (isPresent(value)) element.setAttribute(name, value);
  element.append(...children.filter(isPresent));
  return element;
}

export const createButton = (command, argument, attributes, ...children) =>
  createElement("button", { "data-command": command, "data-argument": argument, ...attributes }, ...children);

export const createOption = (value, label) => createElement("option", { value }, label);

// Makes the children of `parent` equal to `nodes`. It reuses elements, which keeps focus and clicks in progress.
export function updateChildren(parent, nodes) {
  const expected = nodes.filter(Boolean);
  while (parent.childNodes.length > expected.length) parent.lastChild.remove();
  for (const [index, node] of expected.entries()) {
    const actual = parent.childNodes[index];
    if (!actual) parent.append(node);
    else if (actual.isEqualNode(node)) continue;
    else if (!node.tagName || node.tagName !== actual.tagName) actual.replaceWith(node);
    else {
      for (const name of actual.getAttributeNames()) if (!node.hasAttribute(name)) actual.removeAttribute(name);
      for (const { name, value } of node.attributes) actual.setAttribute(name, value);
      updateChildren(actual, [...node.childNodes]);
    }
  }
}

export const formatPoints = (points) => String(Number(points.toFixed(4)));
export const formatCount = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

// Returns the number that a TA typed, with a point or a comma, or NaN.
export function parsePoints(text) {
  const normalized = text.normalize("NFKC").trim().replace(",", ".");
  return /^(\d+\.?\d*|\.\d+)$/.test(normalized) ? Number(normalized) : NaN;
}
