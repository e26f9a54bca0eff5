// The controls around the picture: tabs, a view's form, the chips and the theme.

import { button, byId, element, fill } from "dom.js";
import { toggled, update } from "state.js";

const BASES = {
  lsp: "A language server said so",
  static: "It follows from scopes, imports and types",
  guess: "Only the name suggests it",
};

export function showTabs(views, current) {
  const tab = (view) =>
    button(view.title, () => update({ view: view.name, ...(view.selection && { selected: "" }) }), { "aria-current": view === current });
  fill(byId("views"), views.map(tab));
}

/** It is made anew only when its values change, so that a live update keeps what is being typed. */
export function showForm({ fields = {} }, state) {
  const form = byId("form");
  const values = JSON.stringify(Object.keys(fields).map((name) => [name, state[name]]));
  if (form.dataset.values === values) return;
  const inputs = Object.entries(fields).map(([name, hint]) =>
    element("input", {
      name,
      value: state[name],
      placeholder: hint,
      "aria-label": hint,
      "data-key": name,
      autocomplete: "off",
    }),
  );
  fill(form, inputs, element("button", { "data-key": "draw" }, "Draw")).hidden = !inputs.length;
  form.dataset.values = values;
  form.onsubmit = (event) => {
    event.preventDefault();
    update({ selected: "", ...Object.fromEntries(new FormData(form)) });
  };
}

/** There is a chip for each kind among the edges, and for each that is hidden. */
export function showChips(edges, state, hasOthers) {
  const chip = (name, ...content) =>
    element(
      "button",
      {
        "aria-pressed": !state.hide.includes(name),
        "data-key": name,
        title: BASES[name],
        click: () => update({ hide: toggled(state.hide, name) }),
      },
      content,
      name,
    );
  const kinds = new Set([
    ...edges.map((edge) => edge.kind),
    ...state.hide.filter((name) => !Object.hasOwn(BASES, name)),
  ]);
  const gap = () => element("span", { class: "gap" });
  const everything = () => update({ everything: state.everything ? "" : "yes" });
  fill(
    byId("chips"),
    [...kinds].sort().map((kind) => chip(kind)),
    gap(),
    Object.keys(BASES).map((basis) => chip(basis, element("span", { class: `line ${basis}` }))),
    gap(),
    hasOthers &&
      button("tests and docs", everything, { "aria-pressed": Boolean(state.everything) }),
  );
}

export const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

/** Gives whether the theme changed. */
export function showTheme(state) {
  const isDark = state.theme ? state.theme === "dark" : systemIsDark.matches;
  const { dataset } = document.documentElement;
  const before = dataset.theme;
  dataset.theme = isDark ? "dark" : "light";
  fill(byId("theme"), isDark ? "Light" : "Dark").onclick = () =>
    update({ theme: isDark ? "light" : "dark" });
  return dataset.theme !== before;
}
