// The concept pages that `build --deep` wrote, each above those that it links to.

import { button, counted, element } from "dom.js";
import { layered } from "drawing/layers.js";
import { box, tierClass } from "drawing/style.js";
import { routed } from "drawing/edge_routing.js";
import { update } from "state.js";

const PREFIX = "concept:";

const idOf = (name) => PREFIX + name;
const note = (text) => element("p", { class: "faint" }, text);
const link = (label, changes) => button(label, () => update(changes), { class: "link" });
const section = (title, items) =>
  items.length &&
  element("section", { "aria-label": title }, element("h3", {}, title), element("ul", {}, items));
const item = (...content) => element("li", {}, content);

export default {
  name: "concepts",
  title: "Concepts",
  isOffered: (data) => data.isLive || data.hasConcepts,
  hidesChips: true,
  owns: (id) => id.startsWith(PREFIX),
  open: (id) => update({ selected: id }),

  async scene({ data, state }) {
    const pages = await data.concepts();
    if (!pages.length)
      return {
        notice: "There are no concept pages. `codeweft build --deep` has a model write them.",
      };
    const boxes = new Map(
      pages.map(({ name, title, sources, stale }) => {
        const lines = [counted(sources.length, "file") + (stale ? " · stale" : "")];
        return [idOf(name), box(idOf(name), title, lines, { size: 15, padding: 9 })];
      }),
    );
    const links = linksOf(pages);
    const { arrows: strongest } = layered([...boxes.values()], links);
    for (const each of boxes.values())
      if (each.tier !== undefined) each.classes.push(tierClass(each.tier));
    boxes.get(state.selected)?.classes.push("chosen");
    const arrows = boxes.has(state.selected) ? around(state.selected, links, boxes) : strongest;
    return {
      boxes: [...boxes.values()],
      arrows: routed(arrows, [...boxes.values()]),
      camera: "all",
      caption:
        "The graph gave the groups and links. A model wrote their names and types, which are not checked.",
    };
  },

  async aside({ data, state }) {
    const pages = await data.concepts();
    const page = pages.find(({ name }) => idOf(name) === state.selected);
    const to = (name) =>
      link(pages.find((each) => each.name === name).title, { selected: idOf(name) });
    if (!page)
      return pages.length
        ? section(
            "Concepts",
            pages.map(({ name }) => item(to(name))),
          )
        : undefined;
    const code = (id) => link(id, { view: "neighbours", selected: id });
    const links = linksOf(pages);
    return [
      element("h2", {}, page.title),
      note(`Written by a model, and not checked · .codeweft/concepts/${page.name}.md`),
      page.stale &&
        element(
          "p",
          {},
          element("b", {}, "Stale: "),
          "its sources have changed. Run `codeweft build --deep`.",
        ),
      element("p", {}, page.summary),
      section(
        "Crux",
        (page.crux ?? []).map((crux) =>
          item(code(crux.id), note(crux.text), crux.code && element("pre", {}, crux.code)),
        ),
      ),
      section(
        "Links",
        links
          .filter(({ from }) => from === page.name)
          .map((each) => item(`${each.type} `, to(each.to))),
      ),
      section(
        "Linked from",
        links
          .filter((each) => each.to === page.name)
          .map((each) => item(to(each.from), ` ${each.type} it`)),
      ),
      section(
        "Sources",
        page.sources.map((path) => item(code(path))),
      ),
      page.remarks && [
        element("h3", {}, "Written by people"),
        element("pre", { class: "signature" }, page.remarks),
      ],
    ];
  },
};

/** Those whose page is there. */
function linksOf(pages) {
  const names = new Set(pages.map(({ name }) => name));
  return pages.flatMap(({ name, links = [] }) =>
    links
      .filter(({ to }) => to !== name && names.has(to))
      .map(({ type, to }) => ({
        from: name,
        to,
        type,
        source: idOf(name),
        target: idOf(to),
        strength: 1,
        edges: [],
        classes: [],
      })),
  );
}

/** The links of one page, with their types. It colours the boxes at their far ends. */
function around(id, links, boxes) {
  return links
    .filter(({ source, target }) => source === id || target === id)
    .map((each) => {
      const [role, far] = each.source === id ? ["used", "target"] : ["user", "source"];
      const { classes } = boxes.get(each[far]);
      const isMutual = classes.includes("used") || classes.includes("user");
      classes.push(isMutual ? "both" : role);
      return { ...each, name: each.type, namedAt: far, offset: role === "used" ? 18 : 14, classes: [role] };
    });
}
