// Summing up the edges between two things, to draw them as one arrow.

// How much an edge says of which end stands on the other. Imports and types often run both ways.
const WEIGHTS = {
  imports: 0.2,
  exports: 0.2,
  type_ref: 0.1,
  accesses: 0.3,
  dispatches: 0,
  instantiates: 2,
  extends: 5,
  implements: 5,
  requests: 5,
};

export const sum = (values) => values.reduce((total, value) => total + value, 0);

export const strength = (edges) => sum(edges.map((edge) => edge.sites * (WEIGHTS[edge.kind] ?? 1)));

export const sites = (edges) => sum(edges.map((edge) => edge.sites));

/** The kinds or the bases of some edges, the strongest first. */
export function commonest(edges, field) {
  const groups = [...Map.groupBy(edges, (edge) => edge[field])];
  return groups.sort(([, a], [, b]) => strength(b) - strength(a)).map(([value]) => value);
}

/** An arrow looks like the strongest kind and basis among its edges. */
export const classesOf = (edges) => ["kind", "basis"].map((field) => commonest(edges, field)[0]);

export function named(edges) {
  const [kind, ...others] = commonest(edges, "kind");
  return others.length ? `${kind} +${others.length}` : kind;
}

/** One bundle for each pair of the things that `holder` says the ends are in. */
export function bundled(edges, holder) {
  const bundles = new Map();
  for (const edge of edges) {
    const [source, target] = [holder(edge.source), holder(edge.target)];
    if (source === undefined || target === undefined || source === target) continue;
    const key = `${source}\0${target}`;
    if (!bundles.has(key)) bundles.set(key, { source, target, edges: [] });
    bundles.get(key).edges.push(edge);
  }
  return [...bundles.values()]
    .map((bundle) => ({ ...bundle, strength: strength(bundle.edges) }))
    .sort((a, b) => b.strength - a.strength);
}
