// The views that draw one reply: a tour, a path, and the reach of a change.

import { element } from "dom.js";
import { flowScene } from "drawing/flow.js";
import { update } from "state.js";

const open = (id) => update({ view: "neighbours", selected: id });

export const tour = {
  name: "tour",
  title: "Tour",
  isOffered: (data) => data.isLive,
  fields: { question: "How does … work?" },
  open,

  async scene({ data, state }) {
    const { question } = state;
    if (!question.trim()) return { notice: "Ask how something works, to see the calls behind it." };
    const answer = await data.ask("tour", { question });
    if (!answer.result.boxes.length)
      return { notice: `No tour: ${answer.reason}.`, audit: answer.audit };
    return {
      ...flowScene(answer, state),
      camera: question,
      caption: `Read downward: ${answer.reason}.`,
    };
  },
};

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
      return {
        notice: [`${unmatched.handle}: ${answer.reason}`, ...ids].join("\n"),
        audit: answer.audit,
      };
    }
    if (!answer.result.arrows.length)
      return { notice: `Nothing to draw: ${answer.reason}.`, audit: answer.audit };
    return {
      ...flowScene(answer, state),
      camera: `${from}\0${to}`,
      caption: `This is ${answer.reason}.`,
    };
  },
};

export const reach = {
  name: "reach",
  title: "Reach",
  isOffered: (data) => Boolean(data.reach),
  open,

  aside: ({ data }) =>
    Object.entries(data.reach.lists).map(([title, items]) => [
      element("h3", {}, `${title} (${items.length})`),
      element(
        "ul",
        { class: "faint" },
        items.map((item) => element("li", {}, item)),
      ),
    ]),

  async scene({ data: { reach: answer }, state }) {
    if (!answer.result.boxes.length)
      return { notice: `No symbol has changed: ${answer.reason}.`, audit: answer.audit };
    return {
      ...flowScene(answer, state, true),
      caption: `Below each change is what depends on it; ${answer.reason}.`,
    };
  },
};
