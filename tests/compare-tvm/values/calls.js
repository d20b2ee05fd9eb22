/** Random calls of operators that can run: a call's text, and a description of each operand. */

export const python = (value) => {
  if (Array.isArray(value)) return `[${value.map(python).join(", ")}]`;
  if (typeof value === "boolean") return value ? "True" : "False";
  return value === null ? "None" : JSON.stringify(value);
};

/** A template whose values are spelled as Python's, but for those that `raw` marks. */
const py = (parts, ...values) =>
  parts.reduce((text, part, i) => text + (values[i - 1]?.raw ?? python(values[i - 1])) + part);
const raw = (text) => ({ raw: text });

function usualRange(dtype) {
  if (dtype.includes("float")) return [-2, 2];
  return dtype === "bool" ? [0, 1] : dtype.startsWith("u") ? [0, 7] : [-5, 5];
}
/** The extents of an operand may be made symbolic, unless it is `fixed`. */
const operand = (shape, dtype = "float32", range = usualRange(dtype)) => ({ shape, dtype, range });
const fixed = (...parts) => ({ ...operand(...parts), isFixed: true });

function choices({ below, pick }) {
  const between = (low, high) => low + below(high - low + 1);
  const list = (length, low = 1, high = 4) => Array.from({ length }, () => between(low, high));
  const shuffled = (items) => {
    const rest = [...items];
    return items.map(() => rest.splice(below(rest.length), 1)[0]);
  };
  const float = () => pick(["float32", "float32", "float16", "float64"]);
  const integer = () => pick(["int32", "int64", "int8", "uint8", "int16"]);
  return {
    ...{ pick, between, list, shuffled, float, integer },
    number: () => pick([float, float, integer])(),
    flag: () => pick([true, false]),
    word: (words) => raw(pick(words.split(" "))),
    shape: (low, high) => list(between(1, 3), low, high),
    axis: (s) => between(-s.length, s.length - 1),
    axes: (s) =>
      shuffled([...s.keys()])
        .slice(below(s.length))
        .map((axis) => axis - pick([0, s.length])),
    broadcast: (s) => s.slice(between(0, s.length)).map((extent) => pick([extent, extent, 1])),
  };
}

const ELEMENTWISE = [
  ({ word, list, between, number }) => [
    py`R.${word("abs negative sign square ceil floor round trunc isnan isinf isfinite nn.relu")}(a)`,
    operand(list(between(0, 3)), number()),
  ],
  ({ word, shape, float }) => [
    py`R.${word("exp erf sigmoid tanh sin cos atan sinh cosh asinh nn.gelu nn.gelu_tanh nn.selu nn.silu nn.softplus nn.leakyrelu")}(a)`,
    operand(shape(), float()),
  ],
  ({ word, shape, float }) => [
    py`R.${word("log sqrt rsqrt asin acos atanh tan")}(a)`,
    operand(shape(), float(), [-0.25, 0.9]),
  ],
  ({ word, pick, shape, number, broadcast }) => {
    const [s, dtype] = [shape(), number()];
    const name = word(
      "add subtract multiply divide floor_divide mod floor_mod minimum maximum less equal greater_equal",
    );
    const constant = py`R.const(3, ${dtype})`;
    const divisors = dtype.startsWith("u")
      ? [1, 4]
      : pick([
          [1, 4],
          [-4, -1],
        ]);
    return [
      py`R.${name}(${raw(pick(["a, b", "a, b", `a, ${constant}`, `${constant}, b`]))})`,
      operand(broadcast(s), dtype),
      operand(broadcast(s), dtype, divisors),
    ];
  },
  ({ word, pick, shape }) => {
    const [s, dtype] = [shape(), pick(["int8", "uint8"])];
    const wide = operand(s, dtype, [0, 127]);
    return [py`R.${word("add subtract multiply")}(R.add(a, a), b)`, wide, wide];
  },
  ({ word, shape, integer, broadcast }) => {
    const [s, dtype] = [shape(), integer()];
    const name = word("bitwise_and bitwise_or bitwise_xor left_shift right_shift");
    return [py`R.${name}(a, b)`, operand(s, dtype), operand(broadcast(s), dtype, [0, 3])];
  },
  ({ shape, number, broadcast }) => {
    const [s, dtype] = [shape(), number()];
    return [
      "R.where(a, b, c)",
      operand(broadcast(s), "bool"),
      operand(broadcast(s), dtype),
      operand(s, dtype),
    ];
  },
  ({ pick, shape, number }) => [
    pick(["R.clip(a, 1, 3)", py`R.astype(a, ${pick(["bool", "float16", "int32", "float64"])})`]),
    operand(shape(), number()),
  ],
  ({ pick, list, between }) => {
    const [s, axis] = [list(2, 2), between(0, 1)];
    const p = pick([[], [s[axis]]]);
    const rest = [operand(p, "float32", [0.1, 1]), operand(p, "int8")];
    return pick([
      [
        py`R.quantize(a, b, c, ${axis}, ${pick(["int8", "uint8", "int16"])})`,
        operand(s, "float32", [-40, 40]),
        ...rest,
      ],
      [
        py`R.dequantize(a, b, c, ${axis}, "float32")`,
        operand(s, pick(["int8", "uint8", "int32"])),
        ...rest,
      ],
    ]);
  },
];

