/** The parts of the page that load on demand. */
import type { ComponentType } from "preact";
import { useEffect, useState } from "preact/hooks";

type Loader = () => Promise<{ default: ComponentType }>;

function Unavailable() {
  return (
    <p class="placeholder" role="alert">
      This part of the page did not load. <button onClick={() => location.reload()}>Reload</button>
    </p>
  );
}

function onDemand(load: Loader): ComponentType {
  let Loaded: ComponentType | undefined;
  return function Part() {
    const [, setSettled] = useState(false);
    useEffect(() => {
      void load()
        .catch(() => ({ default: Unavailable }))
        .then((module) => {
          Loaded = module.default;
          setSettled(true);
        });
    }, []);
    return Loaded ? <Loaded /> : <p class="placeholder">Loading…</p>;
  };
}

const found = import.meta.glob<{ default: ComponentType }>([
  "../graph/GraphView.tsx",
  "../lessons/LessonPanel.tsx",
  "../reference/ReferencePanel.tsx",
]);
const byPath = (path: string) => onDemand(found[path] ?? (() => Promise.reject(new Error(path))));

export const GraphView = byPath("../graph/GraphView.tsx");
export const LessonPanel = byPath("../lessons/LessonPanel.tsx");
export const ReferencePanel = byPath("../reference/ReferencePanel.tsx");
export const DiffView = onDemand(() => import("../compare/DiffView"));
export const ErrorEntry = onDemand(() => import("./ErrorEntry"));
