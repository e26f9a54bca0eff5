// How boxes and arrows look. The colours are the page's, so one style sheet holds both themes.

import { printable } from "dom.js";

const FONT = "system-ui, Segoe UI, Helvetica, Arial, sans-serif";
const TIERS = 6;
export const CAPTION = { size: 11, height: 13.5 };

const ruler = document.createElement("canvas").getContext("2d");

export function widthOf(text, size, weight = "normal") {
  ruler.font = `${weight} ${size}px ${FONT}`;
  return ruler.measureText(text).width;
}

/** On one line, and without its middle if it is too long. */
export function clipped(text, length) {
  const letters = [...printable(text).replaceAll("\n", "\\n")];
  if (letters.length <= length) return letters.join("");
  const head = Math.floor(length / 3);
  return [...letters.slice(0, head), "…", ...letters.slice(head + 1 - length)].join("");
}

/** A box that fits a title and some lines below it. Whoever lays it out adds `x` and `y`. */
export function box(id, name, lines, { size = 13, padding = 7, length = 36 } = {}) {
  const title = clipped(name, length);
  const caption = lines.filter(Boolean).map((line) => clipped(line, length));
  const width = Math.max(
    widthOf(title, size, "bold"),
    ...caption.map((line) => widthOf(line, CAPTION.size)),
  );
  const h = size * 1.2 + caption.length * CAPTION.height + 2 * padding;
  return { id, title, caption, size, padding, w: width + 2 * padding + 8, h, classes: [] };
}

export const tierClass = (tier) => `tier${Math.round(tier * (TIERS - 1))}`;

export function styles() {
  const page = getComputedStyle(document.documentElement);
  const colour = (name) => page.getPropertyValue(`--${name}`).trim();
  const painted = (name) => ({
    "line-color": colour(name),
    "line-outline-color": colour(name),
    "target-arrow-color": colour(name),
  });
  const rules = {
    "node, edge": {
      "font-family": FONT,
      "z-index-compare": "manual",
      "z-index": "data(z)",
      "overlay-opacity": 0,
    },
    node: {
      width: "data(w)",
      height: "data(h)",
      label: "data(text)",
      "text-valign": "center",
      "min-zoomed-font-size": 3,
    },
    ".box": {
      shape: "round-rectangle",
      "corner-radius": 7,
      "background-color": colour("page"),
      "border-width": 1,
      "border-color": colour("arrow"),
      color: colour("ink"),
      "font-size": "data(size)",
      "font-weight": "bold",
      "text-margin-y": "data(rise)",
    },
    ".caption": {
      events: "no",
      "background-opacity": 0,
      color: colour("faint"),
      "font-size": CAPTION.size,
      "text-wrap": "wrap",
      "line-height": CAPTION.height / CAPTION.size,
    },
    ...Object.fromEntries(
      Array.from({ length: TIERS }, (_, at) => [
        `.tier${at}`,
        { "background-color": colour(`tier${at}`) },
      ]),
    ),
    ".frame": { "background-color": colour("frame"), "background-opacity": 0.55 },
    ".marked": { "background-color": colour("tier1"), "border-width": 2 },
    edge: {
      width: "data(width)",
      ...painted("arrow"),
      "target-arrow-shape": "triangle",
      "arrow-scale": 0.9,
      events: "no",
      "curve-style": "bezier",
      "control-point-step-size": 50,
      color: colour("faint"),
      "font-size": CAPTION.size,
      "text-background-color": colour("ground"),
      "text-background-opacity": 1,
      "text-background-padding": 1,
    },
    "edge.requests": { ...painted("request"), width: 3, "target-arrow-shape": "chevron" },
    "edge.triggers": { ...painted("trigger"), "line-style": "dotted", width: 2.2 },
    "node.route": { "corner-radius": 18, "border-color": colour("request"), "border-width": 2 },
    "node.table, node.column": { shape: "barrel", "border-color": colour("table"), "border-width": 2 },
    "node.setting": { shape: "cut-rectangle", "border-color": colour("trigger"), "border-width": 2 },
    "edge[weights]": {
      "curve-style": "unbundled-bezier",
      "edge-distances": "endpoints",
      "source-endpoint": (edge) => edge.data("start"),
      "target-endpoint": (edge) => edge.data("end"),
      "control-point-weights": "data(weights)",
      "control-point-distances": "data(distances)",
    },
    "edge.angled": {
      "curve-style": "segments",
      "segment-weights": "data(weights)",
      "segment-distances": "data(distances)",
    },
    "edge[atSource]": { "source-label": "data(atSource)", "source-text-offset": "data(offset)" },
    "edge[atTarget]": { "target-label": "data(atTarget)", "target-text-offset": "data(offset)" },
    ...Object.fromEntries(
      ["used", "user", "both"].flatMap((role) => [
        [
          `node.${role}`,
          {
            "background-color": colour(`${role}-fill`),
            "border-color": colour(role),
            "border-width": 1.5,
          },
        ],
        [`edge.${role}`, { ...painted(role), color: colour(role) }],
      ]),
    ),
    "node.broken": {
      "border-color": colour("broken"),
      color: colour("broken"),
      "background-color": colour("page"),
    },
    "edge.lsp": { "line-color": colour("ground"), "line-outline-width": 2.4, width: 1.6 },
    "edge.guess": { "line-style": "dashed" },
    "node.chosen": { "border-width": 3, "border-color": colour("ink") },
    "node.aside": { "text-opacity": 0.45, "border-opacity": 0.4, "background-opacity": 0.3 },
    "node.caption.aside": { "background-opacity": 0 },
    "node.cursor": { "outline-width": 3, "outline-color": colour("accent"), "outline-offset": 3 },
  };
  return Object.entries(rules).map(([selector, style]) => ({ selector, style }));
}
