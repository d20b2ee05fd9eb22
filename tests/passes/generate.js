/** Random models that run, with something in them for every pass, and random lists of passes. */
import { Random } from "../support/random.js";

/** Every variable holds one of these. Other shapes arise within an expression. */
const TENSOR = 'R.Tensor((n, 4), "float32")';
const QUOTED = 'R.Tensor(("n", 4), "float32")';
const SIGNATURE = `x: ${QUOTED}, w: R.Tensor((4, 4), "float32"), v: R.Tensor((4,), "float32"), c: R.Tensor((), "bool")`;
const ROWS = 3;

const indent = (lines) => lines.map((line) => `    ${line}`);

class Writer {
  constructor(random, helpers) {
    this.random = random;
    this.helpers = helpers;
    this.count = 0;
    this.symbols = ["n"];
  }

  fresh(stem) {
    return `${stem}${this.count++}`;
  }

  /** Recent variables are likelier, which makes chains. */
  operand({ tensors }) {
    return this.random.pick(this.random.below(3) ? tensors.slice(-2) : tensors);
  }

  expression(scope) {
    const { random } = this;
    const [a, b] = [this.operand(scope), this.operand(scope)];
    const constant = () =>
      `R.const(${random.pick(["0.5", "2.0", "[1.0, -2.0, 0.5, 3.0]"])}, "float32")`;
    return random.pick([
      () =>
        `R.${random.pick(["tanh", "sigmoid", "abs", "negative", "nn.relu", "nn.softmax"])}(${a})`,
      () => `R.${random.pick(["add", "subtract", "maximum"])}(${a}, ${b})`,
      () => `R.multiply(${a}, R.tanh(${b}))`,
      () =>
        `R.add(${a}, ${random.pick(["v", constant(), `R.multiply(${constant()}, ${constant()})`])})`,
      () => `R.tanh(R.matmul(${a}, w))`,
      () =>
        `R.subtract(${a}, R.${random.pick(["sum", "max", "mean"])}(${b}, axis=[1], keepdims=True))`,
      () => `R.reshape(R.abs(R.reshape(${a}, (n, 2, 2))), (n, 4))`,
      () => `R.permute_dims(R.tanh(R.permute_dims(${a})))`,
      () => `R.concat((R.split(${a}, 2, axis=1)[1], R.split(${b}, 2, axis=1)[0]), axis=1)`,
      () => `R.nn.batch_norm(${a}, v, v, v, R.exp(v), axis=1, training=False)[0]`,
      () => (scope.values.length ? random.pick(scope.values) : a),
      () => (scope.functions.length ? `${random.pick(scope.functions)}(${a})` : a),
      () => (this.helpers.length ? `Module.${random.pick(this.helpers)}(${a}, w, v, c)` : a),
    ])();
  }

  bind(scope, value, name = this.fresh("t")) {
    scope.tensors.push(name);
    return `${name} = ${value}`;
  }

  binding(scope) {
    const { random } = this;
    const a = this.operand(scope);
    const compute = () => {
      const value = this.expression(scope);
      scope.values.push(value);
      return [this.bind(scope, value)];
    };
    return random.pick([
      ...Array(6).fill(compute),
      () => [this.bind(scope, a)],
      () => {
        const pair = this.fresh("pair");
        return [
          `${pair} = (${a}, ${this.operand(scope)})`,
          this.bind(scope, `${pair}[${random.below(2)}]`),
        ];
      },
      () => {
        const constant = this.fresh("k");
        return [
          `${constant} = R.const(1.5, "float32")`,
          this.bind(scope, `R.multiply(${a}, ${constant})`),
        ];
      },
      () => {
        const [symbol, cast] = [this.fresh("m"), this.fresh("u")];
        this.symbols.push(symbol);
        return [
          `${cast} = R.match_cast(${random.below(2) ? a : `R.abs(${a})`}, R.Tensor((${symbol}, 4), "float32"))`,
          this.bind(scope, `R.match_cast(R.negative(${cast}), ${TENSOR})`),
        ];
      },
    ])();
  }

  inner({ tensors, values, functions }) {
    return { tensors: [...tensors], values: [...values], functions: [...functions] };
  }

  dataflow(scope) {
    const inner = this.inner(scope);
    const lines = [0, ...this.random.some(5, () => 0)].flatMap(() => this.binding(inner));
    const own = inner.tensors.slice(scope.tensors.length);
    const outputs = [...new Set([own.at(-1), this.random.pick(own)])];
    scope.tensors.push(...outputs);
    return ["with R.dataflow():", ...indent([...lines, `R.output(${outputs.join(", ")})`])];
  }

