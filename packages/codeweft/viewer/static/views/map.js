// The architecture: parts in layers, each of which opens in place.

import { counted } from "dom.js";
import { bundled, classesOf, named } from "drawing/edges.js";
import { layered } from "drawing/layers.js";
import { box, tierClass } from "drawing/style.js";
import { routed } from "drawing/edge_routing.js";
import { passing, update } from "state.js";
import { descendants, keyNames, leaves, stem } from "tree.js";

const NOTHING = "-"; // stands for no open part, since an empty list means the first view
const FRAME = { side: 14, top: 46, bottom: 22 };

export default {
  name: "map",
  title: "Map",
  hidesTests: true,

  async scene({ model, state, subject }) {
    await Promise.all(state.open.map((id) => model.load(id)));
    const { boxes, arrows } = contents(model, model.root, new Set(opened({ model, state })), 0);
    const shown = new Set(boxes.map(({ id }) => id));
    const focus = state.open.findLast((id) => shown.has(id));
    const chosen = subject && model.lineage(subject.id).find(({ id }) => shown.has(id))?.id;
    const where = model.root.id ? `${model.root.id} in layers: each` : "Each";
    return {
      boxes,
      arrows: chosen ? related(model, state, subject, chosen, boxes) : strongest(arrows, state),
      focus,
      camera: `${focus} ${state.everything}`,
      caption: chosen
        ? "All that is tied to the selection is coloured, and arrows lead to the parts beside it."
        : `${where} part stands above what it uses most. Larger is more connected. Only the strongest arrows are drawn.`,
      audit: model.answer.audit,
    };
  },

  open(id, { model, state }) {
    const part = model.parts.get(id);
    if (!part?.file && !part?.children.length) return update({ view: "neighbours", selected: id });
    const outside = revealing(id, { model, state }).filter(
      (each) => !model.lineage(each).includes(part),
    );
    const open = opened({ model, state }).includes(id) ? outside : [...outside, id];
    return update({ view: "map", selected: "", open: open.length ? open : [NOTHING] });
  },
};

/** The open parts. At first, those are the few projects that a repository consists of, if so. */
export const opened = ({ model, state }) =>
  state.open.length
    ? state.open
    : model.root.children.filter((part) => part.isProject).map(({ id }) => id);

/** The parts to have open so that an id can be seen. The camera goes to the last. */
export function revealing(id, { model, state }) {
  const around = model
    .lineage(id)
    .slice(1)
    .map((part) => part.id)
    .reverse();
  return [...opened({ model, state }).filter((each) => !around.includes(each)), ...around];
}

/** The boxes and arrows inside an open part, measured from its top left corner. */
function contents(model, part, open, depth) {
  const weights = part.children.map((child) => (child.isMinor ? 0 : model.connectedness(child)));
  const most = Math.max(1, ...weights);
  const inner = new Map();
  const own = part.children.map((child, at) => {
    if (!open.has(child.id) || !child.children.length)
      return closed(model, child, Math.sqrt(weights[at] / most));
    const inside = contents(model, child, open, depth + 1);
    const frame = box(child.id, child.label, [], { size: 18, padding: 10 });
    inner.set(child.id, inside);
    const [w, h] = [
      Math.max(frame.w, inside.w + 2 * FRAME.side),
      inside.h + FRAME.top + FRAME.bottom,
    ];
    return { ...frame, w, h, depth, isFrame: true, isMinor: child.isMinor };
  });
  const { w, h, arrows: unrouted } = layered(own, model.between(part));
  const arrows = routed(unrouted, own);
  const boxes = [...own];
  for (const each of own) {
    if (each.isFrame) {
      const inside = inner.get(each.id);
      const [dx, dy] = [each.x - inside.w / 2, each.y - each.h / 2 + FRAME.top];
      const moved = (thing) => ({ ...thing, x: thing.x + dx, y: thing.y + dy });
      boxes.push(...inside.boxes.map(moved));
      arrows.push(...inside.arrows.map((arrow) => ({ ...arrow, points: arrow.points.map(moved) })));
    } else if (each.tier !== undefined) each.classes.push(tierClass(each.tier));
  }
  return { w, h, boxes, arrows };
}

