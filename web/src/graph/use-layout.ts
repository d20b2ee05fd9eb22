import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { type Diagram, diagramOf, planOf } from "./diagram";
import { type OpenGroups, spliceGroups } from "./groups";
import type { Layout } from "./layout";
import type { Part } from "./use-part";

export interface Scene extends Diagram {
  part: Part;
  layout: Layout;
}

export type Progress = "done" | "working" | "slow" | "cancelled" | "failed";

/** In milliseconds: the pause in typing that a new layout waits for, and when to offer Cancel. */
const PAUSE = 250;
const SLOW = 400;

let idleWorker: Worker | undefined;

/** Returns a function that stops the work, which only the end of the worker can do. */
function startLayout(plan: string, finish: (layout?: Layout) => void): () => void {
  let worker: Worker | undefined =
    idleWorker ?? new Worker(new URL("./layout.ts", import.meta.url), { type: "module" });
  idleWorker = undefined;
  worker.onmessage = ({ data }: MessageEvent<Layout>) => {
    [idleWorker, worker] = [worker, undefined];
    finish(data);
  };
  worker.onerror = (event) => {
    event.preventDefault();
    worker?.terminate();
    finish();
  };
  worker.postMessage(JSON.parse(plan));
  return () => worker?.terminate();
}

/** Undefined if it could not be laid out. */
export function sceneOf(part: Part, open: OpenGroups): Promise<Scene | undefined> {
  const diagram = diagramOf(spliceGroups(part.graph, open));
  return new Promise((resolve) =>
    startLayout(JSON.stringify(planOf(diagram)), (layout) =>
      resolve(layout && { ...diagram, part, layout }),
    ),
  );
}

/** The part with its layout. The last scene stays until the next is ready. */
export function useLayout(part: Part | null | undefined, open: OpenGroups) {
  const diagram = useMemo(() => part && diagramOf(spliceGroups(part.graph, open)), [part, open]);
  const plan = useMemo(() => diagram && JSON.stringify(planOf(diagram)), [diagram]);
  const [done, setDone] = useState<{ plan: string; layout: Layout }>();
  const [progress, setProgress] = useState<Progress>("working");
  const [attempt, setAttempt] = useState(0);
  const stop = useRef<() => void>(undefined);
  const last = useRef<Scene>(undefined);
  const isReady = !!done && done.plan === plan;

  useEffect(() => {
    if (!plan || isReady) return;
    setProgress("working");
    const isTyping = last.current && last.current.part.doc !== part?.doc;
    let stopWorker: (() => void) | undefined;
    const finish = (layout?: Layout) => {
      clearTimeout(timer);
      if (layout) setDone({ plan, layout });
      setProgress(layout ? "working" : "failed");
    };
    const begin = () => {
      stopWorker = startLayout(plan, finish);
      timer = setTimeout(() => setProgress("slow"), SLOW);
    };
    let timer = setTimeout(begin, isTyping ? PAUSE : 0);
    return (stop.current = () => {
      clearTimeout(timer);
      stopWorker?.();
    });
  }, [plan, attempt]);

  last.current = useMemo(() => {
    if (!part || !diagram) return undefined;
    return isReady ? { ...diagram, part, layout: done.layout } : last.current;
  }, [diagram, done]);

  return {
    scene: last.current,
    progress: isReady || !plan ? "done" : progress,
    cancel: () => {
      stop.current?.();
      setProgress("cancelled");
    },
    retry: () => setAttempt(attempt + 1),
  };
}