  choice(scope, depth) {
    const name = this.fresh("t");
    const branch = () => {
      const inner = this.inner(scope);
      return indent([
        ...this.statements(inner, depth - 1, 2),
        `${name} = ${this.expression(inner)}`,
      ]);
    };
    const lines = ["if c:", ...branch(), "else:", ...branch()];
    scope.tensors.push(name);
    return lines;
  }

  localFunction(scope, depth) {
    const [name, parameter] = [this.fresh("f"), this.fresh("p")];
    const inner = this.inner(scope);
    inner.tensors.push(parameter);
    const body = [...this.statements(inner, depth - 1, 3), `return ${this.operand(inner)}`];
    scope.functions.push(name);
    const lines = [
      "@R.function",
      `def ${name}(${parameter}: ${TENSOR}) -> ${TENSOR}:`,
      ...indent(body),
    ];
    if (this.random.below(4)) return lines;
    const alias = this.fresh("g");
    scope.functions.push(alias);
    return [...lines, `${alias} = ${name}`];
  }

  statements(scope, depth, most) {
    const plain = () => this.binding(scope);
    const block = () => this.dataflow(scope);
    const nested = [() => this.choice(scope, depth), () => this.localFunction(scope, depth)];
    return this.random
      .some(most, () =>
        this.random.oneOf(depth, plain, plain, plain, block, block, block, ...nested),
      )
      .flat();
  }

  member(name, isPrivate) {
    const scope = { tensors: ["x"], values: [], functions: [] };
    const body = [...this.statements(scope, 2, isPrivate ? 2 : 5), ...this.dataflow(scope)];
    const last = scope.tensors.at(-1);
    const result =
      isPrivate || this.random.below(2) ? last : `(${last}, ${this.random.pick(scope.tensors)})`;
    return [
      `@R.function${isPrivate ? "(private=True)" : ""}`,
      `def ${name}(${SIGNATURE})${isPrivate ? ` -> ${QUOTED}` : ""}:`,
      ...indent([
        ...this.symbols.map((symbol) => `${symbol} = T.int64()`),
        ...body,
        `return ${result}`,
      ]),
      "",
    ];
  }
}

function tensor(random, shape) {
  const length = shape.reduce((a, b) => a * b);
  return {
    dtype: "float32",
    shape,
    data: Array.from({ length }, () => random.below(200) / 100 - 1),
  };
}

/** The source of a module, and inputs for its `main`. */
export function randomModel(seed) {
  const random = new Random(seed);
  const helpers = random.some(2, (index) => `helper${index}`);
  const members = [...helpers, "main"].flatMap((name, index) =>
    new Writer(random, helpers.slice(0, index)).member(name, name !== "main"),
  );
  const condition = { dtype: "bool", shape: [], data: [random.below(2)] };
  return {
    source: ["@I.ir_module", "class Module:", ...indent(members)].join("\n"),
    inputs: [tensor(random, [ROWS, 4]), tensor(random, [4, 4]), tensor(random, [4]), condition],
  };
}

const WITH_ARGUMENTS = ["EliminateCommonSubexpr(True)", "ConvertToDataflow(1)"];

/** Any passes in any order, or tidying passes strewn along the start of the `cpu` pipeline. */
export function randomPasses(seed, catalogue) {
  const random = new Random(-seed - 2);
  const cpu = catalogue.pipelines.find(({ name }) => name === "cpu").passes;
  const plain = catalogue.passes.filter(({ parameters }) =>
    parameters.every((p) => "default" in p),
  );
  const all = [...plain.map(({ name }) => name), ...WITH_ARGUMENTS];
  const tidying = all.filter((name) => !cpu.includes(name));
  const some = (most, names) => random.some(most, () => random.pick(names));
  const bound = random.below(4) ? [] : [`BindSymbolicVars({"n": ${ROWS}})`];
  if (random.below(3) === 0) return [...bound, random.pick(all), ...some(7, all)];
  const start = cpu.slice(0, random.below(2) ? cpu.length : random.below(cpu.length));
  const strewn = start.flatMap((name) => (random.below(6) ? [name] : [name, random.pick(tidying)]));
  return [...bound, random.pick(tidying), ...some(3, tidying), ...strewn];
}
