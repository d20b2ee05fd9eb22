/** Seeded, valid programs that are hard to print. */
import { Random } from "../support/random.js";

const NAMES = [
  "x",
  "x",
  "x_1",
  "lv",
  "lv1",
  "gv",
  "y",
  "_",
  "größe",
  "张量",
  "e\u0301",
  "metadata",
];
const CLASHING = ["TypeVar", "Module", "I", "a_rather_long_name_for_a_value"];
const FLOATS = ["0.1", "1e-5", "-0.0", "1e22", "5e-324", "0.30000000000000004", "3.0", "1e-12"];
const NON_FINITE = ['float("inf")', 'float("-inf")', 'float("nan")'];
const STRINGS = [
  '"plain"',
  "'say \"hi\"'",
  '"it\'s \\"both\\""',
  '"tab\\tline\\nend\\\\"',
  '"\\x1b[0m\\x00"',
  '"naïve 张 😀"',
  '"\\u2028\\xa0"',
  '"# no comment"',
  '""',
];
const OPERATORS = "+ - * // % / ** << & | ^ < == and or".split(" ");
const TENSOR = 'R.Tensor(("n", 4), "float32")';

const ANNOTATIONS = ['R.Tensor((n, 4), "float32")', 'R.Tensor((n * 1, 2 + 2), dtype="float32")'];
const VAGUE_ANNOTATIONS = ['R.Tensor(ndim=2, dtype="float32")', "R.Tensor((n, 4))", "R.Object"];
const INDEX_MAPS = [
  "lambda i, j: (j, i)",
  "lambda x, n_1: (x, n_1 // 2, n_1 % 2)",
  "lambda R, T: (R * 4 + T,)",
];

const indent = (lines) => lines.flatMap((line) => line.split("\n")).map((line) => `    ${line}`);

class Generator extends Random {
  comments = [];

  comment() {
    this.comments.push(`# note ${this.comments.length}.`);
    return this.comments.at(-1);
  }

  commented(line) {
    const above = this.below(6) ? [] : [this.comment()];
    return [...above, this.below(6) ? line : `${line}  ${this.comment()}`];
  }

  attribute(depth) {
    return this.oneOf(
      depth,
      () => this.pick([...FLOATS, ...NON_FINITE, ...STRINGS, "True", "-7", "T.int32(3)"]),
      () => `[${this.some(3, () => this.attribute(depth - 1)).join(", ")}]`,
      () => this.attributes(depth - 1),
    );
  }

  attributes(depth) {
    const entries = this.some(3, (index) => `"key${9 - index}": ${this.attribute(depth)}`);
    return `{${entries.join(", ")}}`;
  }

  dimension(depth) {
    return this.oneOf(
      depth,
      () => this.pick(["n", "n", "2", "7"]),
      () => `(${this.dimension(depth - 1)} ${this.pick(["+", "*"])} ${this.dimension(depth - 1)})`,
      () => `(${this.dimension(depth - 1)} ${this.pick(["//", "%"])} 3)`,
      () => `T.max(n, ${this.dimension(depth - 1)})`,
    );
  }

  annotation(depth) {
    const parts = () => this.some(3, () => `${this.annotation(depth - 1)}, `).join("");
    return this.oneOf(
      depth,
      () => this.pick(["R.Object", "R.Tensor(ndim=2)", "R.Shape([2, 3])", 'R.Prim("int32")']),
      () => `R.Tuple(${parts()})`,
      () =>
        `R.Callable((${parts()}), ${this.annotation(depth - 1)}, ${this.pick(["True", "False"])})`,
    );
  }

  /** An expression of the shape (n, 4). */
  tensor(scope, depth) {
    const inner = () => this.tensor(scope, depth - 1);
    return this.oneOf(
      depth,
      () => this.pick(scope),
      () => `R.add(${inner()}, ${inner()})`,
      () => `R.multiply(${inner()}, ${this.below(5) ? "" : `${this.comment()}\n`}${inner()})`,
      () => `(${inner()} - R.const(${this.pick([...FLOATS, ...NON_FINITE])}, "float32"))`,
      () => `R.nn.leakyrelu(${inner()}, ${this.pick(FLOATS)})`,
      () => `R.nn.dropout(${inner()}, 0.5)[${this.below(2)}]`,
      () => `cls.helper(${inner()})`,
      () => `R.call_tir(cls.kernel, (${inner()},), R.Tensor((n, 4), "float32"))`,
    );
  }

  otherValue(scope) {
    return this.pick([
      () => `R.layout_transform(${this.tensor(scope, 1)}, ${this.pick(INDEX_MAPS)})`,
      () => `R.str(${this.pick(STRINGS)})`,
      () => `R.zeros((${this.dimension(3)}, ${this.dimension(1)}), "float16")`,
      () => `R.prim_value(${this.pick(["T.int32(3)", "T.float32(0.1)", "n + 1", "-4"])})`,
      () => `R.const([[1, -2], [3, ${this.below(99)}]], "int8")`,
      () => `R.const(${this.pick(FLOATS.slice(0, 3))}, ${this.pick(['"float16"', '"float64"'])})`,
      () => `(${this.tensor(scope, 1)}, (R.shape([n, 2]),), R.dtype("int8"))`,
    ])();
  }

  binding(scope, names = NAMES) {
    if (!this.below(4)) return this.commented(`other = ${this.otherValue(scope)}`);
    const value = this.tensor(scope, this.below(4));
    if (!this.below(8)) return this.commented(`other: ${this.pick(VAGUE_ANNOTATIONS)} = ${value}`);
    // A name of the scope may be bound again.
    scope.push(
      this.pick(this.below(4) ? names : scope.filter((name) => names.includes(name)).concat("y")),
    );
    const annotation = this.below(4) ? "" : `: ${this.pick(ANNOTATIONS)}`;
    return this.commented(`${scope.at(-1)}${annotation} = ${value}`);
  }

