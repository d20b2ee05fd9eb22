/** Seeded random pieces of programs. */

/** The generator of program `index`: mulberry32, so that each program stands by itself. */
export function randomSource(seed, index) {
  let state = Math.imul(seed, 0x9e3779b1) ^ Math.imul(index + 1, 0x85ebca6b);
  const next = () => {
    state = (state + 0x6d2b79f5) | 0;
    let t = Math.imul(state ^ (state >>> 15), 1 | state);
    t ^= t + Math.imul(t ^ (t >>> 7), 61 | t);
    return ((t ^ (t >>> 14)) >>> 0) / 2 ** 32;
  };
  const below = (count) => Math.floor(next() * count);
  return { below, chance: (p) => next() < p, pick: (list) => list[below(list.length)] };
}

export const SYMBOLS = ["n", "m", "k", "h", "w"];
export const quoted = (dim) => (/[a-z]/.test(dim) ? `"${dim}"` : dim);
/** A parameter that defines every symbol, and the statements that bring them into the body. */
export const SIZES = `sizes: R.Shape([${SYMBOLS.map(quoted).join(", ")}])`;
export const DECLARATIONS = SYMBOLS.map((name) => `${name} = T.int64()`);

const EXPRESSIONS = ["n + 1", "n * 2", "m + 3", "n * m", "n + m", "k * 4", "n // 2", "n * 2 + 1"];
const DTYPES = [
  "float32",
  "float16",
  "float64",
  "bfloat16",
  "int32",
  "int64",
  "int8",
  "uint8",
  "bool",
];

export const dtype = (random) => random.pick(DTYPES);

export function dimension(random) {
  if (random.chance(0.5))
    return String(random.pick([1, 1, 2, 3, 4, 4, 5, 6, 7, 8, 12, 16, 24, 32, 0]));
  return random.pick(random.chance(0.65) ? SYMBOLS : EXPRESSIONS);
}

export const integer = (random) =>
  String(random.pick([-3, -2, -1, -1, 0, 0, 1, 1, 1, 2, 2, 2, 3, 3, 4, 5]));

export const several = (random, most, make) =>
  Array.from({ length: random.below(most + 1) }, () => make(random));

export const tuple = (items) => `(${items.join(", ")}${items.length === 1 ? "," : ""})`;

/** The same axes in another order, perhaps with one of them split. */
function layout(random, usual) {
  const [first, second, ...spatial] = usual;
  const orders = [
    usual,
    [first, ...spatial, second].join(""),
    [...spatial, second, first].join(""),
  ];
  return random.pick(orders) + random.pick(["", "", "", "", `4${second.toLowerCase()}`, "X"]);
}

const WORDS = {
  method: ["linear", "nearest_neighbor", "cubic", "bilinear", "nearest"],
  reduction: ["mean", "sum", "none", "add", "update", "max"],
  mode: ["avg", "max", "fast", "clip", "wrap"],
  ret_type: ["both", "values", "indices"],
  output_format: ["onnx", "tensorflow"],
  indexing: ["ij", "xy"],
  pad_mode: ["constant", "reflect"],
  op_type: ["sum", "max", "mean"],
  subscripts: ["ij,jk->ik", "bij,jk", "...j,jk->...k", "bij,jk->kb", "iij,jk->i", "abc,cd->d"],
};

/** A value for a parameter of `relax.operators()`, or undefined if it is not one to make up. */
export function argumentFor(random, { name, kind, default: usual }, rank) {
  if (/sinfo|attrs_type/.test(name)) return undefined;
  if (usual === "None" && random.chance(0.15)) return "None";
  if (name.endsWith("layout")) {
    const axes = usual?.startsWith('"')
      ? usual.slice(1, -1)
      : `NC${"DHW".slice(Math.max(0, 5 - rank))}`;
    return `"${layout(random, axes)}"`;
  }
  if (name in WORDS) return `"${random.pick(WORDS[name])}"`;
  if (name.endsWith("dtype")) return `"${dtype(random)}"`;
  if (/^(True|False)$/.test(usual)) return random.pick(["True", "False"]);
  if (/^Shape/.test(kind)) {
    const dims = several(random, 4, (r) => (r.chance(0.04) ? "-1" : dimension(r)));
    return random.chance(0.5) || dims.includes("-1")
      ? tuple(dims)
      : `R.shape([${dims.join(", ")}])`;
  }
  if (/list/.test(kind) && /int/.test(kind)) {
    const isWindow = /strides|padding|dilation|_size/.test(name);
    const item = (r) => (isWindow && r.chance(0.9) ? String(1 + r.below(3)) : integer(r));
    if (random.chance(0.3)) return item(random);
    const count = isWindow && random.chance(0.8) ? Math.max(1, rank - 2) : random.below(4);
    return `[${Array.from({ length: count }, () => item(random)).join(", ")}]`;
  }
  if (/^int\b/.test(kind)) return integer(random);
  if (/^float\b/.test(kind)) return random.pick(["0.5", "0.0", "2.0", "1"]);
  return undefined;
}
