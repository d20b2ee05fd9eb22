import { h, render } from "preact";
import { Drawing, type Tints } from "./Drawing";
import type { Scene } from "./use-layout";

const SVG = "http://www.w3.org/2000/svg";
/** All that graph.css sets. Each is inherited, so it is written only where it changes. */
const PROPERTIES = [
  "fill",
  "fill-opacity",
  "stroke",
  "stroke-width",
  "stroke-dasharray",
  "stroke-linecap",
  "stroke-linejoin",
  "font-family",
  "font-size",
  "font-style",
  "font-weight",
];
const PAGE_ATTRIBUTES = ["class", "role", "aria-hidden", "data-node"];

function copyStyles(original: Element, copy: Element, inherited: string[]): void {
  const style = getComputedStyle(original);
  const values = PROPERTIES.map((name) => style.getPropertyValue(name));
  PROPERTIES.forEach((name, index) => {
    if (values[index] !== inherited[index]) copy.setAttribute(name, values[index] ?? "");
  });
  for (const name of PAGE_ATTRIBUTES) copy.removeAttribute(name);
  const copies = [...copy.children];
  [...original.children].forEach((child, index) =>
    copyStyles(child, copies[index] ?? copy, values),
  );
}

function element(name: string, attributes: Record<string, string | number>): Element {
  const made = document.createElementNS(SVG, name);
  for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, `${value}`);
  return made;
}

/** The scene as a file that needs no style sheet, in the colours that it would have in `canvas`. */
export function exportSvg(scene: Scene, tints: Tints, canvas: Element): Blob {
  const stage = canvas.appendChild(element("g", {}));
  render(h(Drawing, { scene, tints }), stage);
  const copy = stage.cloneNode(true) as Element;
  copyStyles(stage, copy, []);
  stage.remove();
  const { width, height } = scene.layout;
  const title = `The dataflow graph of ${scene.part.graph.function}`;
  const svg = element("svg", { width, height, viewBox: `0 0 ${width} ${height}` });
  const fill = getComputedStyle(document.body).backgroundColor;
  const heading = Object.assign(element("title", {}), { textContent: title });
  svg.append(heading, element("rect", { width, height, fill }), copy);
  // A string in a program may hold characters that XML forbids.
  const text = new XMLSerializer().serializeToString(svg).replace(/[\p{Cc}\ufffe\uffff]/gu, " ");
  return new Blob([text], { type: "image/svg+xml" });
}
