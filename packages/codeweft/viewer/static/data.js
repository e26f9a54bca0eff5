// Where the graph comes from: the server, or the page itself if it is an export.

import { byId } from "dom.js";

const MAX_HITS = 20;

export async function connect() {
  const packed = byId("data").textContent;
  if (!packed) return new Served();
  const text = atob(packed);
  const bytes = new Uint8Array(text.length).map((_, at) => text.charCodeAt(at));
  const unpacked = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Exported(await new Response(unpacked).json());
}

class Served {
  isLive = true;
  #version;
  #answers = new Map();

  /** Whether the graph differs from the last time that this was asked. */
  async hasChanged() {
    const before = this.#version;
    this.#version = await request("api/version");
    if (this.#version !== before) this.#answers.clear();
    return this.#version !== before;
  }

  ask(name, parameters, prepare = (answer) => answer) {
    const url = `api/${name}?${new URLSearchParams(parameters)}`;
    if (!this.#answers.has(url)) {
      const answer = request(url).then(prepare);
      answer.catch(() => this.#answers.delete(url));
      this.#answers.set(url, answer);
    }
    return this.#answers.get(url);
  }

  files(everything) {
    return this.ask("files", everything ? { everything } : {});
  }

  symbols(file) {
    return this.ask("symbols", { file }, ({ result }) => new Symbols(result));
  }

  concepts() {
    return this.ask("concepts", {});
  }

  async search(query) {
    return (await request(`api/search?${new URLSearchParams({ query })}`)).result.hits;
  }

  routes() {
    return this.ask("routes", {});
  }

  checks() {
    return this.ask("checks", {});
  }

  passages({ id }) {
    return this.ask("source", { id });
  }
}

async function request(url) {
  const token = new URLSearchParams(location.search).get("token");
  const response = await fetch(url, { headers: { Authorization: `Bearer ${token}` } }).catch(() => {
    throw new Error(
      "The server does not answer, so this may be out of date. Run `codeweft viz` again.",
    );
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

class Exported {
  isLive = false;
  #files;
  #symbols;
  #sources;
  #concepts;

  constructor({ files, symbols, sources, reach, routes, checks, concepts = [] }) {
    this.routes = () => routes;
    this.checks = checks && (() => checks);
    this.#files = files;
    this.#symbols = new Symbols(symbols);
    this.#sources = new Map(Object.entries(sources));
    this.#concepts = concepts;
    this.hasConcepts = concepts.length > 0;
    this.reach = reach;
  }

  async concepts() {
    return this.#concepts;
  }

  async files() {
    return this.#files;
  }

  async symbols() {
    return this.#symbols;
  }

  /** There is no index to rank by, so this matches ids: whole names first, then the most used. */
  async search(query) {
    const words = query.toLowerCase().split(/\s+/);
    const isExact = ({ name, label }) =>
      [name, label].some((each) => each.toLowerCase() === words[0]);
    const users = ({ id }) => this.#symbols.into(id).length;
    const isNamed = ({ label }) => label.toLowerCase().includes(words.at(-1));
    return [...this.#symbols.byId.values()]
      .filter(({ id }) => words.every((word) => id.toLowerCase().includes(word)))
      .sort((a, b) => isExact(b) - isExact(a) || isNamed(b) - isNamed(a) || users(b) - users(a))
      .slice(0, MAX_HITS);
  }

  async passages({ file }) {
    return this.#sources.get(file) ?? [];
  }
}

/** The symbols of some files, and the edges that leave or reach them. */
class Symbols {
  #members;
  #from;
  #into;

  constructor({ symbols, uses }) {
    const edges = uses.map(([source, target, kind, basis, file, lines]) => ({
      source,
      target,
      kind,
      basis,
      file,
      lines,
      sites: lines.length,
    }));
    this.byId = new Map(symbols.map((symbol) => [symbol.id, symbol]));
    this.#members = Map.groupBy(symbols, (symbol) => symbol.parent);
    this.#from = Map.groupBy(edges, (edge) => edge.source);
    this.#into = Map.groupBy(edges, (edge) => edge.target);
  }

  members = (id) => this.#members.get(id) ?? [];
  from = (id) => this.#from.get(id) ?? [];
  into = (id) => this.#into.get(id) ?? [];
  within = (id) => [id, ...this.members(id).flatMap((member) => this.within(member.id))];
}
