// Placing boxes in layers, so that each stands above what it uses most.

import { sum } from "drawing/edges.js";

export const GAP = { x: 26, y: 62 };
const ARROWS_PER_BOX = 3;
const MAX_HEIGHT = 1040; // unless the rows would be too wide
const MAX_CLOSED_HEIGHT = 110;
const SWEEPS = 6;

/** Gives each box its centre and its tier. Returns the extent, and the arrows worth drawing. */
export function layered(boxes, bundles) {
  const major = new Set(boxes.filter((box) => !box.isMinor).map((box) => box.id));
  const links = bundles.filter(
    (each) => each.strength && major.has(each.source) && major.has(each.target),
  );
  const linked = new Set(links.flatMap((link) => [link.source, link.target]));
  const width = Math.max(3, Math.ceil(Math.sqrt(boxes.length)));
  const rows = tiers(
    boxes.filter((box) => linked.has(box.id)),
    links,
    width,
  );
  rows.forEach((row, at) => row.forEach((box) => (box.tier = at / Math.max(1, rows.length - 1))));
  const depth = new Map(rows.flatMap((row, at) => row.map((box) => [box.id, at])));
  const arrows = strongest(
    links.filter((link) => depth.get(link.source) < depth.get(link.target)),
    depth,
  );
  const loose = boxes.filter((box) => !linked.has(box.id));
  const all = [...rows, ...chunks(loose, width + 1)];
  return { ...place(all, rows.length, arrows), arrows };
}

const chunks = (items, size) =>
  Array.from({ length: Math.ceil(items.length / size) }, (_, at) =>
    items.slice(at * size, (at + 1) * size),
  );

/** Real code has cycles, so heights are relaxed until each link spans about one. Top row first. */
function tiers(boxes, links, width) {
  const heights = new Map(boxes.map((box) => [box.id, 0]));
  const pulls = Map.groupBy(
    links.flatMap(({ source, target, strength }) => [
      { id: source, other: target, rise: 1, weight: strength ** 0.75 },
      { id: target, other: source, rise: -1, weight: strength ** 0.75 },
    ]),
    (pull) => pull.id,
  );
  for (let round = 0; round < 60; round++) {
    for (const [id, own] of pulls) {
      const wanted = sum(
        own.map(({ other, rise, weight }) => (heights.get(other) + rise) * weight),
      );
      heights.set(id, wanted / sum(own.map((pull) => pull.weight)));
    }
  }
  const lowestFirst = boxes.toSorted((a, b) => heights.get(a.id) - heights.get(b.id));
  const uses = Map.groupBy(links, (link) => link.source);
  const standsOn = (box, row) =>
    (uses.get(box.id) ?? []).some(
      (link, _, own) =>
        link.strength > own[0].strength / 8 && row.some(({ id }) => id === link.target),
    );
  // A box starts a new row if it stands on the last one, unless that makes the picture too tall.
  for (let least = 1; ; least++) {
    const rows = [];
    for (const box of lowestFirst) {
      const row = rows[0] ?? [];
      if (!row.length || row.length >= width || (row.length >= least && standsOn(box, row)))
        rows.unshift([box]);
      else row.push(box);
    }
    const height = sum(
      rows.map((row) => GAP.y + Math.min(MAX_CLOSED_HEIGHT, Math.max(...row.map(({ h }) => h)))),
    );
    if (height <= MAX_HEIGHT || least >= width) return rows;
  }
}

/** Each box keeps its strongest arrows, short ones by preference, and of those that others imply only inheritance. */
function strongest(links, depth) {
  const span = (link) => depth.get(link.target) - depth.get(link.source);
  const worth = (link) => link.strength / span(link) ** 1.5;
  const ranked = links.toSorted((a, b) => worth(b) - worth(a));
  const chosen = [...Map.groupBy(ranked, (link) => link.source).values()].flatMap((own) => {
    const most = Math.max(...own.map((link) => link.strength));
    const isWorthy = (link, at) =>
      at < (span(link) === 1 ? ARROWS_PER_BOX : 2) && worth(link) > worth(own[0]) / 5;
    const chief = own.find((link) => link.strength === most);
    return own.filter((link, at) => link === chief || isWorthy(link, at));
  });
  const touched = new Set(chosen.flatMap((link) => [link.source, link.target]));
  const toLonely = Map.groupBy(
    ranked.filter((link) => !touched.has(link.target)),
    (link) => link.target,
  );
  const isImplied = (link) => {
    const others = chosen.filter((other) => other !== link && other.strength > link.strength / 6);
    const reached = new Set([link.source]);
    for (const id of reached)
      for (const other of others) if (other.source === id) reached.add(other.target);
    return reached.has(link.target);
  };
  const needed = chosen.filter(
    (link) => link.edges.some(({ kind }) => kind === "extends") || !isImplied(link),
  );
  return [...needed, ...[...toLonely.values()].map(([first]) => first)];
}

/** Rows are centred, and each is sorted by where its boxes' neighbours are, so few arrows cross. */
function place(rows, layerCount, arrows) {
  const natural = (row) => sum(row.map((box) => box.w + GAP.x));
  const widest = Math.max(0, ...rows.map(natural));
  const w = Math.max(widest, Math.min(widest * 1.3, layerCount * 130)); // a tall picture has width to spare
  const xs = new Map();
  const spread = (row) => {
    const slack = Math.min(GAP.x * 2, (w - natural(row)) / row.length);
    let left = (w - natural(row) - slack * row.length) / 2;
    for (const box of row) {
      box.x = left + (box.w + GAP.x + slack) / 2;
      left += box.w + GAP.x + slack;
      xs.set(box.id, box.x);
    }
  };
  const pull = ({ id, x }) => {
    const others = arrows.flatMap(({ source, target }) =>
      source === id ? [target] : target === id ? [source] : [],
    );
    return others.length ? sum(others.map((other) => xs.get(other))) / others.length : x;
  };
  rows.forEach(spread);
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    for (const row of sweep % 2 ? rows.toReversed() : rows) {
      const pulls = new Map(row.map((box) => [box, pull(box)]));
      spread(row.sort((a, b) => pulls.get(a) - pulls.get(b)));
    }
  }
  const length = () =>
    sum(arrows.map(({ source, target }) => Math.abs(xs.get(source) - xs.get(target)) ** 1.5));
  for (let sweep = 0; sweep < SWEEPS; sweep++) rows.forEach((row) => shorten(row, spread, length));
  let h = 0;
  rows.forEach((row, at) => {
    const height = Math.max(...row.map((box) => box.h));
    h += !at ? 0 : at <= layerCount ? GAP.y : GAP.x;
    for (const box of row) box.y = h + height / 2;
    h += height;
  });
  return { w, h };
}

/** Swap any two boxes of a row whose arrows get shorter by it. */
function shorten(row, spread, length) {
  const swap = (a, b) => {
    [row[a], row[b]] = [row[b], row[a]];
    spread(row);
  };
  for (let a = 0; a < row.length; a++) {
    for (let b = 0; b < a; b++) {
      const before = length();
      swap(a, b);
      if (length() >= before) swap(a, b);
    }
  }
}
