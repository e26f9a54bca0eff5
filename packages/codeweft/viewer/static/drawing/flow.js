// A diagram from the server as indented trees, which read downward in the order of the calls.

import { box } from "drawing/style.js";
import { passing } from "state.js";

const INDENT = 80;
const LENGTH = 64; // characters of a line in a box
const STEM = 12;
const GAP = { x: 56, y: 8, tree: 22 };
const COLUMN_HEIGHT = 760;

/** The boxes from top to bottom, each with the arrow by which it is first reached. */
export function inReadingOrder(diagram) {
  const boxes = new Map(diagram.boxes.map((each) => [each.symbol.id, each]));
  const branches = grow(diagram, "source", "target");
  const below = (arrow) => [
    { ...boxes.get(arrow.target), arrow: arrow.source && arrow },
    ...branches.get(arrow.target).flatMap(below),
  ];
  return branches.get(null).flatMap(below);
}

/** With `isReverse`, a tree grows against its arrows: from a symbol to what depends on it. */
export function flowScene({ result, audit }, state, { isReverse, citesCalls } = {}) {
  const calls = new Map(citesCalls ? result.arrows.map((each) => [each.target, each.sites[0]]) : []);
  const boxes = new Map(
    result.boxes.map((each) => [each.symbol.id, boxOf(each, calls.get(each.symbol.id))]),
  );
  const [near, far] = isReverse ? ["target", "source"] : ["source", "target"];
  const branches = grow(result, near, far);
  place(branches, boxes, far);
  const inTree = new Set([...branches.values()].flat());
  const arrows = passing(result.arrows, state).map((arrow) => {
    const role =
      arrow.source === state.selected
        ? "used"
        : arrow.target === state.selected
          ? "user"
          : undefined;
    if (role) boxes.get(role === "used" ? arrow.target : arrow.source).classes.push(role);
    const points = (inTree.has(arrow) ? elbow : arc)(boxes.get(arrow[near]), boxes.get(arrow[far]));
    return {
      source: arrow.source,
      target: arrow.target,
      points: isReverse ? points.reverse() : points,
      name: arrow.kind,
      namedAt: far,
      classes: [arrow.kind, arrow.basis, role, inTree.has(arrow) && "angled"].filter(Boolean),
    };
  });
  boxes.get(state.selected)?.classes.push("chosen");
  return { boxes: [...boxes.values()], arrows, audit, minZoom: 0.7, edges: result.arrows };
}

function boxOf({ symbol, mark }, site) {
  const place = site && `from ${site.file.split("/").at(-1)}:${site.line}  `;
  const call = site && [...(place + (site.text ?? ""))].slice(0, LENGTH).join("");
  const where = symbol.line && symbol.kind !== "file" && `${symbol.file}:${symbol.line}`;
  const made = box(symbol.id, symbol.label, [[mark, where].filter(Boolean).join(" · "), call], {
    padding: 4,
    length: LENGTH,
  });
  return {
    ...made,
    classes: mark && mark !== "side path" ? ["marked", ...(mark === "broken" ? [mark] : [])] : [],
  };
}

/** The arrows by which each box is first reached, by their near ends. The roots are under null. */
function grow({ boxes, arrows }, near, far) {
  const leaving = Map.groupBy(arrows, (arrow) => arrow[near]);
  const isRoot = ({ mark }) => mark && !["goal", "broken"].includes(mark);
  const roots = boxes.filter(isRoot).map(({ symbol }) => symbol.id);
  const branches = new Map([[null, []]]);
  const seen = new Set(roots);
  const spread = (root) => {
    branches.get(null).push({ [far]: root });
    const queue = [root];
    for (const id of queue) {
      const onward = (leaving.get(id) ?? []).filter(
        (arrow) => !seen.has(arrow[far]) && seen.add(arrow[far]),
      );
      branches.set(id, onward);
      queue.push(...onward.map((arrow) => arrow[far]));
    }
  };
  roots.forEach(spread);
  for (const { symbol } of boxes)
    if (!seen.has(symbol.id) && seen.add(symbol.id)) spread(symbol.id);
  return branches;
}

/** Trees stand one below another, and start a new column where that one is full. */
function place(branches, boxes, far) {
  const rows = (id, depth) => [
    [boxes.get(id), depth],
    ...branches.get(id).flatMap((arrow) => rows(arrow[far], depth + 1)),
  ];
  let [left, right, top] = [0, 0, 0];
  for (const root of branches.get(null)) {
    const tree = rows(root[far], 0);
    if (top && top + tree.length * (tree[0][0].h + GAP.y) > COLUMN_HEIGHT)
      [left, top] = [right + GAP.x, 0];
    for (const [each, depth] of tree) {
      Object.assign(each, { x: left + depth * INDENT + each.w / 2, y: top + each.h / 2 });
      right = Math.max(right, each.x + each.w / 2);
      top += each.h + GAP.y;
    }
    top += tree.length > 1 ? GAP.tree : 0;
  }
}

function elbow(from, to) {
  const x = from.x - from.w / 2 + STEM;
  return [
    { x, y: from.y + from.h / 2 },
    { x, y: to.y },
    { x: to.x - to.w / 2, y: to.y },
  ];
}

/** To a box that has its place elsewhere. */
function arc(from, to) {
  const start = { x: from.x + from.w / 2, y: from.y };
  const isAhead = to.x - to.w / 2 > start.x + GAP.x / 2;
  const end = { x: to.x + (isAhead ? -to.w : to.w) / 2, y: to.y + (from === to ? 8 : -8) };
  const x = isAhead ? (start.x + end.x) / 2 : Math.max(start.x, end.x) + GAP.x;
  return [start, { x, y: start.y }, { x, y: end.y }, end];
}
