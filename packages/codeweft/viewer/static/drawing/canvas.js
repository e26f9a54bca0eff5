// Drawing a scene with Cytoscape, and moving about in it. Only this module knows the library.
//
// A scene has `boxes` (see `style.js`) and `arrows`. The camera moves to the box named by `focus`,
// or to the whole, whenever the scene's `camera` differs from the last one's.

import cytoscape from "vendor/cytoscape.esm.min.mjs";
import { byId, fill } from "dom.js";
import { CAPTION, styles } from "drawing/style.js";

const MARGIN = 18;
const DOUBLE_CLICK = 500; // milliseconds, as systems have it
const MAX_FIT = 1.25;
const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const ZOOMS = { "+": 1.25, "=": 1.25, "-": 0.8 };

// Cytoscape's ids are numbers of ours, since any text at all may be the id of a box.
export class Canvas {
  #graph;
  #scene = { boxes: [] };
  #cursor;
  #actions;

  constructor(container, actions) {
    const fixed = { autoungrabify: true, autounselectify: true, boxSelectionEnabled: false };
    this.#graph = cytoscape({ container, minZoom: 0.05, maxZoom: 3, multiClickDebounceTime: DOUBLE_CLICK, ...fixed });
    this.#actions = actions;
    this.#graph.on("tap", ({ target }) => {
      container.focus();
      actions.select(target.data("standsFor") ?? "");
    });
    this.#graph.on("dbltap", ".box", ({ target }) => actions.open(target.data("standsFor")));
    this.#graph.on("mouseover mouseout", ".box", ({ type, target }) => {
      container.style.cursor = type === "mouseover" ? "pointer" : "";
      container.title = type === "mouseover" ? target.data("standsFor") : "";
    });
    container.addEventListener("keydown", (event) => this.#press(event));
    container.addEventListener("blur", () => this.#graph.nodes().removeClass("cursor"));
    new ResizeObserver(() => this.#graph.resize()).observe(container);
  }

  restyle() {
    this.#graph.style(styles());
  }

  draw(scene) {
    const before = this.#scene;
    const boxes = new Map(scene.boxes.map((box, at) => [box.id, { ...box, key: `${at}` }]));
    const hadCursor = this.#graph.nodes(".cursor").nonempty();
    this.#scene = scene;
    this.#graph.batch(() => {
      this.#graph.elements().remove();
      this.#graph.add([
        ...[...boxes.values()].flatMap(nodes),
        ...scene.arrows.map((arrow) => edge(arrow, boxes)),
      ]);
    });
    if (scene.camera !== before.camera || !before.boxes.length)
      this.fit(scene.focus, scene.minZoom);
    if (scene.selected !== before.selected)
      this.#reveal(this.#node((this.#cursor = scene.selected)));
    if (hadCursor) this.#node(this.#cursor).addClass("cursor");
  }

  /** What would be too small to read is shown from its top left corner. */
  fit(id, minZoom = 0) {
    const graph = this.#graph.resize();
    const shown = this.#node(id).nonempty() ? this.#node(id) : graph.elements();
    if (shown.empty()) return;
    const { x1, y1, w, h } = shown.boundingBox();
    const room = { w: graph.width() - 2 * MARGIN, h: graph.height() - 2 * MARGIN };
    const zoom = Math.max(graph.minZoom(), minZoom, Math.min(MAX_FIT, room.w / w, room.h / h));
    const offset = (space, size, start) =>
      MARGIN + Math.max(0, space - size * zoom) / 2 - start * zoom;
    graph.viewport({ zoom, pan: { x: offset(room.w, w, x1), y: offset(room.h, h, y1) } });
  }

  #node(id) {
    return this.#graph.nodes(".box").filter((node) => node.data("box") === id);
  }

  #reveal(node) {
    if (node.empty()) return;
    const { x1, x2, y1, y2 } = node.renderedBoundingBox();
    // The least move that shows it. Of a box that is too large, the top left corner counts.
    const shift = (low, high, size) => Math.max(MARGIN - low, Math.min(0, size - MARGIN - high));
    const [width, height] = [this.#graph.width(), this.#graph.height()];
    if (x1 < 0 || y1 < 0 || x2 > width || y2 > height)
      this.#graph.panBy({ x: shift(x1, x2, width), y: shift(y1, y2, height) });
  }

  #press(event) {
    const { key } = event;
    const graph = this.#graph;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (key in DIRECTIONS) this.#move(...DIRECTIONS[key]);
    else if (key in ZOOMS) {
      graph.zoom({
        level: graph.zoom() * ZOOMS[key],
        renderedPosition: { x: graph.width() / 2, y: graph.height() / 2 },
      });
    } else if (key === "0") this.fit();
    else if (key === "Enter" && this.#node(this.#cursor).nonempty()) {
      this.#actions[this.#cursor === this.#scene.selected ? "open" : "select"](
        this.#node(this.#cursor).data("standsFor"),
      );
    } else return;
    event.preventDefault();
  }

  /** To the nearest box that lies that way. A frame counts as being where its title is. */
  #move(dx, dy) {
    const places = this.#scene.boxes.map((box) => ({
      box,
      x: box.x,
      y: box.isFrame ? box.y - box.h / 2 : box.y,
    }));
    const here = places.find(({ box }) => box.id === this.#cursor);
    const distance = ({ x, y }) => {
      if (!here) return y + x / 100;
      const ahead = (x - here.x) * dx + (y - here.y) * dy;
      return ahead > 1 ? ahead + 3 * Math.abs((x - here.x) * dy - (y - here.y) * dx) : Infinity;
    };
    const next =
      places
        .filter((place) => distance(place) < Infinity)
        .sort((a, b) => distance(a) - distance(b))[0] ?? here;
    if (!next) return;
    this.#cursor = next.box.id;
    this.#graph.nodes().removeClass("cursor");
    this.#reveal(this.#node(this.#cursor).addClass("cursor"));
    fill(byId("spoken"), [next.box.title, ...next.box.caption].join(", "));
  }
}

