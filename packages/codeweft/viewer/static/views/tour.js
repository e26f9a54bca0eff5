// A tour, as a picture and as steps to go through in order, each with its code.

import { button, element, link } from "dom.js";
import { flowScene, inReadingOrder } from "drawing/flow.js";
import { update } from "state.js";

const ask = (data, { question }) => question.trim() && data.ask("tour", { question });

async function stepsOf({ data, state }) {
  const answer = await ask(data, state);
  return answer ? inReadingOrder(answer.result).filter(({ mark }) => mark !== "side path") : [];
}

/** Gives a function that goes some steps on from the selection, if there is such a step. */
function mover(steps, state) {
  const at = steps.findIndex(({ symbol }) => symbol.id === state.selected);
  return (by) => steps[at + by] && update({ selected: steps[at + by].symbol.id });
}

export default {
  name: "tour",
  title: "Tour",
  isOffered: (data) => data.isLive,
  fields: { question: "How does … work?" },
  open: (id) => update({ view: "neighbours", selected: id }),

  /** A tour starts at its first step. */
  async selection(context) {
    const steps = await stepsOf(context);
    return context.state.selected || (steps[0]?.symbol.id ?? "");
  },

  async press(key, context) {
    const by = { n: 1, p: -1 }[key];
    if (by) mover(await stepsOf(context), context.state)(by);
  },

  async heading(context) {
    const steps = await stepsOf(context);
    if (!steps.length) return undefined;
    const at = steps.findIndex(({ symbol }) => symbol.id === context.state.selected);
    const move = mover(steps, context.state);
    const arrow = steps[at]?.arrow;
    const [site] = arrow?.sites ?? [];
    const turn = (label, by) => button(label, () => move(by), { "aria-disabled": !steps[at + by] });
    return element(
      "section",
      { class: "stepper", "aria-label": "Steps" },
      element(
        "div",
        { class: "actions" },
        turn("Previous", -1),
        turn("Next", 1),
        element("b", {}, at < 0 ? `${steps.length} steps` : `Step ${at + 1} of ${steps.length}`),
      ),
      site &&
        element(
          "p",
          { class: "faint" },
          `${context.model.labelOf(arrow.source)} ${arrow.kind} it at `,
          link(`${site.file}:${site.line}`, { selected: arrow.source, line: `${site.line}` }),
          site.text && element("code", {}, site.text),
        ),
    );
  },

  async scene({ data, state }) {
    const answer = await ask(data, state);
    if (!answer) return { notice: "Ask how something works, to see the calls behind it." };
    if (!answer.result.boxes.length)
      return { notice: "No code has the words of this question.", audit: answer.audit };
    const missing = answer.uncovered.map((stage) => ` Nothing was found for “${stage}”.`);
    return {
      ...flowScene(answer, state),
      camera: state.question,
      caption: `Read downward. These calls fit the question best.${missing.join("")}`,
    };
  },
};
