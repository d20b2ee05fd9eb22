/** JSON in web storage, which may refuse any call. */
export interface StorageArea {
  keys(): string[];
  read(key: string): unknown;
  remove(key: string): void;
  /** Returns whether the value was stored. */
  write(key: string, value: unknown): boolean;
}

export type RawStorage = Pick<Storage, "getItem" | "setItem" | "removeItem">;

/** Even `find` may throw: a browser that blocks storage refuses to name it. */
export function storageArea(find: () => RawStorage | undefined): StorageArea {
  function attempt<T>(action: (area: RawStorage) => T): T | undefined {
    try {
      const area = find();
      return area && action(area);
    } catch {
      return undefined;
    }
  }
  return {
    keys: () => attempt((area) => Object.keys(area)) ?? [],
    read: (key) => attempt((area): unknown => JSON.parse(area.getItem(key) ?? "null")),
    remove: (key) => attempt((area) => area.removeItem(key)),
    write: (key, value) =>
      attempt((area) => {
        area.setItem(key, JSON.stringify(value));
        return true;
      }) ?? false,
  };
}
