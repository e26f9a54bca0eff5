// A symbol's source, coloured, with its line numbers.

import { counted, element, note } from "dom.js";

const MAX_LINES = 2000;

/** Each line as its runs of one class, by its number. */
function linesOf(passages) {
  const lines = new Map();
  for (const { line, text, runs } of passages) {
    const letters = [...text];
    let [at, number] = [0, line];
    lines.set(number, []);
    for (const [length, name] of [...runs, [letters.length, ""]]) {
      const pieces = letters.slice(at, (at += length)).join("").split("\n");
      pieces.forEach((piece, index) => {
        if (index) lines.set(++number, []);
        if (piece) lines.get(number).push([piece, name]);
      });
    }
  }
  return lines;
}

const textOf = (runs) => runs.map(([text]) => text).join("");

function coloured(runs, indent) {
  return runs.map(([text, name]) => {
    const rest = text.slice(Math.max(0, indent));
    indent -= text.length;
    return name ? element("span", { class: name }, rest) : rest;
  });
}

export async function source(data, symbol, marked) {
  const [first, last] = [symbol.firstLine ?? symbol.line, symbol.endLine ?? Infinity];
  const own = [...linesOf(await data.passages(symbol))].filter(
    ([number]) => data.isLive || (number >= first && number <= last),
  );
  if (!own.length)
    return note(
      data.isLive ? "Its source could not be read." : "This export does not hold its source.",
    );
  const shown = own.sort(([a], [b]) => a - b).slice(0, MAX_LINES);
  const indents = shown.map(([, runs]) => textOf(runs).search(/\S/)).filter((at) => at >= 0);
  const indent = Math.min(...indents);
  const rows = shown.map(([number, runs]) =>
    element(
      "div",
      { "data-line": number },
      element(number === marked ? "mark" : "span", {}, coloured(runs, indent)),
    ),
  );
  const end = shown.at(-1)[0];
  const attributes = { class: "source", tabindex: 0, role: "group", "aria-label": "Source" };
  return [
    element("pre", { ...attributes, "data-key": "source" }, rows),
    symbol.endLine > end && note(`${counted(symbol.endLine - end, "more line")} not shown.`),
  ];
}
