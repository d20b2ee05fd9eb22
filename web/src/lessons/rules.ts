/** The rules that a lesson's goals are written in. Each asks about what the core has found. */
import type { Figures, GraphNode, LabelPart } from "relax-playground";
import { formatCount } from "../words";
import type { Setup } from "./lesson";

/** Whether a rule holds. A text is a failure with its reason. */
type Outcome = boolean | string;

/** What is known of a learner's program, as it is written or after some passes. */
export interface Facts {
  attempt: Setup;
  start: Setup;
  solution: Setup;
  /** Of `main`, or else of the last function. Each stands at the index that is its id. */
  nodes: GraphNode[];
  /** The canonical form, at the learner's width unless one is given. */
  print: (width?: number) => string;
  equal: (a?: string, b?: string) => boolean;
  /** With the solution's. */
  compareValues: (inputs: Record<string, string>) => Outcome;
  after: (passes: string[] | undefined, check: (facts: Facts) => Outcome) => Outcome;
  /** Only after passes. */
  figures?: Figures;
  /** From the symbols that the rules name to those that the learner chose. */
  symbols: Map<string, string>;
}

type Test = (facts: Facts, ...words: string[]) => Outcome;

/** It is plain data, so that it can go to the worker. */
export interface Rule {
  /** Whose passes the program goes through first. */
  passesOf?: "attempt" | "solution";
  form: number;
  words: string[];
}

const NAME = /^[\p{L}_]/u;
const WIDE = 10_000;

const tokensOf = (text: string) => text.match(/[\p{L}\d_]+|\S/gu) ?? [];
const either = (text: string, test: (choice: string) => boolean) => text.split(" | ").some(test);

/** A variable is never taken for an operator, so naming one `relu` proves nothing. */
const isStep = (node: GraphNode, step: string) =>
  node.kind === "parameter" ? node.name === step : node.operation === step;

const stepsOf = (path: string) => path.split("->").map((step) => step.trim());

/** Any symbol matches, so long as the lesson's symbols and the learner's pair off one to one. */
function matchesLabel(label: LabelPart[], wanted: string, symbols: Facts["symbols"]): boolean {
  const found = label.flatMap(({ text, symbol }) =>
    tokensOf(text).map((token) => ({ token, isSymbol: symbol && NAME.test(token) })),
  );
  const expected = tokensOf(wanted);
  const paired = new Map(symbols);
  const matches =
    found.length === expected.length &&
    found.every(({ token, isSymbol }, index) => {
      const name = expected[index] ?? "";
      if (!isSymbol || !NAME.test(name)) return token === name;
      if (!paired.has(name) && ![...paired.values()].includes(token)) paired.set(name, token);
      return paired.get(name) === token;
    });
  if (matches) paired.forEach((token, name) => symbols.set(name, token));
  return matches;
}

function hasLabel({ nodes, symbols }: Facts, name: string, labels: string): boolean {
  const node = nodes.findLast((candidate) => candidate.name === name);
  return !!node && either(labels, (label) => matchesLabel(node.label, label, symbols));
}

/** Whether a value passes through the steps, in order, on its way to the result. */
function flows(nodes: GraphNode[], steps: string[]): boolean {
  const passed: number[] = [];
  for (const node of nodes) {
    const before = node.inputs.reduce((most, id) => Math.max(most, passed[id] ?? 0), 0);
    const next = steps[before];
    passed.push(next !== undefined && isStep(node, next) ? before + 1 : before);
  }
  return passed.at(-1) === steps.length;
}

function feeds({ nodes }: Facts, from: string, to: string): boolean {
  const comesFrom = (id: number): boolean => {
    let node = nodes[id];
    while (node?.operation === "=") node = nodes[node.inputs[0] ?? -1];
    return !!node && isStep(node, from);
  };
  return nodes.some((node) => isStep(node, to) && node.inputs.some(comesFrom));
}

function isPlaced({ nodes }: Facts, place: string, step: string): boolean {
  const calls = nodes.filter((node) => isStep(node, step));
  return calls.length > 0 && calls.every(({ block }) => !!block === (place === "inside"));
}

function isSameAs({ equal, attempt, start, solution }: Facts, which: string): boolean {
  if (which === "compared") return equal(attempt.source, attempt.other);
  return equal(attempt.source, which === "program" ? start.source : solution.source);
}

/** Without comments, in which a learner could write anything. */
const linesOf = (printed: string) =>
  printed.split("\n").map((line) => line.replace(/(^|\s)#.*/, "").trim());

/** `given` is as in `x=[1, 2]; flag=True`. */
function hasValues({ compareValues }: Facts, given = ""): Outcome {
  const pairs = [...given.matchAll(/(\w+)=([^;]+)/g)];
  return compareValues(Object.fromEntries(pairs.map(([, name = "", text = ""]) => [name, text])));
}

function hasOnly({ nodes }: Facts, steps: string): boolean {
  const calls = nodes.filter(({ kind, operation }) => kind === "binding" && operation !== "=");
  return calls.length > 0 && calls.every((node) => either(steps, (step) => isStep(node, step)));
}

const FIGURES = {
  binding: "bindings",
  function: "functions",
  "kernel call": "kernelCalls",
  byte: "bytes",
} as const;

function counts({ figures }: Facts, bound: string, wanted: string, what: string): Outcome {
  if (!figures || (what === "byte" && figures.unsized > 0)) return false;
  const found = figures[FIGURES[what as keyof typeof FIGURES]];
  const holds = bound === "exactly" ? found === Number(wanted) : found <= Number(wanted);
  return holds || `So far, it is ${formatCount(found)}.`;
}

const FORMS: [RegExp, Test][] = [
  [/^values(?: with (\w+=.+))?$/, hasValues],
  [new RegExp(`^(exactly|at most) (\\d+) (${Object.keys(FIGURES).join("|")})s?$`), counts],
  [/^only (.+)$/, hasOnly],
  [/^(\S+) is (.+)$/, hasLabel],
  [/^flow (.+)$/, ({ nodes }, paths) => either(paths, (path) => flows(nodes, stepsOf(path)))],
  [/^feeds (.+?) *-> *(.+)$/, feeds],
  [/^(inside|outside) (.+)$/, isPlaced],
  [/^no (.+)$/, ({ nodes }, step) => nodes.length > 0 && !nodes.some((node) => isStep(node, step))],
  [/^normal form$/, ({ nodes }) => nodes.length > 0 && !nodes.some(({ generated }) => generated)],
  [/^same as (program|solution|compared)$/, isSameAs],
  [/^compared unchanged$/, ({ equal, attempt, start }) => equal(attempt.other, start.other)],
  [/^prints (.+)$/, ({ print }, text) => linesOf(print(WIDE)).some((line) => line.includes(text))],
  [/^line (.+)$/, ({ print }, text) => linesOf(print()).includes(text)],
];

export function readRule(text: string): Rule {
  const [, whose, rest] = /^after (your|the) passes: (.+)$/.exec(text) ?? [];
  if (rest) return { ...readRule(rest), passesOf: whose === "your" ? "attempt" : "solution" };
  for (const [form, [pattern]] of FORMS.entries()) {
    const match = pattern.exec(text);
    if (match) return { form, words: match.slice(1) };
  }
  throw new Error(`\`${text}\` is not a rule.`);
}

export function test({ passesOf, form, words }: Rule, facts: Facts): Outcome {
  const check = (known: Facts) => FORMS[form]?.[1](known, ...words) ?? false;
  return passesOf ? facts.after(facts[passesOf].passes, check) : check(facts);
}
