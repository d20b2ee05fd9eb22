import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useRef, useState } from "preact/hooks";
import type { GraphNode } from "relax-playground";
import { OutOfDate } from "../components/OutOfDate";
import { notify } from "../state/notices";
import { download } from "../state/saving";
import { main, sizes } from "../state/workspace";
import { count } from "../words";
import type { Camera } from "./camera";
import { Canvas, ZOOM_STEP } from "./Canvas";
import { exportSvg } from "./export";
import { Finder } from "./Finder";
import { groupKey, type OpenGroups } from "./groups";
import { sceneOf, useLayout } from "./use-layout";
import { isWhole, PART_SIZE, type Part, rimOf, usePart, withoutSizes } from "./use-part";
import { useTints } from "./use-tints";
import "./graph.css";

/** Above this many nodes a layout takes seconds, so the user is asked first. */
const ASK_ABOVE = 400;
/** A function that is drawn whole may grow by this factor before it is cut again. */
const GROWTH = 1.25;

const focusOnce = (button: HTMLElement | null) => button?.focus();

/** A question or a report over the drawing. */
function Note({ children }: { children: ComponentChildren }) {
  return (
    <div class="graph-note" role="alert">
      {children}
    </div>
  );
}

/** Moving the cursor to the rim of a part brings the next part. */
function Steps({ part }: { part: Part }) {
  const { first, last } = rimOf(part.graph);
  const step = (title: string, node?: GraphNode) => (
    <button
      class="link"
      aria-disabled={!node}
      onClick={() => node && part.doc === main.doc.peek() && main.reveal(node, { focus: false })}
    >
      {title}
    </button>
  );
  return (
    <>
      {step("Earlier", first)} {step("Later", last)}
    </>
  );
}

export default function GraphView() {
  const [whole, setWhole] = useState<{ subject: string; limit: number }>();
  const [askingAbout, setAskingAbout] = useState<string>();
  const [open, setOpen] = useState<OpenGroups>(new Set());
  const picked = useSignal<number>();
  const { part, isStale } = usePart(whole, open);
  const { scene, progress, cancel, retry } = useLayout(part, open);
  const tints = useTints();
  const camera = useRef<Camera>(null);
  const root = useRef<HTMLDivElement>(null);

  if (part === null) return <p class="placeholder">There is no Relax function to draw.</p>;
  if (!part) return <p class="placeholder">Loading…</p>;
  const { subject, graph } = part;
  const wantsAll = whole?.subject === subject && isWhole(graph) && graph.total > PART_SIZE;
  const isAsking = askingAbout === subject;
  const shown = scene?.part.graph ?? graph;

  /** For a button that goes away when it is pressed. */
  const andRefocus = (action: () => void) => () => {
    action();
    setAskingAbout(undefined);
    root.current?.querySelector("svg")?.focus();
  };
  const showAll = andRefocus(() => setWhole({ subject, limit: Math.ceil(graph.total * GROWTH) }));
  const showPart = andRefocus(() => setWhole(undefined));
  function toggleAll() {
    if (wantsAll) showPart();
    else if (graph.total > ASK_ABOVE) setAskingAbout(subject);
    else showAll();
  }
  const groups = graph.nodes.filter((node) => node.arguments).map(groupKey);
  const areAllOpen = groups.every((key) => open.has(key));
  function toggleGroup(call: GraphNode) {
    const next = new Set(open);
    if (!next.delete(groupKey(call))) next.add(groupKey(call));
    setOpen(next);
  }
  async function save() {
    if (!scene) return;
    const isSized = Object.keys(sizes.value).length > 0;
    const plain = isSized ? await withoutSizes(scene.part) : undefined;
    const saved = isSized ? plain && (await sceneOf(plain, open)) : scene;
    const canvas = root.current?.querySelector(".canvas");
    if (!saved || !canvas) return notify({ topic: "file", text: "The graph was not exported." });
    download(`${saved.part.graph.function}.svg`, exportSvg(saved, tints, canvas));
  }

  return (
    <div class="graph-view" ref={root} data-progress={progress}>
      <div class="graph-bar">
        <p class="graph-title">
          <code>{shown.function}</code>{" "}
          <span class="help">
            {!isWhole(shown) && `${shown.nodes.length} of `}
            {count(shown.total, "node")}
          </span>{" "}
          {!isWhole(graph) && <Steps part={part} />}{" "}
          {graph.total > PART_SIZE && (
            <button class="link" onClick={toggleAll}>
              {wantsAll ? "Show a part" : "Show all"}
            </button>
          )}
        </p>
        <div class="graph-tools">
          <Finder key={subject} part={part} picked={picked} />
          {groups.length > 0 && (
            <button class="quiet" onClick={() => setOpen(new Set(areAllOpen ? [] : groups))}>
              {areAllOpen ? "Close groups" : "Open groups"}
            </button>
          )}
          <button
            class="quiet"
            aria-label="Zoom out"
            onClick={() => camera.current?.scaleBy(1 / ZOOM_STEP)}
          >
            −
          </button>
          <button
            class="quiet"
            aria-label="Zoom in"
            onClick={() => camera.current?.scaleBy(ZOOM_STEP)}
          >
            +
          </button>
          <button class="quiet" onClick={() => scene && camera.current?.fit(scene.layout)}>
            Fit
          </button>
          <button class="quiet secondary" disabled={!scene} onClick={() => void save()}>
            Export SVG
          </button>
        </div>
      </div>
      <div class={isStale ? "graph-area stale" : "graph-area"}>
        {isAsking && (
          <Note>
            <p>Laying out {count(graph.total, "node")} can be slow.</p>
            <button class="primary" onClick={showAll}>
              Draw them all
            </button>
            <button ref={focusOnce} onClick={showPart}>
              Keep this part
            </button>
          </Note>
        )}
        {progress === "slow" && !isAsking && (
          <Note>
            <p>Laying out {count(graph.nodes.length, "node")}…</p>
            <button onClick={wantsAll ? showPart : andRefocus(cancel)}>Cancel</button>
          </Note>
        )}
        {(progress === "cancelled" || progress === "failed") && !isAsking && (
          <Note>
            <p>
              {progress === "failed"
                ? "This graph could not be laid out."
                : "The layout was cancelled."}
            </p>
            {wantsAll ? (
              <button onClick={showPart}>Keep this part</button>
            ) : (
              <button onClick={andRefocus(retry)}>Try again</button>
            )}
          </Note>
        )}
        {scene && (
          <Canvas scene={scene} camera={camera} picked={picked} toggleGroup={toggleGroup} />
        )}
      </div>
      {isStale && <OutOfDate>The program does not parse.</OutOfDate>}
    </div>
  );
}
