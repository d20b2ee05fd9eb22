/** Where the page stores things. An embed leaves the site's storage alone. */
import { signal } from "@preact/signals";
import { type RawStorage, storageArea } from "./storage-area";
import { embedded } from "./ui";

const entryState = () => history.state as Record<string, string | undefined> | null;

/** The frame's entry in the tab's history, which outlasts a reload, and Back from another page. */
const historyEntry: RawStorage = {
  getItem: (key) => entryState()?.[key] ?? null,
  setItem: (key, value) => history.replaceState({ ...entryState(), [key]: value }, ""),
  removeItem: (key) => history.replaceState({ ...entryState(), [key]: undefined }, ""),
};

export const storage = {
  local: storageArea(() => (embedded ? undefined : localStorage)),
  tab: storageArea(() => (embedded ? historyEntry : sessionStorage)),
};

/** The browser has agreed not to erase the site's storage by itself. */
export const persistent = signal(false);

export async function askForPersistence(): Promise<void> {
  // The storage manager is missing outside a secure context, and in WebKitGTK.
  if ("storage" in navigator)
    persistent.value = await navigator.storage.persist().catch(() => false);
}
