/** Web storage, which may refuse any call. An embedded page leaves it alone. */
import { embedded } from "./ui";

function guarded(name: "localStorage" | "sessionStorage") {
  function attempt<T>(action: (area: Storage) => T): T | undefined {
    try {
      return embedded ? undefined : action(window[name]);
    } catch {
      return undefined;
    }
  }
  return {
    keys: () => attempt((area) => Object.keys(area)) ?? [],
    read: (key: string): unknown => attempt((area): unknown => JSON.parse(area.getItem(key) ?? "")),
    remove: (key: string) => attempt((area) => area.removeItem(key)),
    /** Returns whether the value was stored. */
    write: (key: string, value: unknown) =>
      attempt((area) => {
        area.setItem(key, JSON.stringify(value));
        return true;
      }) ?? false,
  };
}

export const storage = { local: guarded("localStorage"), session: guarded("sessionStorage") };
