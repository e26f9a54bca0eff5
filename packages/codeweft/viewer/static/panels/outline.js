// The outline: every folder, file and symbol as a tree, with the keys of an ARIA tree.

import { element, fill, report } from "dom.js";
import { folders, symbolParts } from "tree.js";

export class Outline {
  #list;
  #choose;
  #open = new Set();
  #rows = [];
  #model;
  #roots;
  #selected;
  #turn = 0;

  constructor(list, choose) {
    this.#list = list;
    this.#choose = choose;
    list.addEventListener("keydown", (event) => this.#press(event));
  }

  /** A new selection is unfolded and scrolled to. */
  async show(model, selected) {
    const isNew = selected !== this.#selected;
    if (model !== this.#model) this.#roots = folders([...model.files.values()]);
    const target = isNew && (selected || (!this.#model && `${model.root.id}\0`));
    [this.#model, this.#selected] = [model, selected];
    for (const { index } of (target || "").matchAll(/[/#.]/g)) {
      this.#open.add(target.slice(0, index + (target[index] === "/")));
    }
    if (target) this.#open.delete(target);
    await this.#draw();
    if (isNew)
      this.#list.querySelector('[aria-selected="true"]')?.scrollIntoView({ block: "nearest" });
  }

  async #visible(parts, level, parent) {
    const rows = [];
    const sorted = parts.toSorted((a, b) => (b.kind === "folder") - (a.kind === "folder"));
    for (const part of sorted) {
      const canOpen = Boolean(part.file || part.children.length);
      const row = { part, level, parent, isOpen: canOpen ? this.#open.has(part.id) : undefined };
      const children =
        row.isOpen && part.file
          ? symbolParts(await this.#model.load(part.id), part.id)
          : part.children;
      rows.push([row], row.isOpen ? await this.#visible(children, level + 1, row) : []);
    }
    return rows.flat();
  }

  async #draw() {
    const turn = ++this.#turn;
    const rows = await this.#visible(this.#roots, 1);
    if (turn !== this.#turn) return;
    this.#rows = rows;
    const stop = rows.find(({ part }) => part.id === this.#selected) ?? rows[0];
    fill(
      this.#list,
      rows.map((row) => {
        const { part, level, isOpen } = row;
        const twist = (event) => {
          event.stopPropagation();
          this.#set(row, !isOpen);
        };
        return element(
          "li",
          {
            role: "treeitem",
            "aria-level": level,
            "aria-expanded": isOpen,
            "aria-selected": part.id === this.#selected,
            "data-key": part.id,
            title: part.id,
            tabindex: row === stop ? 0 : -1,
            style: `padding-left: ${level * 10 - 4}px`,
            click: () => this.#choose(part.id),
          },
          element("span", { class: "twist", "aria-hidden": true, click: twist }),
          part.label,
        );
      }),
    );
  }

  #set({ part }, isOpen) {
    this.#open[isOpen ? "add" : "delete"](part.id);
    this.#draw().catch(report);
  }

  #press(event) {
    const items = [...this.#list.children];
    const at = items.indexOf(event.target);
    const row = this.#rows[at];
    const go = (to) => items[to]?.focus();
    const act = {
      ArrowDown: () => go(at + 1),
      ArrowUp: () => go(at - 1),
      Home: () => go(0),
      End: () => go(items.length - 1),
      ArrowRight: () => (row.isOpen === false ? this.#set(row, true) : row.isOpen && go(at + 1)),
      ArrowLeft: () => (row.isOpen ? this.#set(row, false) : go(this.#rows.indexOf(row.parent))),
      Enter: () => this.#choose(row.part.id),
    }[event.key];
    if (!act || !row || event.altKey) return;
    event.preventDefault();
    act();
  }
}
