/** A printed program, reduced to lines that are equal where they say the same thing. */
const TOKEN = /"[^"]*"|\d+\.?\d*(?:e[-+]?\d+)?|[A-Za-z_][\w.]*|\/\/|[<>=!]=|->|\S/g;
const CLOSING = { "(": ")", "[": "]", "{": "}" };

/** Dimensions are compared by their values at these points. */
const SYMBOLS = {
  n: [61, 128, 35, 3],
  m: [47, 96, 500, 2],
  k: [29, 40, 77, 5],
  h: [83, 64, 19, 4],
  w: [53, 32, 301, 1],
};
const POINTS = SYMBOLS.n.map((_, point) => point);

const floorDivide = (a, b) => Math.floor(a / b);
const LEVELS = [
  { or: (a, b) => a || b },
  { and: (a, b) => a && b },
  {
    "<": (a, b) => +(a < b),
    "<=": (a, b) => +(a <= b),
    ">": (a, b) => +(a > b),
    ">=": (a, b) => +(a >= b),
    "==": (a, b) => +(a === b),
    "!=": (a, b) => +(a !== b),
  },
  { "+": (a, b) => a + b, "-": (a, b) => a - b },
  { "*": (a, b) => a * b, "//": floorDivide, "%": (a, b) => a - b * floorDivide(a, b) },
];
const choose = (condition, a, b) => (condition ? a : b);
const FUNCTIONS = {
  "T.min": Math.min,
  "T.max": Math.max,
  "T.int64": (a) => a,
  "T.int32": (a) => a,
  "T.bool": (a) => a,
  "T.Div": (a, b) => Math.trunc(a / b),
  "T.truncdiv": (a, b) => Math.trunc(a / b),
  "T.Select": choose,
  "T.if_then_else": choose,
};

// A reduced expression is an array of a scalar's values, or else text.
const isScalar = Array.isArray;
const show = (value) =>
  isScalar(value) ? `<${new Set(value).size > 1 ? value : value[0]}>` : value;
const apply = (f, operands) => POINTS.map((point) => f(...operands.map((each) => each[point])));

function reduceLine(line) {
  const tokens = line.match(TOKEN);
  let at = 0;

  function items(opening) {
    const list = [];
    while (at < tokens.length && tokens[at] !== CLOSING[opening]) {
      const parts = [];
      while (at < tokens.length && tokens[at] !== "," && tokens[at] !== CLOSING[opening])
        parts.push(binary(0));
      list.push(parts.length === 1 ? parts[0] : parts.map(show).join(" "));
      if (tokens[at] === ",") list.hasComma = Boolean(++at);
    }
    at++;
    return list;
  }

  function atom() {
    const token = tokens[at++] ?? "";
    if (token === "-") {
      const operand = atom();
      return isScalar(operand) ? apply((a) => -a, [operand]) : `-${operand}`;
    }
    if (token in CLOSING) {
      const list = items(token);
      if (token === "(" && list.length === 1 && !list.hasComma) return list[0];
      return `(${list.map(show).join(", ")})`;
    }
    if (/^\d+$/.test(token)) return POINTS.map(() => Number(token));
    if (/^\d/.test(token)) return `${Math.fround(Number(token))}f`;
    if (Object.hasOwn(SYMBOLS, token)) return SYMBOLS[token];
    if (tokens[at] !== "(" || !/^\w/.test(token)) return token;
    const list = items(tokens[at++]);
    if (Object.hasOwn(FUNCTIONS, token) && list.length && list.every(isScalar))
      return apply(FUNCTIONS[token], list);
    return `${token}(${list.map(show).join(", ")})`;
  }

  function binary(level) {
    if (level === LEVELS.length) return atom();
    let left = binary(level + 1);
    while (Object.hasOwn(LEVELS[level], tokens[at])) {
      const operator = tokens[at++];
      const operands = [left, binary(level + 1)];
      left = operands.every(isScalar)
        ? apply(LEVELS[level][operator], operands)
        : operands.map(show).join(operator);
    }
    return left;
  }

  const parts = [];
  while (at < tokens.length) parts.push(show(binary(0)));
  return parts.join(" ");
}

/** The statements of `main`, which must be last and printed one to a line, with their meanings. */
export function statementsOf(text) {
  return text
    .slice(text.indexOf("def main("))
    .split("\n")
    .slice(1)
    .map((line) => line.trim())
    .filter((line) => line && !/^#|^cls = |^[\w, ]+ = T\.int64\(\)/.test(line))
    .map((line) => ({ line, meaning: reduceLine(line) }));
}
