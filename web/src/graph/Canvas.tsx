/** The drawing under a camera, linked with the cursor in both directions. */
import type { Signal } from "@preact/signals";
import type { RefObject } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { GraphNode } from "relax-playground";
import { showPane } from "../state/ui";
import { main } from "../state/workspace";
import { Camera } from "./camera";
import { curve, Drawing, optionId } from "./Drawing";
import { Details } from "./Details";
import type { DrawnNode } from "./groups";
import { calls, nodeAt, nodeForKey, placeOf } from "./selection";
import type { Scene } from "./use-layout";
import { useTints } from "./use-tints";

export const ZOOM_STEP = 1.25;
const PAN_STEP = 60;
const PANS: Record<string, [number, number]> = {
  ArrowUp: [0, PAN_STEP],
  ArrowDown: [0, -PAN_STEP],
  ArrowLeft: [PAN_STEP, 0],
  ArrowRight: [-PAN_STEP, 0],
};

/** Under the drawing, so that it leaves the chips clear. */
function Glow({ scene, node }: { scene: Scene; node: GraphNode }) {
  const key = `${node.id}`;
  const paths = scene.layout.arrows.filter((_, index) => {
    const arrow = scene.arrows[index];
    return arrow?.from === key || arrow?.to === key;
  });
  return (
    <g class="highlight" aria-hidden="true">
      {paths.map(({ points }) => (
        <path d={curve(points) ?? ""} />
      ))}
    </g>
  );
}

function Ring({ scene, node }: { scene: Scene; node: GraphNode }) {
  const place = placeOf(scene, node);
  if (!place) return null;
  const { x, y, width, height } = place;
  const rx = node.kind === "binding" ? 8 : height / 2 + 4;
  return (
    <rect class="highlight" x={x - 4} y={y - 4} width={width + 8} height={height + 8} rx={rx} />
  );
}

/** Holds still the nearest node that both scenes have. Ids shift with edits, so it goes by name. */
function pinScene(camera: Camera, old: Scene, scene: Scene, node: GraphNode | undefined): boolean {
  const nodes = scene.nodes.filter(({ isInner }) => !isInner);
  const distance = ({ id }: GraphNode) => Math.abs(id - (node?.id ?? 0));
  for (const candidate of nodes.toSorted((a, b) => distance(a) - distance(b))) {
    const twin = old.nodes.find(({ name, isInner }) => !isInner && name === candidate.name);
    const [before, after] = [twin && placeOf(old, twin), placeOf(scene, candidate)];
    if (!before || !after || candidate.kind === "parameter") continue;
    camera.pin(before, after);
    return true;
  }
  return false;
}

interface Props {
  scene: Scene;
  camera: RefObject<Camera | null>;
  /** The id of the node that was last chosen in the graph. */
  picked: Signal<number | undefined>;
  toggleGroup: (call: GraphNode) => void;
}

