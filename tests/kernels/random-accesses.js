/** Seeded loop nests around one access, each with its text and the indices that it really takes. */
import { Random } from "../support/random.js";

const floorDiv = (a, b) => Math.floor(a / b);
const ARITHMETIC = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "//": floorDiv,
  "%": (a, b) => a - floorDiv(a, b) * b,
};
const RELATIONS = {
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
  "==": (a, b) => a === b,
  "!=": (a, b) => a !== b,
};
const CONNECTIVES = { and: (a, b) => a && b, or: (a, b) => a || b };

/** An expression is its text, and its value given those of the variables. */
const literal = (value) => ({ text: `${value}`, at: () => value });
const variable = (name) => ({ text: name, at: (values) => values[name] });
const binary = (table, sign, a, b) => ({
  text: `(${a.text} ${sign} ${b.text})`,
  at: (values) => table[sign](a.at(values), b.at(values)),
});
const call = (name, a, b) => ({
  text: `T.${name}(${a.text}, ${b.text})`,
  at: (values) => Math[name](a.at(values), b.at(values)),
});

class Nest extends Random {
  lines = [];
  /** Each takes the values so far to those of every round that it lets through. */
  stages = [];
  names = [];
  depth = 1;

  index(depth) {
    const name = () => variable(this.pick(this.names));
    const inner = () => this.index(depth - 1);
    return this.oneOf(
      depth,
      name,
      () => binary(ARITHMETIC, this.pick(["+", "-"]), inner(), literal(this.below(3))),
      () => binary(ARITHMETIC, this.pick(["+", "+", "-"]), inner(), inner()),
      () => binary(ARITHMETIC, this.pick(["*", "//", "%"]), inner(), literal(2 + this.below(3))),
      () => call(this.pick(["min", "max"]), inner(), this.pick([name(), literal(this.below(6))])),
    );
  }

  condition(depth) {
    const limit = () => this.pick([literal(this.below(8)), this.index(1)]);
    const inner = () => this.condition(depth - 1);
    const comparison = () =>
      binary(RELATIONS, this.pick(Object.keys(RELATIONS)), this.index(1), limit());
    return this.oneOf(depth, comparison, comparison, () =>
      binary(CONNECTIVES, this.pick(["and", "or"]), inner(), inner()),
    );
  }

  line(text) {
    this.lines.push("    ".repeat(this.depth) + text);
    if (text.endsWith(":")) this.depth++;
  }

  loop(name) {
    const first = this.pick([0, 0, 0, 1, 2]);
    const step = this.pick([1, 1, 1, 2, 3]);
    const end = this.names.length && this.below(2) ? this.index(1) : literal(2 + this.below(6));
    this.line(`for ${name} in range(${first}, ${end.text}, ${step}):`);
    this.stages.push((values) =>
      Array.from({ length: Math.ceil((end.at(values) - first) / step) }, (_, round) => ({
        ...values,
        [name]: first + round * step,
      })),
    );
    this.names.push(name);
  }

  keep(condition, holds) {
    this.stages.push((values) => (condition.at(values) === holds ? [values] : []));
  }

  guard() {
    const condition = this.condition(1);
    const holds = this.below(3) > 0;
    this.line(`if ${condition.text}:`);
    if (!holds) {
      this.line("T.evaluate(0)");
      this.depth--;
      this.line("else:");
    }
    this.keep(condition, holds);
  }

  define(name, spell) {
    const value = this.index(1);
    this.line(spell(value.text));
    this.stages.push((values) => [{ ...values, [name]: value.at(values) }]);
    this.names.push(name);
  }

  block() {
    const condition = this.condition(0);
    this.line('with T.sblock("b"):');
    this.define("v", (value) => `v = T.axis.spatial(64, ${value})`);
    this.line(`T.where(${condition.text})`);
    this.keep(condition, true);
  }

  access() {
    const index = this.index(2);
    const condition = this.condition(0);
    const load = `A[${index.text}]`;
    const choice = this.below(4);
    const branches = choice ? `0, ${load}` : `${load}, 0`;
    if (choice < 2) this.keep(condition, choice === 0);
    this.line(`B[0] = ${choice < 2 ? `T.if_then_else(${condition.text}, ${branches})` : load}`);
    return index;
  }
}

/** With `isSymbolic`, the extent and the loops may mention the size `n`. */
export function randomAccess(seed, isSymbolic) {
  const nest = new Nest(seed);
  if (isSymbolic) nest.names.push("n");
  for (const name of ["i", "j", "k"].slice(0, 1 + nest.below(3))) {
    nest.loop(name);
    if (!nest.below(3)) nest.guard();
  }
  if (!nest.below(4)) nest.define("x", (value) => `x${nest.pick([": T.let", ""])} = ${value}`);
  if (!nest.below(3)) nest.block();
  const index = nest.access();
  const extent = isSymbolic && nest.below(4) ? variable("n") : literal(3 + nest.below(10));
  const source = [
    "@T.prim_func(s_tir=True, check_well_formed=False)",
    'def f(a: T.handle, n: T.int32, B: T.Buffer((1,), "int32")):',
    `    A = T.match_buffer(a, (${extent.text},), "int32")`,
    ...nest.lines,
  ].join("\n");
  const run = (n) => ({
    extent: extent.at({ n }),
    indices: nest.stages.reduce((all, stage) => all.flatMap(stage), [{ n }]).map(index.at),
  });
  return { source, run };
}
