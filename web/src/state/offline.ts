/** The service worker. A new release waits until the user asks for it. */
import { effect } from "@preact/signals";
import { registerSW } from "virtual:pwa-register";
import { notify } from "./notices";
import { embedded } from "./ui";
import { main } from "./workspace";

let registration: ServiceWorkerRegistration | undefined;
let activateWaiting: (() => Promise<void>) | undefined;

/** The service worker looks here for a file that is not of its own release; see vite.config.ts. */
const EARLIER_FILES = "relax-playground.earlier";

/** Other tabs go on with this release, and have yet to load some of its parts. */
async function keepFilesForOtherTabs(scope: string): Promise<void> {
  await caches.delete(EARLIER_FILES);
  const kept = await caches.open(EARLIER_FILES);
  for (const name of (await caches.keys()).filter((each) => each.endsWith(scope))) {
    const cache = await caches.open(name);
    for (const request of await cache.keys()) {
      const response = await cache.match(request);
      if (response) await kept.put(request, response);
    }
  }
}

function offerUpdate(text: string, run = update): void {
  const action = { title: "Update", run: () => void run() };
  notify({ topic: "update", lasting: true, aboutPage: true, text, action });
}

/** Reloads into the newest release. Drafts are saved as the page is left. */
export async function update(): Promise<void> {
  if (!registration) return location.reload();
  const reached = registration.waiting ?? (await registration.update().catch(() => undefined));
  if (registration.waiting) {
    // A full disk is no reason to refuse the update: a part that does not load offers a reload.
    await keepFilesForOtherTabs(registration.scope).catch(() => undefined);
    navigator.serviceWorker.addEventListener("controllerchange", () => location.reload());
    return activateWaiting?.();
  }
  const say = (text: string) => notify({ topic: "update", text });
  if (!reached) offerUpdate("The site could not be reached. Try again when you are online.");
  else if (registration.installing) say("A newer version is on its way.");
  else say("No newer version was found at this address.");
}

function register(): void {
  activateWaiting = registerSW({
    onRegisteredSW: (_, found) => (registration = found),
    // Only the tab that asked for the update reloads.
    onNeedReload: () => undefined,
    onNeedRefresh: () => offerUpdate("A new version of the playground is ready.", reloadIntoUpdate),
  });
}

async function reloadIntoUpdate(): Promise<void> {
  // Another tab may have let the new release in already.
  if (registration?.waiting) await update();
  else location.reload();
}

export function workOffline(): void {
  if (embedded) return;
  // The first screen has the network to itself.
  const stop = effect(() => {
    if (!main.report.value) return;
    setTimeout(register, 1000);
    stop();
  });
}