const REDUCTIONS = [
  ({ word, pick, shape, axes, flag, number }, s = shape()) => [
    py`R.${word("sum prod min max")}(a, ${pick([null, axes(s)])}, ${flag()})`,
    operand(s, number()),
  ],
  ({ word, pick, shape, axes, flag, float }, s = shape()) => [
    py`R.${word("mean std variance")}(a, ${pick([null, axes(s)])}, ${flag()})`,
    operand(s, float()),
  ],
  ({ word, pick, shape, axis, flag }, s = shape()) => [
    py`R.${word("argmax argmin")}(a, ${pick([null, axis(s)])}, ${flag()})`,
    operand(s, pick(["float32", "int32"])),
  ],
  ({ word, pick, shape, axis, flag }, s = shape()) => [
    py`R.${word("cumsum cumprod")}(a, ${pick([null, axis(s)])}, None, ${flag()})`,
    operand(s, pick(["float32", "int32"]), [-2, 2]),
  ],
  ({ pick, between, shape, axis, flag }, s = shape(2, 6)) => [
    pick([
      py`R.sort(a, ${axis(s)}, ${flag()})`,
      py`R.argsort(a, ${axis(s)}, ${flag()}, "int64")`,
      py`R.topk(a, ${between(1, 2)}, ${axis(s)}, ${pick(["both", "values", "indices"])}, ${flag()})`,
      py`R.median(a, ${between(0, s.length - 1)}, ${flag()})`,
      "R.unique(a)",
      "R.nonzero(a)",
    ]),
    fixed(s, pick(["float32", "int32"])),
  ],
  ({ pick, list, between, number, broadcast }) => {
    const [batch, [m, k, n], dtype] = [list(between(0, 2)), list(3, 1, 9), number()];
    const wider = dtype.includes("float") ? "float32" : "int32";
    return [
      py`R.matmul(a, b, ${pick([null, wider])})`,
      operand(pick([[...broadcast(batch), m, k], [k]]), dtype),
      operand(pick([[...broadcast(batch), k, n], [k]]), dtype),
    ];
  },
  ({ pick, list }) => {
    const [i, j, k] = list(3, 2);
    const [subscripts, ...shapes] = pick([
      ["ij,jk", [i, j], [j, k]],
      ["...ij,...kj->...ik", [2, i, j], [2, k, j]],
      ["ii->i", [i, i]],
      ["i,j->ji", [i], [j]],
      ["...i->...", [i, j, k]],
    ]);
    const operands = raw(shapes.length > 1 ? "a, b" : "a,");
    return [py`R.einsum((${operands}), ${subscripts})`, ...shapes.map((s) => operand(s))];
  },
  ({ shape, broadcast }, s = shape(2)) => [
    "R.collapse_sum_like(a, b)",
    operand(s),
    operand(broadcast(s)),
  ],
  ({ word, shape, axis, float }, s = shape()) => [
    py`R.nn.${word("softmax log_softmax")}(a, ${axis(s)})`,
    operand(s, float()),
  ],
];

