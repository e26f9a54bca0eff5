// The search box, with the keys of an ARIA combobox.

import { element, fill, report } from "dom.js";

const PAUSE = 120; // milliseconds without a key, after which it searches

export function wireSearch(input, list, data, choose) {
  let hits = [];
  let active = 0;
  let answered = "";
  let timer;

  function show(isOpen) {
    const rows = hits.map((hit, at) =>
      element(
        "li",
        {
          id: `hit${at}`,
          role: "option",
          "aria-selected": at === active,
          mousedown: (event) => pick(hit, event),
        },
        element("b", {}, hit.label),
        " ",
        element("span", { class: "faint" }, `${hit.kind} · ${hit.file}:${hit.line}`),
      ),
    );
    fill(list, rows.length ? rows : element("li", { class: "faint" }, "No hits")).hidden = !isOpen;
    input.setAttribute("aria-expanded", isOpen);
    input.setAttribute("aria-activedescendant", isOpen && rows.length ? `hit${active}` : "");
    rows[active]?.scrollIntoView({ block: "nearest" });
  }

  function pick(hit, event) {
    event.preventDefault();
    show(false);
    choose(hit.id);
  }

  /** Gives false if more was typed in the meantime. */
  async function search() {
    clearTimeout(timer);
    const query = input.value.trim();
    const found = query ? await data.search(query).catch(report) : [];
    if (!found || query !== input.value.trim()) return false;
    [hits, active, answered] = [found, 0, query];
    show(Boolean(query) && document.activeElement === input);
    return true;
  }

  input.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(search, PAUSE);
  });
  input.addEventListener("blur", () => show(false));
  input.addEventListener("keydown", async (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && hits.length) {
      event.preventDefault();
      active = (active + step + hits.length) % hits.length;
      show(true);
    } else if (event.key === "Enter" && !event.isComposing) {
      const isCurrent = (answered === input.value.trim() && !list.hidden) || (await search());
      if (isCurrent && hits.length) pick(hits[active], event);
    }
  });
}
