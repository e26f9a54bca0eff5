// Leading arrows between boxes that stand in rows: through the gaps, and never behind a box.

import { GAP } from "drawing/layers.js";

/** Gives each arrow its `points`. One that points up or left keeps to the side of its opposite. */
export function routed(arrows, boxes) {
  const byId = new Map(boxes.map((box) => [box.id, box]));
  const rows = [...Map.groupBy(boxes, (box) => box.y)]
    .map(([y, row]) => ({ y, boxes: row, reach: Math.max(...row.map(({ h }) => h)) / 2 }))
    .sort((a, b) => a.y - b.y);
  return arrows.map((arrow, number) => {
    const [source, target] = [byId.get(arrow.source), byId.get(arrow.target)];
    const lane = ((number % 3) - 1) * 5;
    if (source.y === target.y) return { ...arrow, points: along(source, target, rows) };
    const points =
      source.y < target.y
        ? down(source, target, rows, lane, 0)
        : down(target, source, rows, lane, 22).reverse();
    return { ...arrow, points };
  });
}

const port = (box, toward) => box.x + box.w * 0.35 * Math.tanh((toward - box.x) / (box.w + 150));

const rowOf = (box, rows) => rows.find(({ y }) => y === box.y);

function down(upper, lower, rows, lane, shift) {
  const via = rows
    .filter(({ y }) => upper.y < y && y < lower.y)
    .flatMap(({ y, boxes, reach }) => {
      const ideal = upper.x + ((lower.x - upper.x) * (y - upper.y)) / (lower.y - upper.y);
      const blocking = boxes.find((box) => Math.abs(box.x - ideal) < (box.w + GAP.x) / 2);
      const x = blocking
        ? blocking.x + ((ideal < blocking.x ? -1 : 1) * (blocking.w + GAP.x)) / 2 + lane
        : ideal;
      return [
        { x, y: y - reach - 10 },
        { x, y },
        { x, y: y + reach + 10 },
      ];
    });
  const start = { x: port(upper, (via[0] ?? lower).x) + shift, y: upper.y + upper.h / 2 };
  const end = { x: port(lower, (via.at(-1) ?? upper).x) + shift, y: lower.y - lower.h / 2 };
  const leaving = { x: start.x, y: upper.y + rowOf(upper, rows).reach + GAP.y / 3 };
  const arriving = { x: end.x, y: lower.y - rowOf(lower, rows).reach - GAP.y / 2.5 };
  return [start, leaving, ...via, arriving, end];
}

/** Over the row if it runs to the right, and under it if to the left. */
function along(source, target, rows) {
  const side = source.x < target.x ? -1 : 1;
  const y = source.y + side * (rowOf(source, rows).reach + GAP.y / 2.5);
  const [start, end] = [
    [source, target],
    [target, source],
  ].map(([box, other]) => ({ x: port(box, other.x), y: box.y + (side * box.h) / 2 }));
  return [start, { x: start.x, y }, { x: end.x, y }, end];
}
