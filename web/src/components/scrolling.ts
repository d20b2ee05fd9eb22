/** Scrolls `box` alone. `scrollIntoView` would also move a page that embeds this one. */
export function scrollToShow(box: Element, item: Element): void {
  const [outer, inner] = [box.getBoundingClientRect(), item.getBoundingClientRect()];
  box.scrollBy(0, Math.min(inner.top - outer.top, Math.max(0, inner.bottom - outer.bottom)));
}