export function Canvas({ scene, camera, picked, toggleGroup }: Props) {
  const svg = useRef<SVGSVGElement>(null);
  const stage = useRef<SVGGElement>(null);
  const framed = useRef<{ scene: Scene; codeScale: number; width: number }>(undefined);
  const lastSelected = useRef<DrawnNode>(undefined);
  const [size, setSize] = useState("");
  const tints = useTints();
  const drawing = useMemo(() => <Drawing scene={scene} tints={tints} />, [scene, tints]);

  const { part, layout, nodes } = scene;
  const cursor = main.cursor.value;
  const isFresh = part.doc === main.doc.value;
  // Nested calls can start at one offset, and many nodes can call one kernel, so the cursor alone
  // cannot tell which was picked.
  const isPicked = (node: GraphNode) =>
    node.id === picked.value && (node.from === cursor || calls(node, cursor));
  const selected = isFresh
    ? (nodes.find(isPicked) ?? nodeAt(scene, cursor))
    : nodes.find((node) => node === lastSelected.current);
  lastSelected.current = selected;

  useLayoutEffect(() => {
    if (!svg.current || !stage.current) return;
    camera.current = new Camera(svg.current, stage.current);
    const observer = new ResizeObserver(([entry]) =>
      setSize(`${entry?.contentRect.width} ${entry?.contentRect.height}`),
    );
    observer.observe(svg.current);
    return () => observer.disconnect();
  }, []);

  useLayoutEffect(() => {
    // On a phone the pane may be hidden, and is framed when it shows.
    if (!camera.current || !svg.current?.clientWidth) return;
    const { codeScale, fitted } = camera.current;
    const old = framed.current?.codeScale === codeScale ? framed.current.scene : undefined;
    const place = selected && placeOf(scene, selected);
    const start =
      layout.boxes[scene.boxes.findIndex(({ node }) => node && node.kind !== "parameter")];
    const isSame = old?.part.subject === part.subject && !fitted;
    const stays =
      isSame && (old.layout === layout || pinScene(camera.current, old, scene, selected));
    const isFittedAlready = old?.layout === layout && fitted === "asked";
    // The strip below grows and shrinks as the cursor moves, which must not rescale the drawing.
    const width = svg.current.clientWidth;
    const isUndisturbed = old?.layout === layout && framed.current?.width === width;
    if (isFittedAlready && !isUndisturbed) camera.current.fit(layout);
    else if (!stays && !isUndisturbed)
      camera.current.frame(layout, place ?? start ?? { ...layout, x: 0, y: 0 });
    if (place) camera.current.show(place);
    framed.current = { scene, codeScale, width };
  }, [layout, part.subject, selected?.id, size]);

  function pick(node: GraphNode | undefined, focus = false) {
    if (!node || !isFresh) return;
    picked.value = node.id;
    main.reveal(node, { focus });
  }

  /** Opens or closes a group, or shows the member that a node calls. */
  function follow(node: DrawnNode | undefined) {
    if (!node?.callee || !isFresh) return;
    pick(node);
    if (node.arguments) return toggleGroup(node);
    showPane("program");
    main.revealStart(node.callee);
  }

  const isOnHandle = ({ target }: Event) => !!(target as Element).closest(".handle");

  function nodeUnder({ target }: Event) {
    const id = (target as Element).closest<SVGElement>("[data-node]")?.dataset.node;
    return nodes.find((node) => `${node.id}` === id);
  }

  function onKeyDown(event: KeyboardEvent) {
    const { key, shiftKey, ctrlKey, metaKey, altKey } = event;
    if (ctrlKey || metaKey || altKey) return;
    const pan = shiftKey && PANS[key];
    const next = nodeForKey(nodes, selected, key);
    if (pan) camera.current?.pan(...pan);
    else if (next) pick(next);
    else if (key === "Enter") pick(selected, true);
    else if (key === " ") follow(selected);
    else if (key === "+" || key === "=") camera.current?.scaleBy(ZOOM_STEP);
    else if (key === "-") camera.current?.scaleBy(1 / ZOOM_STEP);
    else if (key === "0") camera.current?.fit(layout);
    else return;
    event.preventDefault();
  }

  return (
    <>
      <svg
        ref={svg}
        class="canvas"
        role="listbox"
        tabindex={0}
        aria-label="Nodes of the graph"
        aria-describedby="graph-keys"
        aria-activedescendant={selected && optionId(selected)}
        onKeyDown={onKeyDown}
        onClick={(event) => (isOnHandle(event) ? follow : pick)(nodeUnder(event))}
        onDblClick={(event) => isOnHandle(event) || pick(nodeUnder(event), true)}
      >
        <g ref={stage} class="stage">
          {selected && <Glow scene={scene} node={selected} />}
          {drawing}
          {selected && <Ring scene={scene} node={selected} />}
        </g>
      </svg>
      <p id="graph-keys">
        <kbd>↑</kbd> <kbd>↓</kbd> follow edges, <kbd>←</kbd> <kbd>→</kbd> step, <kbd>Enter</kbd>{" "}
        edits, <kbd>Space</kbd> opens, <kbd>Shift</kbd> and arrows pan, <kbd>+</kbd> <kbd>−</kbd>{" "}
        zoom, <kbd>0</kbd> fits
      </p>
      {selected && <Details node={selected} follow={() => follow(selected)} />}
    </>
  );
}