  dataflow(scope) {
    const inner = [...scope];
    const lines = this.some(4, () => this.binding(inner)).flat();
    const output = this.pick(NAMES);
    lines.push(`${output} = R.exp(${this.tensor(inner, 1)})`);
    lines.push(...this.commented(`R.output(${output})`));
    if (!this.below(4)) lines.push(this.comment());
    scope.push(output);
    return [...this.commented("with R.dataflow():"), ...indent(lines)];
  }

  choice(scope, depth) {
    const name = this.pick(NAMES);
    const branch = () => {
      const inner = [...scope];
      const lines = this.statements(inner, depth - 1);
      return indent([...lines, ...this.commented(`${name} = ${this.tensor(inner, 1)}`)]);
    };
    const lines = [...this.commented("if flag:"), ...branch(), "else:", ...branch()];
    scope.push(name);
    return lines;
  }

  localFunction(scope) {
    const name = `local${this.below(1e6)}`;
    const parameter = this.pick(NAMES);
    const body = this.commented(`return ${this.tensor([...scope, parameter], 1)}`);
    const header = this.commented(`def ${name}(${parameter}: R.Tensor((n, 4), "float32")):`);
    return ["@R.function", ...header, ...indent(body), `called = ${name}(${this.pick(scope)})`];
  }

  statements(scope, depth) {
    const statement = () =>
      this.oneOf(
        depth,
        () => this.binding(scope),
        () => this.binding(scope, CLASHING),
        () => this.dataflow(scope),
        () => this.choice(scope, depth),
        () => this.localFunction(scope),
        () => [`cast = R.match_cast(${this.tensor(scope, 1)}, R.Tensor((k, 4), "float32"))`],
      );
    return this.some(4, statement).flat();
  }

  /** Python on values of which nothing is known, which a kernel keeps as it is written. */
  python(depth) {
    const inner = () => this.python(depth - 1);
    return this.oneOf(
      depth,
      () => this.pick(["T.vscale()", "T.tvm_warp_activemask()", "T.undef(i, 0x10, 2.50)"]),
      () => `(${inner()} ${this.pick(OPERATORS)} ${inner()})`,
      () => `(${inner()} ${this.pick(OPERATORS)} ${inner()} ${this.pick(OPERATORS)} ${inner()})`,
      () => `(${this.pick(["-", "not ", "~"])}${inner()})`,
      () => `T.filter(${inner()}, ${inner()}, note=${this.pick(STRINGS)})`,
      () => `T.address_of(A[${inner()}:${inner()}, j], (${inner()},))`,
    );
  }

  scalar(depth) {
    const inner = () => this.scalar(depth - 1);
    const condition = () => `(${inner()} ${this.pick(["<", "=="])} A[i, 0])`;
    return this.oneOf(
      depth,
      () => this.pick(["A[i, j]", "A[i, 3 - j]", "T.float32(1e-3)", 'T.Cast("float32", i)']),
      () => `(${inner()} ${this.pick(["+", "-", "*"])} ${inner()})`,
      () => `(-${inner()} / A[i, j] + 2)`,
      () => `(${inner()} if ${condition()} or not ${condition()} else ${inner()})`,
      () => `T.max(${inner()}, T.exp(${inner()}))`,
    );
  }

  kernel() {
    const value = () =>
      this.below(2) ? `T.selector(lambda x: x + ${this.python(3)})` : this.scalar(3);
    const stores = this.some(3, () => this.commented(`B[i, j] = ${value()}`)).flat();
    return [
      "@T.prim_func(private=True, s_tir=True)",
      ...this.commented("def kernel(a: T.handle, b: T.handle):"),
      ...indent([
        "m = T.int64()",
        "A = T.match_buffer(a, (m, 4))",
        "B = T.match_buffer(b, (m, 4))",
        ...this.commented("for i, j in T.grid(m, 4):"),
        ...indent([
          ...this.commented(`if T.selector(${this.python(2)}) ** T.selector(${this.python(1)}):`),
          ...indent([...stores, "pass"]),
        ]),
      ]),
    ];
  }

  main() {
    const scope = ["x"];
    const parameters = `x: ${TENSOR}, flag: R.Tensor((), "bool"), rest: ${this.annotation(3)}`;
    return [
      "@R.function",
      ...this.commented(`def main(${parameters}):`),
      ...indent([
        ...this.commented("n = T.int64()"),
        ...this.commented("k = T.int64()"),
        ...this.commented(`R.func_attr(${this.attributes(2)})`),
        ...this.commented("cls = Module"),
        ...this.statements(scope, 2),
        ...this.commented(`return (${this.tensor(scope, 2)}, rest)`),
      ]),
    ];
  }

  module() {
    const helper = [
      ...this.commented("@R.function(private=True)"),
      `def helper(R_: ${TENSOR}) -> ${TENSOR}:`,
      "    return R.tanh(R_)",
    ];
    const attributes = this.commented(`I.module_attrs(${this.attributes(1)})`);
    const members = [this.main(), helper, this.kernel()];
    members.push(...members.splice(0, this.below(3)));
    return ["@I.ir_module", "class Module:", ...indent([...attributes, ...members.flat()]), ""];
  }
}

/** Each of `comments` occurs once in `source`. */
export function generateProgram(seed) {
  const generator = new Generator(seed);
  const source = generator.module().join("\n");
  return { source, comments: generator.comments };
}
