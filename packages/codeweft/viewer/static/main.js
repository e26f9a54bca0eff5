// Whenever the URL or the graph changes, the whole page is drawn again from the two.

import { Canvas } from "drawing/canvas.js";
import { showChips, showForm, showTabs, showTheme, systemIsDark } from "panels/controls.js";
import { connect } from "data.js";
import { byId, fill, report } from "dom.js";
import { Model } from "model.js";
import { Outline } from "panels/outline.js";
import { panel } from "panels/details.js";
import { wireSearch } from "panels/search.js";
import { read, update } from "state.js";
import allViews from "views/all.js";
import map, { revealing } from "views/map.js";

const POLL = 1000; // milliseconds

const data = await connect();
const views = allViews.filter((view) => view.isOffered?.(data) ?? true);
const outline = new Outline(byId("outline"), choose);
const canvas = new Canvas(byId("canvas"), {
  select: (id) => (id || context.view.name !== "neighbours") && update({ selected: id }),
  open: (id) => context.view.open(id, context),
});
let context; // of what is on the screen
let latest = 0;

async function render() {
  const turn = ++latest;
  const state = read();
  const view = views.find(({ name }) => name === state.view) ?? views[0];
  if (showTheme(state)) canvas.restyle();
  showTabs(views, view);
  showForm(view, state);
  document.body.ariaBusy = true;
  try {
    const answer = await data.files(state.everything);
    const isKept =
      context?.model.answer === answer && context.model.everything === state.everything;
    const model = isKept ? context.model : new Model(data, answer, state.everything);
    if (view.selection) state.selected = await view.selection({ data, state });
    const next = { data, model, state, view, subject: await model.subject(state.selected) };
    const empty = { notice: `There is nothing to draw yet: ${answer.reason}` };
    const [scene, details] = await Promise.all([
      model.files.size || data.reach ? view.scene(next) : empty,
      panel(next),
    ]);
    await new Promise((resume) => setTimeout(resume)); // let input in between layout and drawing
    if (turn !== latest) return;
    show(next, scene, details);
    await outline.show(model, state.selected);
    report(null);
  } catch (problem) {
    if (turn === latest) report(problem);
  }
  if (turn === latest) document.body.ariaBusy = false;
}

function show(next, scene, details) {
  const { model, state, subject, view } = next;
  const isSameSubject =
    context?.state.selected === state.selected && context.state.line === state.line;
  const roles = new Set([...model.files.values()].map((file) => file.role));
  context = next;
  byId("chips").hidden = Boolean(view.hidesChips);
  showChips(
    [...model.ties, ...(subject?.edges ?? []), ...(scene.edges ?? [])],
    state,
    view.hidesTests && roles.size > 1,
  );
  const texts = {
    ...scene,
    audit: scene.audit && `${data.isLive ? "Note" : "When exported"}: ${scene.audit}.`,
  };
  for (const name of ["notice", "caption", "audit"])
    fill(byId(name), texts[name]).hidden = !texts[name];
  for (const each of scene.boxes ?? []) {
    const kind = model.answer.kinds[each.standsFor ?? each.id];
    if (typeof kind === "string") each.classes.push(kind);
  }
  fill(byId("list"), scene.list).hidden = !scene.list;
  byId("stage").hidden = Boolean(scene.list);
  canvas.draw({
    boxes: [],
    arrows: [],
    ...scene,
    camera: `${view.name} ${scene.camera}`,
    selected: state.selected,
  });
  const source = () => byId("panel").querySelector(".source");
  const scrolled = source()?.scrollTop ?? 0;
  fill(byId("panel"), details);
  if (!isSameSubject) byId("panel").scrollTop = 0;
  source()?.scrollTo(
    0,
    isSameSubject ? scrolled : (source().querySelector("mark")?.offsetTop ?? 0) - 60,
  );
}

/** On the map, what is chosen in the outline is brought into sight. */
async function choose(id) {
  await context.model.load(id).catch(report);
  const isOnMap = context.view === map && context.model.parts.has(id);
  update({
    selected: id,
    ...(isOnMap ? { open: revealing(id, context) } : { view: "neighbours" }),
  });
}

async function watch() {
  try {
    if (!context || !document.hidden) {
      const hasChanged = await data.hasChanged();
      if (hasChanged || !byId("problem").hidden) await render();
    }
  } catch (problem) {
    report(problem);
  }
  setTimeout(watch, POLL);
}

wireSearch(byId("search"), byId("hits"), data, (id) => {
  update({ view: "neighbours", selected: id });
  byId("stage").hidden = false;
  byId("canvas").focus();
});
byId("fit").addEventListener("click", () => canvas.fit());
addEventListener("hashchange", render);
systemIsDark.addEventListener("change", render);
addEventListener("keydown", (event) => {
  const isTyping = event.target instanceof HTMLInputElement;
  const state = read();
  if (event.key === "/" && !isTyping) {
    event.preventDefault();
    byId("search").focus();
    byId("search").select();
  } else if (event.key === "Escape") {
    if (isTyping) byId("canvas").focus();
    else update(state.selected ? { selected: "" } : { open: state.open.slice(0, -1) });
  } else if (!isTyping && !event.ctrlKey && !event.metaKey && !event.altKey)
    context?.view.press?.(event.key, context);
});
if (showTheme(read())) canvas.restyle();
await (data.isLive ? watch() : render());
