// Making elements. Strings only ever become text nodes and attribute values, never markup.

import { update } from "state.js";

const CONTROL = /[\0-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]/g;

export const byId = (id) => document.getElementById(id);

/** Characters that would hide or reorder text are spelled out. */
export const printable = (text) =>
  text.replace(CONTROL, (found) => `\\u${found.charCodeAt(0).toString(16).padStart(4, "0")}`);

export const counted = (count, noun) =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export function element(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") made.addEventListener(name, value);
    else if (value !== undefined) made.setAttribute(name, value);
  }
  return fill(made, children);
}

/** Replace the children. Focus passes to the new element with the same `data-key`, or the parent. */
export function fill(parent, ...children) {
  const focused = parent.contains(document.activeElement) && document.activeElement;
  const fragment = new DocumentFragment();
  for (const child of children.flat(Infinity).filter(Boolean)) {
    fragment.append(typeof child === "string" ? printable(child) : child);
  }
  parent.replaceChildren(fragment);
  if (focused && !focused.isConnected) {
    const twin = parent.querySelector(`[data-key="${CSS.escape(focused.dataset.key)}"]`);
    const holder = parent.matches("[tabindex]") && parent.checkVisibility() && parent;
    (twin || holder || byId("canvas")).focus({ preventScroll: true });
  }
  return parent;
}

export const button = (label, click, attributes = {}) =>
  element("button", { type: "button", click, "data-key": `${label}`, ...attributes }, label);

export const link = (label, changes, key = label) =>
  button(label, () => update(changes), { class: "link", "data-key": key });

export const note = (text) => element("p", { class: "faint" }, text);

export function report(problem) {
  fill(byId("problem"), problem?.message).hidden = !problem;
}
