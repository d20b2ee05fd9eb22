/** The service worker. A new release waits until the user asks for it. */
import { effect } from "@preact/signals";
import { registerSW } from "virtual:pwa-register";
import { notify } from "./notices";
import { embedded } from "./ui";
import { main } from "./workspace";

let registration: ServiceWorkerRegistration | undefined;
let activateWaiting: (() => Promise<void>) | undefined;

/** Reloads into the newest release. Drafts are saved as the page is left. */
export async function update(): Promise<void> {
  if (!registration) return location.reload();
  if (!registration.waiting) await registration.update().catch(() => undefined);
  if (registration.waiting) {
    navigator.serviceWorker.addEventListener("controllerchange", () => location.reload());
    return activateWaiting?.();
  }
  const text = registration.installing
    ? "A newer version is on its way."
    : "No newer version was found at this address.";
  notify({ topic: "update", text });
}

function register(): void {
  activateWaiting = registerSW({
    onRegisteredSW: (_, found) => (registration = found),
    // Only the tab that asked for the update reloads.
    onNeedReload: () => undefined,
    onNeedRefresh: () =>
      notify({
        topic: "update",
        text: "A new version of the playground is ready.",
        action: { title: "Update", run: () => void reloadIntoUpdate() },
      }),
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
