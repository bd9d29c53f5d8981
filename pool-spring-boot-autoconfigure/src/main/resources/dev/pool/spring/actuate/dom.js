// Updates the page in place, so that focus, selections and open details survive each refresh.
// All text goes through textContent: names come from the application and may hold anything.

export const byId = id => document.getElementById(id);

export const fromTemplate = id => byId(id).content.firstElementChild.cloneNode(true);

export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

const keys = new WeakMap();

/** Gives `parent` one child for each item, in order, and keeps the child of every key that it has already. */
export function sync(parent, items, keyOf, create, update) {
  const wanted = new Set(items.map(keyOf));
  const kept = new Map();
  for (const child of [...parent.children]) {
    if (wanted.has(keys.get(child))) kept.set(keys.get(child), child);
    else child.remove();
  }
  items.forEach((item, index) => {
    const child = kept.get(keyOf(item)) ?? create(item);
    keys.set(child, keyOf(item));
    update(child, item);
    if (parent.children[index] !== child) parent.insertBefore(child, parent.children[index] ?? null);
  });
}

/** Lets a long name wrap between its words, whether they are set off by punctuation or by capitals. */
export function setName(node, name) {
  if (node.textContent === name) return;
  const words = name.split(/(?<=[-_./:$])(?=[^-_./:$])|(?<=[a-z])(?=[A-Z])/);
  node.replaceChildren(...words.flatMap(word => [word, document.createElement('wbr')]).slice(0, -1));
}

export function rowHeader(name) {
  const header = element('th');
  header.scope = 'row';
  setName(header, name);
  return header;
}

/** Shows the text, or hides the node if there is none. */
export function setOptional(node, text) {
  node.hidden = !text;
  setText(node, text || '');
}

/** A value of the style sheet, for a canvas. */
export const colour = name => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