function closed(model, part, scale) {
  const files = leaves(part);
  const isEntry = !part.isMinor && part.kind !== "folder" && files.some(({ file }) => file.entry);
  const count = files.length > 1 && part.kind === "folder" ? [counted(files.length, "file")] : [];
  const lines = part.symbol
    ? [symbolNote(part)]
    : [...wrapped(gist(model, part), scale > 0.6 ? 3 : 2), ...count];
  const sizes = { size: 12 + 14 * scale, padding: 5 + 8 * scale, length: 26 };
  return {
    ...box(part.id, (isEntry ? "▸ " : "") + part.label, lines, sizes),
    isMinor: part.isMinor,
  };
}

const symbolNote = (part) =>
  part.children.length
    ? `${part.kind}, ${counted(descendants(part).filter(({ symbol }) => symbol).length - 1, "member")}`
    : part.kind;

/** What is in a part: its own parts if it has several, or else its best known names. */
function gist(model, part) {
  const weights = new Map(
    part.children.map((child) => [child, part.file ? 0 : model.connectedness(child)]),
  );
  const ranked = part.children
    .filter((child) => !child.isMinor)
    .sort((a, b) => weights.get(b) - weights.get(a));
  const folders = ranked.filter(({ kind }) => kind === "folder");
  const stems = [...new Set((part.kind === "group" ? ranked : folders).map(stem))];
  return part.isMinor || stems.length > 2 ? stems : keyNames(part);
}

function wrapped(words, lineCount) {
  const lines = [];
  for (const word of words) {
    if (lines.length && `${lines.at(-1)}, ${word}`.length <= 22)
      lines.push(`${lines.pop()}, ${word}`);
    else if (lines.length < lineCount) lines.push(word);
    else break;
  }
  return lines;
}

function strongest(arrows, state) {
  return arrows.flatMap((arrow) => {
    const edges = passing(arrow.edges, state);
    const width = Math.min(3, 0.7 + Math.log10(1 + arrow.strength) * 0.6);
    return edges.length ? { ...arrow, width, classes: classesOf(edges) } : [];
  });
}

/** The selection's edges, each to the innermost box that shows its far end. It colours the boxes. */
function related(model, state, subject, chosen, boxes) {
  const shown = new Set(boxes.map(({ id }) => id));
  const around = new Set(model.lineage(chosen).map(({ id }) => id));
  const holder = (end) => {
    if (subject.inside.has(end)) return chosen;
    const id = model.lineage(end).find((part) => shown.has(part.id))?.id;
    return around.has(id) ? undefined : id;
  };
  const bundles = bundled(passing(subject.edges, state), holder);
  for (const each of boxes) {
    const isUsed = bundles.some(({ target }) => target === each.id);
    const isUser = bundles.some(({ source }) => source === each.id);
    const role = isUsed && isUser ? "both" : isUsed ? "used" : isUser ? "user" : "aside";
    if (each.id === chosen) each.classes.push("chosen");
    else if (!around.has(each.id) && !subject.inside.has(each.id)) each.classes.push(role);
  }
  const beside = new Set((model.lineage(chosen)[1] ?? model.root).children.map(({ id }) => id));
  const arrows = bundles
    .filter(({ source, target }) => beside.has(source) && beside.has(target))
    .map(({ source, target, edges }) => ({
      source,
      target,
      name: named(edges),
      namedAt: source === chosen ? "target" : "source",
      offset: source === chosen ? 26 : 10,
      classes: [source === chosen ? "used" : "user", ...classesOf(edges)],
    }));
  return routed(
    arrows,
    boxes.filter(({ id }) => beside.has(id)),
  );
}
