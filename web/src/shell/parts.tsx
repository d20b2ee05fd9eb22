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

export const PassesView = onDemand(() => import("../passes/PassesView"));
export const RunView = onDemand(() => import("../run/RunView"));
export const GraphView = onDemand(() => import("../graph/GraphView"));
export const LessonPanel = onDemand(() => import("../lessons/LessonPanel"));
export const ReferencePanel = onDemand(() => import("../reference/ReferencePanel"));
export const DiffView = onDemand(() => import("../compare/DiffView"));
export const ErrorEntry = onDemand(() => import("./ErrorEntry"));