const MOVES = [
  ({ pick, shape, axis, between, shuffled, number }, s = shape()) => [
    pick([
      py`R.permute_dims(a, ${shuffled([...s.keys()])})`,
      py`R.expand_dims(a, ${axis(s)})`,
      py`R.flip(a, ${axis(s)})`,
      py`R.repeat(a, ${between(1, 3)}, ${pick([null, axis(s)])})`,
      py`R.tile(a, ${shape(1, 2)})`,
      py`R.stack((a, a, a), ${axis(s)})`,
      py`R.concat((a, a, a), ${axis(s)})`,
      "R.reshape(a, (0, -1))",
      "R.flatten(a)",
    ]),
    operand(s, number()),
  ],
  ({ pick, shape, axis }, s = shape(5, 7)) => [
    py`R.split(a, ${pick([2, 3, [1, 3], [2]])}, ${axis(s)})`,
    operand(s),
  ],
  ({ pick, shape, axes, list }, s = shape(4, 6), chosen = axes(s)) => {
    const ends = [list(chosen.length, 0, 1), chosen.map(() => pick([-1, 3, 8]))];
    const stride = pick([1, 2, -1, -2]);
    const [begin, end] = stride > 0 ? ends : ends.reverse();
    return [
      py`R.strided_slice(a, ${chosen}, ${begin}, ${end}, ${chosen.map(() => stride)})`,
      operand(s),
    ];
  },
  (
    { pick, shape, axis, list, between, number },
    s = shape(2),
    mode = pick(["fast", "clip", "wrap"]),
  ) => [
    py`R.take(a, b, ${axis(s)}, ${mode})`,
    operand(s, number()),
    operand(list(between(0, 2)), pick(["int32", "int64"]), mode === "fast" ? [0, 1] : [-6, 6]),
  ],
  ({ pick, list, axis, between }, s = list(3, 2)) => {
    const indices = (shape) => fixed(shape, "int64", [0, 1]);
    return pick([
      [py`R.gather_elements(a, b, ${axis(s)})`, operand(s), indices([2, 2, 1])],
      ["R.gather_nd(a, b)", operand(s), indices([between(1, 3), between(1, 2)])],
      ["R.index_tensor(a, (b, c))", operand(s), indices([3, 1]), indices([2])],
    ]);
  },
  ({ pick, list, flag }, s = list(2, 3), how = pick(["update", "add", "mul", "min", "max"])) => {
    const indices = (shape) => fixed(shape, "int64", [0, 2]);
    return pick([
      [py`R.scatter_elements(a, b, c, 0, ${how})`, fixed(s), indices([2, s[1]]), fixed([2, s[1]])],
      [py`R.scatter_nd(a, b, c, ${how})`, fixed(s), indices([4, 1]), fixed([4, s[1]])],
      [py`R.index_put(a, (b, c), d, ${flag()})`, fixed(s), indices([2]), indices([2]), fixed([2])],
    ]);
  },
  ({ word, list, between, number }) => [
    py`R.${word("tril triu eye_like")}(a, ${between(-2, 2)})`,
    operand(list(2), number()),
  ],
  ({ pick, list }) => [
    py`R.nn.pad(a, ${list(4, 0, 2)}, pad_mode=${pick(["constant", "reflect", "replicate", "circular"])}, pad_value=1.5)`,
    operand(list(2, 3, 5)),
  ],
];

/** An image of one to three axes, in either of the usual layouts. */
function image({ pick, between }, rank, channels, low, high) {
  const axes = "DHW".slice(3 - rank);
  const layout = pick([`NC${axes}`, `N${axes}C`]);
  const extent = (axis) => ({ N: between(1, 2), C: channels })[axis] ?? between(low, high);
  return { axes, layout, shape: [...layout].map(extent) };
}

