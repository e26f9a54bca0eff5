// What TypeORM returns.

declare class Repository<T> {
  create(): T;
  save(): Promise<T>;
  find(): Promise<T[]>;
  findBy(): Promise<T[]>;
  findOne(): Promise<T>;
  findOneBy(): Promise<T>;
  findOneOrFail(): Promise<T>;
  findOneByOrFail(): Promise<T>;
}

declare class DataSource {
  getRepository<T>(target: new () => T): Repository<T>;
}
