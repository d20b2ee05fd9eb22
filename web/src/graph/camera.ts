/** Pan and zoom. Dragging and pinching are d3's; a plain wheel scrolls, as it does on a page. */
import { select, type Selection } from "d3-selection";
import { type D3ZoomEvent, zoom, zoomIdentity, zoomTransform } from "d3-zoom";
import type { Rectangle } from "./layout";

type Size = Pick<Rectangle, "width" | "height">;

const SCALES = { least: 0.002, most: 4 };
/** Of the size of the page's code, which is far larger in a talk. */
const TEXT = { legible: 0.7, usual: 0.85 };
/** The drawing's font, in its own pixels. */
const FONT_SIZE = 13;
/** Pixels kept between a node that is brought into sight and the edge of the pane. */
const MARGIN = 36;
const WHEEL_LINE = 20;

export class Camera {
  /** How the whole drawing came to be fitted in, if the user has not moved it since. */
  fitted: "asked" | "by itself" | undefined;
  readonly #zoom = zoom<SVGSVGElement, unknown>().scaleExtent([SCALES.least, SCALES.most]);
  readonly #svg: SVGSVGElement;
  readonly #selection: Selection<SVGSVGElement, unknown, null, undefined>;

  constructor(svg: SVGSVGElement, stage: SVGGElement) {
    this.#svg = svg;
    this.#selection = select(svg);
    const zooms = (event: MouseEvent) => event.ctrlKey || event.metaKey;
    this.#zoom
      .extent(() => [
        [0, 0],
        [svg.clientWidth, svg.clientHeight],
      ])
      .clickDistance(4)
      .filter((event: MouseEvent) => (event.type === "wheel" ? zooms(event) : !event.button))
      // A pinch comes as many small steps, and a mouse's notch as one large one.
      .wheelDelta(({ deltaY }: WheelEvent) => Math.max(-0.3, Math.min(0.3, -deltaY / 70)))
      .on("zoom", ({ transform }: D3ZoomEvent<SVGSVGElement, unknown>) => {
        this.fitted = undefined;
        stage.setAttribute("transform", transform.toString());
      });
    this.#selection.call(this.#zoom).on("dblclick.zoom", null);
    svg.addEventListener("wheel", (event) => {
      event.preventDefault();
      const unit = event.deltaMode ? WHEEL_LINE : 1;
      if (!zooms(event)) this.pan(-event.deltaX * unit, -event.deltaY * unit);
    });
  }

  /** In pixels of the screen. */
  pan(dx: number, dy: number): void {
    const { k } = zoomTransform(this.#svg);
    this.#zoom.translateBy(this.#selection, dx / k, dy / k);
  }

  /** Keeps a place of the old drawing where it was on the screen. */
  pin(before: Rectangle, after: Rectangle): void {
    this.#zoom.translateBy(this.#selection, before.x - after.x, before.y - after.y);
  }

  scaleBy(factor: number): void {
    this.#zoom.scaleBy(this.#selection, factor);
  }

  fit(drawing: Size, how: Camera["fitted"] = "asked"): void {
    this.#centre({ ...drawing, x: 0, y: 0 }, this.#scaleToFit(drawing));
    this.fitted = how;
  }

  /** The whole drawing if it can be read at that size, and otherwise what is around `focus`. */
  frame(drawing: Size, focus: Rectangle): void {
    if (this.#scaleToFit(drawing) >= TEXT.legible * this.codeScale)
      return this.fit(drawing, "by itself");
    const { clientWidth, clientHeight } = this.#svg;
    const k = TEXT.usual * this.codeScale;
    const within = (middle: number, length: number, room: number) =>
      length < room ? length / 2 : Math.max(room / 2, Math.min(middle, length - room / 2));
    const x = within(focus.x + focus.width / 2, drawing.width, clientWidth / k);
    const y = within(focus.y + focus.height / 2, drawing.height, clientHeight / k);
    this.#centre({ x, y, width: 0, height: 0 }, k);
  }

  /** Moves as little as will bring a place into sight, or centres one that is far away. */
  show(place: Rectangle): void {
    const { x, y, k } = zoomTransform(this.#svg);
    const shift = (start: number, length: number, room: number) => {
      const end = start + length;
      if (start >= 0 && end <= room) return 0;
      const isNear = end > -room / 4 && start < room * 1.25 && length < room - 2 * MARGIN;
      if (!isNear) return (room - start - end) / 2;
      return start < 0 ? MARGIN - start : room - MARGIN - end;
    };
    const dx = shift(x + place.x * k, place.width * k, this.#svg.clientWidth);
    const dy = shift(y + place.y * k, place.height * k, this.#svg.clientHeight);
    if (dx || dy) this.pan(dx, dy);
  }

  /** The scale at which the drawing's text is as large as the page's code. */
  get codeScale(): number {
    return parseFloat(getComputedStyle(this.#svg).fontSize) / FONT_SIZE;
  }

  #scaleToFit({ width, height }: Size): number {
    return Math.min(this.#svg.clientWidth / width, this.#svg.clientHeight / height, this.codeScale);
  }

  #centre({ x, y, width, height }: Rectangle, k: number): void {
    const transform = zoomIdentity
      .translate(this.#svg.clientWidth / 2, this.#svg.clientHeight / 2)
      .scale(k)
      .translate(-x - width / 2, -y - height / 2);
    this.#selection.call((selection) => this.#zoom.transform(selection, transform));
  }
}
