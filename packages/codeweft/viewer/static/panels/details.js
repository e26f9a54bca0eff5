// The side panel: the selection's signature, doc, source and edges, or else how to read the page.

import { button, counted, element, link, note } from "dom.js";
import { source } from "panels/source.js";
import { bundled, commonest, sites, sum } from "drawing/edges.js";
import { passing, update } from "state.js";
import { keyNames, leaves } from "tree.js";
import map, { opened, revealing } from "views/map.js";

const MAX_LISTED = 40;
const MAX_CITED = 5;

const faint = (...text) => element("span", { class: "faint" }, text);

export async function panel(context) {
  const { data, model, state, subject, view } = context;
  const heading = await view.heading?.(context);
  if (!subject) {
    return [
      heading,
      state.selected &&
        !view.owns?.(state.selected) &&
        note(`${state.selected} is not in the graph.`),
      (await view.aside?.(context)) ?? introduction(model),
    ];
  }
  const { id, symbol, part } = subject;
  const bundles = bundled(passing(subject.edges, state), subject.holder);
  const openCalls = sum(subject.members.map((each) => each.openCalls ?? 0));
  const where = symbol
    ? `${symbol.file}:${symbol.line}`
    : part && leaves(part).length && counted(leaves(part).length, "file");
  return [
    heading,
    element("h2", {}, model.labelOf(id)),
    note([symbol?.kind ?? part?.kind ?? "folder", where].filter(Boolean).join(" · ")),
    symbol?.signature && element("pre", { class: "signature" }, symbol.name + symbol.signature),
    element("p", {}, symbol?.doc ?? (part && keyNames(part).slice(0, 8).join(", "))),
    element("div", { class: "actions" }, actions(context)),
    symbol && (await source(data, symbol, Number(state.line))),
    data.reach && note("This page holds only the edges in the change's reach."),
    subject.isPlace &&
      !state.everything &&
      !data.reach &&
      note("Only edges between sources are counted here."),
    subject.isTied
      ? [
          listing(
            "Depends on",
            "used",
            bundles.filter(({ source }) => source === id),
            "target",
            context,
          ),
          openCalls && note(`${counted(openCalls, "call")} in it could not be resolved.`),
          listing(
            "Used by",
            "user",
            bundles.filter(({ target }) => target === id),
            "source",
            context,
          ),
          symbol?.openUses &&
            note(`${counted(symbol.openUses, "unresolved site")} of this name may also use it.`),
        ]
      : note("To see this folder's edges, turn on “tests and docs”, or choose a file in it."),
  ];
}

function actions(context) {
  const {
    data,
    state,
    view,
    subject: { id, part },
  } = context;
  const canOpen = view === map && part?.children.length;
  return [
    canOpen && button(opened(context).includes(id) ? "Collapse" : "Expand", () => map.open(id, context)),
    part &&
      view !== map &&
      button("Show on the map", () => update({ view: "map", open: revealing(id, context) })),
    view.name !== "neighbours" && button("Neighbours", () => update({ view: "neighbours" })),
    data.isLive &&
      part?.kind !== "group" && [
        button("Path from", () => update({ view: "path", from: id })),
        button("Path to", () => update({ view: "path", to: id })),
      ],
  ];
}

function listing(title, role, bundles, end, { model, state }) {
  const row = (bundle) =>
    element(
      "li",
      {},
      link(model.labelOf(bundle[end]), { selected: bundle[end] }),
      " ",
      faint(
        commonest(bundle.edges, "kind").join(", "),
        ` (${commonest(bundle.edges, "basis").join(", ")})`,
      ),
      element("div", { class: "faint" }, citations(bundle.edges, model)),
    );
  const sorted = bundles.toSorted((a, b) => model.isOfTests(a[end]) - model.isOfTests(b[end]));
  const rest = sorted.slice(MAX_LISTED);
  const more = ({ target }) => {
    const rows = rest.map(row);
    target.parentNode.replaceWith(...rows);
    rows[0].querySelector("button").focus();
  };
  return element(
    "section",
    { "aria-label": title },
    element("h3", { class: role }, `${title} (${bundles.length})`),
    !bundles.length &&
      note(state.hide.length ? "None that the chips let through." : "None known here."),
    element(
      "ul",
      {},
      sorted.slice(0, MAX_LISTED).map(row),
      rest.length && element("li", {}, button(`Show ${rest.length} more`, more)),
    ),
  );
}

/** Each leads to its line, in the source of the symbol that holds it. */
function citations(edges, model) {
  if (!edges[0].lines) return counted(sites(edges), "site");
  const places = new Map(
    edges.flatMap(({ source, target, kind, file, lines }) => {
      const holder = kind === "dispatches" && model.fileOf(target) === file ? target : source;
      return lines.map((line) => [`${file}:${line}`, { holder, file, line }]);
    }),
  );
  const cited = [...places.values()]
    .sort((a, b) => a.file.localeCompare(b.file) || a.line - b.line)
    .slice(0, MAX_CITED);
  const links = cited.map(({ holder, file, line }, at) => [
    at > 0 && ", ",
    link(file === cited[at - 1]?.file ? `${line}` : `${file}:${line}`, {
      selected: holder,
      line: `${line}`,
    }),
  ]);
  return [links, places.size > MAX_CITED && ` and ${places.size - MAX_CITED} more`];
}

function introduction(model) {
  const roles = Map.groupBy(model.files.values(), (file) => file.role);
  const counts = [...roles]
    .sort(([, a], [, b]) => b.length - a.length)
    .map(([role, all]) => `${all.length.toLocaleString("en")} ${role}`);
  const chief = model.root.children
    .filter((part) => !part.isMinor)
    .map((part) => [part, model.connectedness(part)]);
  const key = (keys, does) => element("li", {}, element("kbd", {}, keys), " ", faint(does));
  return [
    element("h2", {}, counted(model.files.size, "file")),
    note(counts.join(", ")),
    element("h3", {}, "Most connected"),
    element(
      "ul",
      {},
      chief
        .sort(([, a], [, b]) => b - a)
        .slice(0, 6)
        .map(([part]) =>
          element(
            "li",
            {},
            link(part.label, { selected: part.id }),
            element("div", { class: "faint" }, keyNames(part).slice(0, 4).join(", ")),
          ),
        ),
    ),
    element("h3", {}, "Reading the picture"),
    element(
      "p",
      {},
      "Click a box to colour ",
      element("b", { class: "used" }, "what it depends on"),
      ", ",
      element("b", { class: "user" }, "what depends on it"),
      " and ",
      element("b", { class: "both" }, "what does both"),
      ". Double-click to open or close it. ▸ marks where execution can start.",
    ),
    element(
      "ul",
      {},
      key("/", "search"),
      key("← ↑ ↓ →", "move in the picture"),
      key("Enter", "select, then open"),
      key("Esc", "clear, then close"),
      key("n p", "next and previous step of a tour"),
      key("+ − 0", "zoom, fit"),
    ),
  ];
}
