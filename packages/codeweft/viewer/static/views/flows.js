// The views that draw one reply: a path, and the review of a change.

import { button, element, link } from "dom.js";
import { flowScene } from "drawing/flow.js";
import { update } from "state.js";

const open = (id) => update({ view: "neighbours", selected: id });

export const path = {
  name: "path",
  title: "Path",
  isOffered: (data) => data.isLive,
  fields: { from: "From this symbol", to: "To this symbol" },
  open,

  async scene({ data, state }) {
    const { from, to } = state;
    if (!from.trim() || !to.trim())
      return { notice: "Name two symbols, to see how the first reaches the second." };
    const answer = await data.ask("path", { from, to });
    const [unmatched] = answer.unmatched;
    if (unmatched) {
      const ids = unmatched.candidates.map(({ id }) => id);
      const problem = unmatched.ambiguous ? "may be any of these:" : "is not in the graph.";
      return {
        notice: [`${unmatched.handle} ${problem}`, ...ids].join("\n"),
        audit: answer.audit,
      };
    }
    if (!answer.result.arrows.length)
      return { notice: "No path is known in this direction.", audit: answer.audit };
    return {
      ...flowScene(answer, state, { citesCalls: true }),
      camera: `${from}\0${to}`,
      caption: "A shortest path. Each box shows the line that leads to it.",
    };
  },
};

const listed = (title, items, look) =>
  (items.length || look) &&
  element(
    "section",
    { "aria-label": title },
    element("h2", { class: items.length ? look : undefined }, `${title} (${items.length})`),
    element(
      "ul",
      {},
      items.map((item) => element("li", {}, item)),
    ),
  );

const lineOf = ({ text }) => text && element("code", {}, text);

const brokenSites = ({ symbol, why, users }) =>
  users.flatMap((user) =>
    user.sites.map((site) => [
      link(`${site.file}:${site.line}`, { selected: user.symbol.id, line: `${site.line}` }),
      element("div", { class: "faint" }, `${symbol.label}: ${why || "it is gone"}`),
      lineOf(site),
    ]),
  );

const possibleSite = (site) => [
  `${site.file}:${site.line}`,
  element("div", { class: "faint" }, site.reason),
  lineOf(site),
];

export const reach = {
  name: "reach",
  title: "Review",
  isOffered: (data) => Boolean(data.reach),
  open,

  heading: ({ state }) =>
    state.selected && element("p", {}, button("Back to the review", () => update({ selected: "" }))),

  aside: ({ data: { reach: review } }) => [
    listed("Broken", review.broken.flatMap(brokenSites), "broken"),
    listed("Possibly broken", review.possible.map(possibleSite)),
    Object.entries(review.lists).map(([title, items]) => listed(title, items)),
  ],

  async scene({ data: { reach: answer }, state }) {
    if (!answer.result.boxes.length)
      return { notice: `No symbol has changed: ${answer.reason}.`, audit: answer.audit };
    return {
      ...flowScene(answer, state, { isReverse: true }),
      caption: "Below each change is what depends on it. What is broken is red.",
    };
  },
};
