import { readFileSync } from "node:fs";

export const example = (name) =>
  readFileSync(new URL(`../../../web/examples/${name}.py`, import.meta.url), "utf8");

/** The first screen's program. */
export const LAYER = example("layer");
export const BROKEN_LAYER = LAYER.replace("(784, 128)", "(512, 128)");

/** A function of `x`, an (n, 4) tensor, with these lines as its body. */
export const withBody = (...lines) =>
  [
    "@R.function",
    'def main(x: R.Tensor(("n", 4), "float32")):',
    ...lines.map((line) => `    ${line}`),
    "",
  ].join("\n");

/** A transformer as TVM prints one: every binding annotated, and eleven to a layer. */
export function transformer(layers) {
  const tensor = (shape) => `R.Tensor((${shape}), dtype="float32")`;
  const hidden = tensor("batch, seq, 64");
  const scores = tensor("batch, seq, seq");
  const indices = Array.from({ length: layers }, (_, index) => index);
  const weights = indices.map((i) => `wq${i}: ${tensor("64, 64")}, wo${i}: ${tensor("64, 64")}`);
  const layer = (i) => [
    `q${i}: ${hidden} = R.matmul(h${i}, wq${i}, out_dtype="void")`,
    `k${i}: ${tensor("batch, 64, seq")} = R.permute_dims(h${i}, axes=[0, 2, 1])`,
    `s${i}: ${scores} = R.matmul(q${i}, k${i}, out_dtype="void")`,
    `p${i}: ${scores} = R.nn.softmax(s${i}, axis=-1)`,
    `a${i}: ${hidden} = R.matmul(p${i}, h${i}, out_dtype="void")`,
    `r${i}: ${hidden} = R.add(a${i}, h${i})`,
    `u${i}: ${hidden} = R.matmul(r${i}, wo${i}, out_dtype="void")`,
    `g${i}: ${hidden} = R.nn.gelu(u${i})`,
    `t${i}: ${hidden} = R.tanh(r${i})`,
    `m${i}: ${hidden} = R.multiply(g${i}, t${i})`,
    `h${i + 1}: ${hidden} = R.add(m${i}, r${i})`,
  ];
  const input = tensor('"batch", "seq", 64');
  return [
    "@I.ir_module",
    "class Module:",
    "    @R.function",
    `    def forward(h0: ${input}, ${weights.join(", ")}) -> ${input}:`,
    "        batch = T.int64()",
    "        seq = T.int64()",
    "        with R.dataflow():",
    ...indices.flatMap(layer).map((line) => `            ${line}`),
    `            R.output(h${layers})`,
    `        return h${layers}`,
    "",
  ].join("\n");
}