const LAYERS = [
  (choose) => {
    const { pick, list, between } = choose;
    const [rank, [groups, inputs, outputs]] = [pick([1, 2, 2, 3]), list(3, 1, 2)];
    const { axes, layout, shape } = image(choose, rank, groups * inputs, 5, 6);
    const order = pick([`OI${axes}`, `${axes}IO`]);
    const kernel = [...order].map(
      (axis) => ({ O: groups * outputs, I: inputs })[axis] ?? between(1, 3),
    );
    return [
      py`R.nn.conv${rank}d(a, b, ${list(rank, 1, 2)}, ${list(2 * rank, 0, 2)}, ${list(rank, 1, 2)}, ${groups}, ${layout}, ${order})`,
      operand(shape),
      fixed(kernel),
    ];
  },
  ({ list, between }, rank = between(1, 2), strides = list(rank, 1, 2)) => [
    py`R.nn.conv${rank}d_transpose(a, b, ${strides}, ${list(2 * rank, 0, 1)}, ${strides.map((stride) => between(0, stride - 1))})`,
    operand([1, 2, ...list(rank, 3, 4)]),
    fixed([2, between(1, 2), ...list(rank, 1, 3)]),
  ],
  (choose) => {
    const { word, pick, list, flag } = choose;
    const rank = pick([1, 2, 2, 3]);
    const { layout, shape } = image(choose, rank, 2, 5, 6);
    return [
      py`R.nn.${word("max avg")}_pool${rank}d(a, ${list(rank, 2, 3)}, ${list(rank, 1, 3)}, ${list(2 * rank, 0, 1)}, ${list(rank, 1, 2)}, ${flag()}, ${flag()}, ${layout})`,
      operand(shape),
    ];
  },
  (choose, rank = choose.between(1, 2)) => {
    const { layout, shape } = image(choose, rank, 2, 2, 7);
    return [py`R.nn.adaptive_avg_pool${rank}d(a, ${choose.list(rank)}, ${layout})`, fixed(shape)];
  },
  (choose) => {
    const { pick, list } = choose;
    const { layout, shape } = image(choose, 2, 1, 2, 5);
    const method = pick(["nearest_neighbor", "nearest_neighbor", "linear"]);
    const mode = pick(["half_pixel", "align_corners", "asymmetric", "pytorch_half_pixel"]);
    const [height, width] = list(2, 2, 7);
    return [
      py`R.image.resize2d(a, (${height}, ${width}), None, ${layout}, ${method}, ${mode})`,
      fixed(shape),
    ];
  },
  ({ pick, list, flag }, s = [2, 4, ...list(2, 2, 3)], axes = pick([[3], [2, 3]])) => {
    const [data, channels, scales] = [s, [4], axes.map((axis) => s[axis])].map((each) =>
      operand(each),
    );
    return pick([
      [py`R.nn.layer_norm(a, b, c, ${axes})`, data, scales, scales],
      [py`R.nn.rms_norm(a, b, ${axes})`, data, scales],
      ["R.nn.group_norm(a, b, c, 2, 1, [2, 3])", data, channels, channels],
      ["R.nn.instance_norm(a, b, c, 1, [2, 3])", data, channels, channels],
      [
        py`R.nn.batch_norm(a, b, c, d, R.exp(d), 1, training=${flag()})`,
        data,
        channels,
        channels,
        channels,
      ],
    ]);
  },
  ({ pick, list, between }, rest = list(between(0, 2))) => [
    py`R.nn.nll_loss(a, b, ${raw(pick(["c", "None"]))}, ${pick(["mean", "sum", "none"])}, ${pick([-100, 1])})`,
    operand([3, 4, ...rest]),
    operand([3, ...rest], "int64", [0, 3]),
    operand([4], "float32", [0.5, 2]),
  ],
];

const FAMILIES = [...ELEMENTWISE, ...REDUCTIONS, ...MOVES, ...LAYERS];

/** The operands are called `a`, `b` and so on. */
export function randomCall(random) {
  const [call, ...operands] = random.pick(FAMILIES)(choices(random));
  return { call, operands };
}
