// The repository as nested parts: folders, groups of files, files and symbols.
// A part has an id, a label, a kind and children; `symbol` or `file` is what it stands for.

const MAX_PARTS = 28;
const MAX_RANKED = 4 * MAX_PARTS; // more are split by name, or the last would lie too deep
const MOST = 0.75;
const LARGE = 0.15; // the share of the files that makes a folder a project of its own

export const leaves = (part) => (part.file ? [part] : part.children.flatMap(leaves));

export const stem = ({ label }) => label.replace(/(?<=.)\.[^.]*$/, "");

export const descendants = (part) => [part, ...part.children.flatMap(descendants)];

/** Folders and files as they are on the disk. A folder that holds only a folder joins it. */
export function folders(files, prefix = "") {
  const groups = Map.groupBy(files, ({ path }) => path.slice(prefix.length).match(/^[^/]*\/?/)[0]);
  return [...groups].map(([label, inside]) => {
    const id = prefix + label;
    if (!label.endsWith("/")) return { id, label, kind: "file", file: inside[0], children: [] };
    const children = folders(inside, id);
    const isChain = children.length === 1 && children[0].kind === "folder";
    return isChain
      ? { ...children[0], label: label + children[0].label }
      : { id, label, kind: "folder", children };
  });
}

/** The root is the folder that holds most of the code, and so is that of each large project. */
export function architecture(files, weigh) {
  const root = inward({ id: "", label: "", kind: "folder", children: folders(files) }, weigh);
  const large = root.children.filter((part) => part.kind === "folder" && share(part, root) > LARGE);
  const held = large.reduce((total, part) => total + share(part, root), 0);
  if (large.length < 2 || held < MOST || files.length <= MAX_PARTS) return root;
  const project = (part) => {
    const inner = inward(part, weigh);
    return { ...inner, label: inner.id.slice(root.id.length), isProject: true };
  };
  return { ...root, children: root.children.map((p) => (large.includes(p) ? project(p) : p)) };
}

const share = (part, whole) => leaves(part).length / leaves(whole).length;

/** The folder within that holds most of a part's files. What lies outside it becomes one part. */
function inward(whole, weigh) {
  let root = whole;
  const outside = [];
  const holdsMost = (part) => part.kind === "folder" && share(part, whole) > MOST;
  for (let inner; (inner = root.children.find(holdsMost)); root = inner) {
    outside.push(...root.children.filter((part) => part !== inner));
  }
  const children = [...tidied(root, weigh).children];
  if (outside.length) {
    const parts = outside.map((part) => ({ ...part, label: part.id }));
    const rest = group(`${whole.id}…/`, `outside ${root.id}`, parts);
    children.push(tidied({ ...rest, isMinor: true }, weigh));
  }
  return { ...root, children };
}

function tidied(part, weigh) {
  const children = part.children.map((child) => tidied(child, weigh));
  const isCrowded = children.length > MAX_PARTS;
  return {
    ...part,
    children: thinned(part.id, isCrowded ? families(part.id, children) : children, weigh),
  };
}

/** Files whose names start alike stand together: `dict.c` with `dict.h`, `t_set.c` with `t_list.c`. */
function families(folder, parts) {
  const family = (part) => (part.file && part.label.match(/^[\p{L}\d]+/u)?.[0]) || part;
  const groups = [...Map.groupBy(parts, family)];
  return groups.flatMap(([start, members]) => {
    if (members.length === 1 || members.length > parts.length / 2) return members;
    const stems = [...new Set(members.map(stem))];
    const next = new Set(stems.map((each) => each[start.length]));
    const label = stems.length === 1 ? stems[0] : `${start}${next.size === 1 ? [...next][0] : ""}*`;
    return group(`${folder}${start}*`, label, members);
  });
}

/** Never too many side by side: the least connected go into a part of their own. */
export function thinned(id, parts, weigh) {
  if (parts.length <= MAX_PARTS) return parts;
  const weights = new Map(parts.map((part) => [part, weigh(part)]));
  const ranked = parts.toSorted((a, b) => weights.get(b) - weights.get(a));
  const rest = ranked.slice(MAX_PARTS - 1);
  const split = rest.length > MAX_RANKED ? alphabetical : thinned;
  const more = group(
    `${id}…`,
    `${rest.length} more`,
    split(`${id}…`, rest, (part) => weights.get(part)),
  );
  return [...ranked.slice(0, MAX_PARTS - 1), { ...more, isMinor: true }];
}

function alphabetical(id, parts) {
  if (parts.length <= MAX_PARTS) return parts;
  const sorted = parts.toSorted((a, b) => a.label.localeCompare(b.label));
  const size = Math.max(MAX_PARTS, Math.ceil(parts.length / MAX_PARTS));
  return Array.from({ length: Math.ceil(parts.length / size) }, (_, at) => {
    const run = sorted.slice(at * size, (at + 1) * size);
    return group(
      `${id}${at}…`,
      `${run[0].label} – ${run.at(-1).label}`,
      alphabetical(`${id}${at}…`, run),
    );
  });
}

const group = (id, label, children) => ({ id, label, kind: "group", children });

export function symbolParts(symbols, id, arrange = (_, parts) => parts) {
  const owner = `${symbols.byId.get(id)?.label}.`;
  const parts = symbols.members(id).map((symbol) => ({
    id: symbol.id,
    label: symbol.label.startsWith(owner) ? symbol.label.slice(owner.length) : symbol.label,
    kind: symbol.kind,
    symbol,
    children: symbolParts(symbols, symbol.id, arrange),
  }));
  return arrange(id, parts);
}

/** The names that say most about a part: large ones that other files use. */
export function keyNames(part) {
  const names = leaves(part).flatMap(({ file }) => Object.entries(file.names ?? {}));
  const ranked = names
    .sort(([, a], [, b]) => b - a)
    .filter(([, weight]) => weight > names[0][1] / 20);
  return [...new Set(ranked.map(([name]) => name))];
}
