/** Seeded choices, for the generators of test programs. */
export class Random {
  constructor(seed) {
    this.state = Math.imul(seed + 1, 0x9e3779b1) >>> 0;
  }

  below(count) {
    this.state = (Math.imul(this.state, 1664525) + 1013904223) >>> 0;
    return Math.floor((this.state / 2 ** 32) * count);
  }

  pick(items) {
    return items[this.below(items.length)];
  }

  /** Runs one of the makers. At depth 0 it is the first, which must not recurse. */
  oneOf(depth, ...makers) {
    return (depth > 0 ? this.pick(makers) : makers[0])();
  }

  some(most, make) {
    return Array.from({ length: this.below(most + 1) }, (_, index) => make(index));
  }
}
