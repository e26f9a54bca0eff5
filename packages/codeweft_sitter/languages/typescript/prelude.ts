// What the standard types give back, as far as it can lead to one of the repository's own.
// A member that is not listed is still external; only its result is unknown.
// `__element`, `__index` and `__awaited` stand for `for…of`, `[]` and `await`.

type InstanceType<T> = T;
type NonNullable<T> = T;
type Omit<T> = T;
type Partial<T> = T;
type Pick<T> = T;
type Readonly<T> = T;
type Required<T> = T;

declare class Primitive {}

declare class String {
  replace(): String;
  slice(): String;
  split(): String[];
  substring(): String;
  toLowerCase(): String;
  toUpperCase(): String;
  trim(): String;
}

declare class Record<K, V> {
  __index(): V;
}

declare class Iterable<T> {
  __element(): T;
}

declare class Array<T> extends Iterable<T> {
  static from<U>(items: Iterable<U>): U[];
  __index(): T;
  at(): T;
  concat(): T[];
  every(test: (item: T) => boolean): boolean;
  filter(test: (item: T) => boolean): T[];
  find(test: (item: T) => boolean): T;
  findIndex(test: (item: T) => boolean): number;
  findLast(test: (item: T) => boolean): T;
  flatMap<U>(turn: (item: T) => U[]): U[];
  forEach(visit: (item: T) => void): void;
  join(): String;
  map<U>(turn: (item: T) => U): U[];
  pop(): T;
  reduce<U>(fold: (total: U, item: T) => U, first?: U): U;
  reverse(): T[];
  shift(): T;
  slice(): T[];
  some(test: (item: T) => boolean): boolean;
  sort(compare?: (a: T, b: T) => number): T[];
  splice(): T[];
  values(): Iterable<T>;
}

declare class Set<T> extends Iterable<T> {
  constructor(items?: Iterable<T>);
  forEach(visit: (item: T) => void): void;
  values(): Iterable<T>;
}

declare class Map<K, V> extends Iterable<[K, V]> {
  entries(): Iterable<[K, V]>;
  forEach(visit: (value: V, key: K) => void): void;
  get(): V;
  keys(): Iterable<K>;
  values(): Iterable<V>;
}

declare class Promise<T> {
  static resolve<U>(value: U): Promise<U>;
  __awaited(): T;
  catch(): Promise<T>;
  finally(): Promise<T>;
  then<U>(next: (value: T) => U | Promise<U>): Promise<U>;
}

const AsyncGenerator = Iterable;
const AsyncIterable = Iterable;
const Generator = Iterable;
const IterableIterator = Iterable;
const PromiseLike = Promise;
const ReadonlyArray = Array;
const ReadonlyMap = Map;
const ReadonlySet = Set;
const WeakMap = Map;
const WeakSet = Set;

// A package of `prelude_modules` has a namespace, so that its names are not global.
declare namespace zustand {
  class Store<T> {
    __call(): T;
    __call<U>(select: (state: T) => U): U;
    getInitialState(): T;
    getState(): T;
  }
  function create<T>(): (initial: unknown) => Store<T>;
  function create<T>(initial: () => T): Store<T>;
  const createStore = create;
}
