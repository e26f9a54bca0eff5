// One version of the graph, as the views and panels read it.

import { bundled, sum } from "drawing/edges.js";
import { architecture, descendants, leaves, symbolParts, thinned } from "tree.js";

/** Each click draws the whole map again, but what is true of a part lasts as long as the part. */
function remembered(compute) {
  const known = new WeakMap();
  return (part) => known.get(part) ?? known.set(part, compute(part)).get(part);
}

export class Model {
  parts = new Map();
  #data;
  #parents = new Map();
  #pairs = new Map();
  #symbols = new Map();

  constructor(data, answer, everything) {
    const { files, ties } = answer.result;
    const clients = new Set(ties.filter((tie) => tie[2] === "requests").map(([from]) => files[from]));
    const isDrawn = (file) => file.role === "source" || (file.role === "generated" && clients.has(file));
    const sources = files.filter(isDrawn);
    const drawn = everything || !sources.length ? files : sources;
    const paths = new Set(drawn.map((file) => file.path));
    this.#data = data;
    this.answer = answer;
    this.everything = everything;
    this.files = new Map(files.map((file) => [file.path, file]));
    this.ties = ties
      .map(([from, to, kind, basis, sites]) => ({
        source: files[from].path,
        target: files[to].path,
        kind,
        basis,
        sites,
      }))
      .filter((tie) => paths.has(tie.source) && paths.has(tie.target));
    const pairs = bundled(this.ties, (path) => path);
    const ends = pairs.flatMap((pair) => [
      [pair.source, pair],
      [pair.target, pair],
    ]);
    for (const [path, own] of Map.groupBy(ends, ([end]) => end))
      this.#pairs.set(
        path,
        own.map(([, pair]) => pair),
      );
    this.root = architecture(drawn, this.connectedness);
    this.#register(this.root);
  }

  #register(part) {
    this.parts.set(part.id, part);
    for (const child of part.children) {
      this.#parents.set(child.id, part);
      this.#register(child);
    }
  }

  /** It grows with each pair of files, or of symbols, across the part's border; slowly with a pair's sites. */
  connectedness = remembered((part) => {
    const inside = new Set(descendants(part).map(({ id }) => id));
    const files = leaves(part);
    const symbols = !files.length && this.#symbols.get(this.fileOf(part.id));
    const pairs = symbols
      ? bundled(
          [...inside].flatMap((id) => [...symbols.from(id), ...symbols.into(id)]),
          (id) => id,
        )
      : files.flatMap(({ id }) => this.#pairs.get(id) ?? []);
    const crossing = pairs.filter(
      ({ source, target }) => inside.has(source) !== inside.has(target),
    );
    return sum(crossing.map((pair) => Math.sqrt(pair.strength)));
  });

  /** The path of the file that an id lies in, if any. A path may itself hold a `#`. */
  fileOf(id) {
    for (let end = id.length; end > 0; end = id.lastIndexOf("#", end - 1)) {
      const path = id.slice(0, end);
      if (this.files.has(path)) return path;
    }
    return this.#parents.get(id)?.file?.path;
  }

  isOfTests(id) {
    return this.files.get(this.fileOf(id))?.role === "test";
  }

  labelOf(id) {
    const file = this.fileOf(id);
    if (this.parts.get(id)?.kind === "group") return this.parts.get(id).label;
    return file && file !== id ? id.slice(file.length + 1) : id;
  }

  /** Fetch the symbols of the file that an id lies in, and make them parts. */
  async load(id) {
    const path = this.fileOf(id);
    if (!path) return undefined;
    const symbols = await this.#data.symbols(path);
    const part = this.parts.get(path);
    if (!this.#symbols.has(path)) {
      this.#symbols.set(path, symbols);
      if (part) {
        part.children = symbolParts(symbols, path, (owner, parts) =>
          thinned(`${owner}#`, parts, this.connectedness),
        );
        this.#register(part);
      }
    }
    return symbols;
  }

  /** The parts that hold an id, from the innermost outward, with itself and without the root. */
  lineage(id) {
    const found = [];
    let part = this.parts.get(id) ?? this.parts.get(this.fileOf(id));
    for (; part && part !== this.root; part = this.#parents.get(part.id)) found.push(part);
    return found;
  }

  /** The edges between a part's children, bundled. */
  between = remembered((part) => {
    const holders = new Map(
      part.children.flatMap((child) => descendants(child).map(({ id }) => [id, child.id])),
    );
    const symbols = this.#symbols.get(this.fileOf(part.id));
    return bundled(symbols ? [...holders.keys()].flatMap(symbols.from) : this.ties, (id) =>
      holders.get(id),
    );
  });

  /**
   * What an id stands for, with the edges that leave and enter it. A symbol includes its members.
   * Of a file or folder, `holder` gives the largest part around a far end that lies beside it.
   */
  async subject(id) {
    const symbols = await this.load(id);
    const symbol = symbols?.byId.get(id);
    const part = id ? this.parts.get(id) : undefined;
    const paths =
      id.endsWith("/") && !part ? [...this.files.keys()].filter((path) => path.startsWith(id)) : [];
    if (!symbol && !part && !paths.length) return undefined;
    const isInCode = Boolean(symbols) && !part?.file;
    const within = symbol
      ? symbols.within(id)
      : part
        ? descendants(part).map((each) => each.id)
        : paths;
    const inside = new Set(within);
    const edges = isInCode
      ? within.flatMap((each) => [...symbols.from(each), ...symbols.into(each)])
      : this.ties;
    const around = this.lineage(id);
    const beside = (far) =>
      this.lineage(far).findLast((each) => !around.includes(each) && !each.isMinor)?.id ?? far;
    return {
      id,
      part,
      symbol,
      inside,
      isPlace: !isInCode,
      isTied: isInCode || Boolean(part) || paths.some((path) => this.parts.has(path)),
      members: symbol ? within.map((each) => symbols.byId.get(each)) : [],
      edges: edges.filter((edge) => inside.has(edge.source) !== inside.has(edge.target)),
      holder: (end) => (inside.has(end) ? id : isInCode ? end : beside(end)),
    };
  }
}
