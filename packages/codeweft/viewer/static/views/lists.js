// The views that are lists, and no picture: an application's routes, and what needs tidying.

import { counted, element, link, note } from "dom.js";

const section = (title, empty, rows) =>
  element(
    "section",
    { "aria-label": title },
    element("h2", {}, `${title} (${rows.length})`),
    rows.length ? element("ul", {}, rows) : note(empty),
  );

const row = (id, state, ...cells) =>
  element("li", { "aria-current": id === state.selected }, cells);

const place = ({ file, line }) => element("span", { class: "faint" }, `${file}:${line}`);

export const routes = {
  name: "routes",
  title: "Routes",
  isOffered: (data) => !data.reach,
  hidesChips: true,

  async scene({ data, state }) {
    const rows = (await data.routes()).result.map(({ symbol, calls = [] }) =>
      row(
        symbol.id,
        state,
        link(symbol.name, { selected: symbol.id }, symbol.id),
        element(
          "span",
          {},
          calls.map(({ symbol: { id, label } }) => [link(label, { selected: id }, symbol.id + id), " "]),
        ),
        place(calls[0]?.symbol ?? symbol),
      ),
    );
    return {
      list: section("Routes", "No route was found.", rows),
      caption: "Choose a route to see its clients, or a handler to see its code.",
    };
  },
};

export const checks = {
  name: "checks",
  title: "Checks",
  isOffered: (data) => Boolean(data.checks),
  hidesChips: true,

  async scene({ data, state }) {
    const { result, unused, audit } = await data.checks();
    const cycles = result.cycles.map(({ imports }, at) =>
      element(
        "li",
        { class: "cycle" },
        element("b", {}, counted(imports.length, "file")),
        imports.map(({ file, line, imports: target }) =>
          element(
            "div",
            {},
            link(`${file}:${line}`, { selected: file, line: `${line}` }, `${at} ${file}`),
            element("span", { class: "faint" }, ` imports ${target}`),
          ),
        ),
      ),
    );
    const dead = unused.map((each) =>
      row(each.id, state, link(each.label, { selected: each.id }, each.id), place(each)),
    );
    return {
      list: [
        section("Import cycles", "No source files import each other.", cycles),
        section("Unused", "No function or type is known to be unused.", dead),
      ],
      caption: "A name that is built at run time may still reach what is listed as unused.",
      audit,
    };
  },
};
