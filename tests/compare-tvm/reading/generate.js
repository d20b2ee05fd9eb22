/** Random programs: an operator's example with its tensors and arguments changed, and more calls. */
import { examples } from "../../operators/examples.js";
import { calleeProgram } from "./callees.js";
import * as values from "../random.js";

const TENSOR = /R\.Tensor\(\((.*?),?\), "(\w+)"\)/g;
const MAIN =
  /^( *)@R\.function.*\n *def main\((.*)\):\n(?: *\w+ = (?:T\.int64\(\)|Module)\n)* *(y = )?(.*)\n.*\n$/m;
const INFOS = `    I.module_global_infos({"vdevice": [I.vdevice("llvm"), I.vdevice("cuda")], "mesh": [R.device_mesh((2, 2), I.Range(0, 4))]})\n`;

/** The parts of `text` between its outermost commas. */
function splitArguments(text) {
  const parts = [""];
  let depth = 0;
  for (const [token] of text.matchAll(/"[^"]*"|lambda.*?:|./g)) {
    if ("([".includes(token)) depth++;
    if (")]".includes(token)) depth--;
    if (token === "," && depth === 0) parts.push("");
    else parts[parts.length - 1] += token;
  }
  return parts.map((part) => part.trim()).filter(Boolean);
}

function readExample(operator) {
  const source = examples.get(operator.name.replace(/^R\./, ""));
  const found = MAIN.exec(source);
  let [, , signature, isBound, call] = found;
  // An example may name a tensor as we name a dimension.
  for (const name of values.SYMBOLS.filter((symbol) =>
    new RegExp(`\\b${symbol}:`).test(signature),
  )) {
    const use = new RegExp(`(?<![\\w."])${name}\\b(?![="])`, "g");
    [signature, call] = [signature, call].map((text) => text.replace(use, `${name}_tensor`));
  }
  return { operator, preamble: source.slice(0, found.index), signature, call, isBound };
}

/** Changes the tensors of one program: alike where they were alike, and a few on their own. */
function tensorChanger(random, flavour) {
  const alike = new Map();
  const consistently = (old, chance, make) => {
    if (!alike.has(old)) alike.set(old, random.chance(chance) ? make(random) : old);
    return alike.get(old);
  };
  return (_, shape, oldDtype) => {
    const dims = splitArguments(shape.replaceAll('"', "")).map((dim) =>
      random.chance(0.04) ? values.dimension(random) : consistently(dim, 0.4, values.dimension),
    );
    if (random.chance(0.06)) dims.splice(random.below(dims.length), 1);
    if (random.chance(0.06))
      dims.splice(random.below(dims.length + 1), 0, values.dimension(random));
    const dtype = random.chance(0.04)
      ? values.dtype(random)
      : consistently(oldDtype, 0.15, values.dtype);
    const extents = values.tuple(dims.map(values.quoted));
    if (flavour === "mesh") {
      const shard = () =>
        dims.length && random.chance(0.5) ? `S[${random.below(dims.length)}]` : "R";
      return `R.DTensor(${extents}, "${dtype}", "mesh[0]", "${shard()}, ${shard()}")`;
    }
    const known = random.below(100);
    const parts = [known < 84 ? extents : known < 93 ? `ndim=${dims.length}` : ""];
    if (!random.chance(0.06)) parts.push(`dtype="${dtype}"`);
    if (flavour === "devices" && random.chance(0.7)) {
      parts.push(`vdevice="${random.chance(0.8) ? "llvm" : "cuda"}"`);
    }
    return `R.Tensor(${parts.filter(Boolean).join(", ")})`;
  };
}

function changeCall(random, { operator, call, signature }) {
  const [, callee, inside] = /^(R\.[\w.]+)\((.*)\)$/.exec(call) ?? [];
  if (callee !== operator.name) return call.replace(/\d/, () => values.integer(random));
  const rank = splitArguments(/\(\((.*?)\), /.exec(signature)?.[1] ?? "").length;
  const written = splitArguments(inside).map((argument) =>
    argument.replace(/(?<![\w."])-?\d+(?![\w."])/g, (old) =>
      random.chance(0.15) ? values.integer(random) : old,
    ),
  );
  const positional = written.filter((argument) => !/^\w+=/.test(argument)).length;
  const optional = operator.parameters.filter((parameter) => parameter.default).length;
  operator.parameters.forEach((parameter, index) => {
    if (!random.chance(Math.min(0.4, 1.5 / (optional + 1)))) return;
    const value = values.argumentFor(random, parameter, rank);
    if (value === undefined) return;
    const at = written.findIndex((argument) => argument.startsWith(`${parameter.name}=`));
    if (index < positional) written[index] = value;
    else written[at < 0 ? written.length : at] = `${parameter.name}=${value}`;
  });
  return `${callee}(${written.join(", ")})`;
}

/** A function from a seed and an index to `{ source, operators }`. */
export function programGenerator(operators) {
  const all = operators
    .map(readExample)
    .sort((a, b) => (a.operator.name < b.operator.name ? -1 : 1));
  const followers = all.filter(
    ({ signature, preamble, isBound }) => isBound && !preamble && /^x: [^:]*$/.test(signature),
  );
  // Elementwise operators are many and alike, so those with more to get wrong come up more often.
  const weighted = all.flatMap((example) =>
    Array(Math.min(4, example.operator.parameters.length || 1)).fill(example),
  );

  return (seed, index) => {
    const random = values.randomSource(seed, index);
    if (index >= all.length && random.chance(0.05)) return calleeProgram(random);
    const example = index < all.length ? all[index] : random.pick(weighted);
    const flavour = example.preamble ? "" : random.pick([...Array(22).fill(""), "devices", "mesh"]);
    const parameters = splitArguments(
      example.signature.replace(TENSOR, tensorChanger(random, flavour)),
    );
    parameters.push(values.SIZES);
    const body = [...values.DECLARATIONS];
    if (example.preamble) body.push("cls = Module");
    if (!flavour && example.signature.startsWith("x: R.Tensor((") && random.chance(0.05)) {
      parameters.push(
        `held: R.Shape(ndim=${splitArguments(/\(\((.*?)\), /.exec(example.signature)[1]).length})`,
      );
      body.push("x0 = R.reshape(x, held)");
    }
    const used = [example];
    const call = changeCall(random, example);
    body.push(
      (example.isBound ? "y0 = " : "") +
        (body.at(-1).startsWith("x0") ? call.replace(/(?<![\w."])x\b/, "x0") : call),
    );
    while (example.isBound && used.length < 3 && random.chance(0.2)) {
      const next = random.pick(followers);
      const chained = changeCall(random, next).replace(/(?<![\w."])x\b/g, `y${used.length - 1}`);
      body.push(`y${used.length} = ${chained}`);
      used.push(next);
    }
    body.push(example.isBound ? `return y${used.length - 1}` : "return sizes");

    const preamble = example.preamble || (flavour ? `@I.ir_module\nclass Module:\n${INFOS}` : "");
    const lines = [
      "@R.function(pure=False)",
      `def main(${parameters.join(", ")}):`,
      ...body.map((line) => `    ${line}`),
    ];
    const source = preamble + lines.map((line) => `${preamble && "    "}${line}\n`).join("");
    return { source, operators: used.map(({ operator }) => operator.name) };
  };
}
