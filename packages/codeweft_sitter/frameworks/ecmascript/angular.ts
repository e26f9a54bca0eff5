// What Angular's injector returns.

declare function inject<T>(token: new () => T): T;