/** A label has one font, so the caption is a second node, laid over the box. */
function nodes({
  id,
  standsFor = id,
  key,
  title,
  caption,
  size,
  padding,
  x,
  y,
  w,
  h,
  classes,
  isFrame,
  depth = 0,
}) {
  const z = isFrame ? depth : 100;
  const rise = padding + size * 0.6 - h / 2;
  const made = [
    {
      data: { id: key, box: id, standsFor, text: title, size, rise, w, h, z },
      position: { x, y },
      classes: ["box", ...classes, ...(isFrame ? ["frame"] : [])],
      pannable: true,
    },
  ];
  if (caption.length) {
    made.push({
      data: { text: caption.join("\n"), w: 1, h: 1, z: z + 1 },
      position: { x, y: y + rise + size * 0.6 + (caption.length * CAPTION.height) / 2 + 1 },
      classes: ["caption", ...classes.filter((name) => name === "aside")],
    });
  }
  return made;
}

/** `points` are the start, the control points and the end. `name` stands near the end `namedAt`. */
function edge(
  { source, target, points, name, namedAt = "target", offset = 42, width = 1.3, classes },
  boxes,
) {
  const [from, to] = [boxes.get(source), boxes.get(target)];
  const data = { source: from.key, target: to.key, width, offset, z: 50 };
  if (name) data[namedAt === "source" ? "atSource" : "atTarget"] = name;
  if (points) {
    const [start, end, via] = [points[0], points.at(-1), points.slice(1, -1)];
    const [dx, dy] = [end.x - start.x, end.y - start.y];
    const length = Math.hypot(dx, dy) || 1;
    data.start = [start.x - from.x, start.y - from.y]
      .map((each) => `${each.toFixed(2)}px`)
      .join(" ");
    data.end = [end.x - to.x, end.y - to.y].map((each) => `${each.toFixed(2)}px`).join(" ");
    data.weights = via.map(({ x, y }) => ((x - start.x) * dx + (y - start.y) * dy) / length ** 2);
    data.distances = via.map(({ x, y }) => ((y - start.y) * dx - (x - start.x) * dy) / length);
  }
  return { data, classes };
}
