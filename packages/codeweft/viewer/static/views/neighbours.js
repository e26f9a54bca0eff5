// The selection in the middle, what depends on it to the left, and what it depends on to the right.

import { bundled, classesOf, named, sum } from "drawing/edges.js";
import { box } from "drawing/style.js";
import { passing, update } from "state.js";

const MAX_SIDE = 14;
const GAP = { x: 135, y: 9 };

export default {
  name: "neighbours",
  title: "Neighbours",

  async scene({ model, state, subject }) {
    if (!subject) return { notice: "Search for a symbol, or choose one in the outline." };
    const labelled = (id, options) => {
      const file = model.fileOf(id);
      const isInFile = file && file !== id;
      return box(id, model.labelOf(id), [isInFile && file], { length: 32, ...options });
    };
    const centre = {
      ...labelled(subject.id, { size: 15, padding: 12 }),
      x: 0,
      y: 0,
      classes: ["chosen"],
    };
    const bundles = bundled(passing(subject.edges, state), subject.holder);
    const users = bundles
      .filter(({ target }) => target === subject.id)
      .sort((a, b) => model.isOfTests(a.source) - model.isOfTests(b.source));
    const used = bundles.filter(({ source }) => source === subject.id);
    const [left, right] = [users.slice(0, MAX_SIDE), used.slice(0, MAX_SIDE)];
    const sides = [
      column(centre, left, -1, labelled, new Set(right.map(({ target }) => target))),
      column(centre, right, 1, labelled),
    ];
    const hidden = bundles.length - left.length - right.length;
    return {
      boxes: [centre, ...sides.flatMap((side) => side.boxes)],
      arrows: sides.flatMap((side) => side.arrows),
      camera: subject.id,
      caption: caption(subject, hidden),
      audit: model.answer.audit,
    };
  },

  open: (id) => update({ selected: id }),
};

function caption(subject, hidden) {
  const what = subject.members.length > 1 ? "it or its members" : "it";
  const more = hidden ? ` The panel lists ${hidden.toLocaleString("en")} more.` : "";
  return `To the left is what depends on ${what}, and to the right what is used by ${what}.${more}`;
}

/** What is on both sides gets a box on each, and `alsoRight` says which those are. */
function column(centre, bundles, side, labelled, alsoRight = new Set()) {
  const role = side < 0 ? "user" : "used";
  const boxes = bundles.map((bundle) =>
    labelled(side < 0 ? bundle.source : bundle.target, { padding: 5 }),
  );
  const near = side * (centre.w / 2 + GAP.x);
  let top = -sum(boxes.map(({ h }) => h + GAP.y)) / 2 + GAP.y / 2;
  const arrows = boxes.map((each, at) => {
    Object.assign(each, { x: near + (side * each.w) / 2, y: top + each.h / 2, classes: [role] });
    if (alsoRight.has(each.id)) Object.assign(each, { id: `\0${each.id}`, standsFor: each.id });
    top += each.h + GAP.y;
    const port = { x: (side * centre.w) / 2, y: centre.h * 0.4 * Math.tanh(each.y / 250) };
    const bend = port.x + side * 30;
    const points = [
      port,
      { x: bend, y: port.y },
      { x: bend, y: each.y },
      { x: bend + side * 30, y: each.y },
      { x: near, y: each.y },
    ];
    const { edges } = bundles[at];
    const look = { name: named(edges), offset: 46, classes: [role, ...classesOf(edges)] };
    return side < 0
      ? { ...look, source: each.id, target: centre.id, points: points.reverse(), namedAt: "source" }
      : { ...look, source: centre.id, target: each.id, points };
  });
  return { boxes, arrows };
}
