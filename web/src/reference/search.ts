import type { Operator } from "relax-playground";

/** 0 if the word is not there. A name counts for more than a description. */
function score({ name, family, summary, parameters }: Operator, word: string): number {
  const path = name.toLowerCase();
  if (path === word || path.endsWith(`.${word}`)) return 8;
  if (path.includes(`.${word}`)) return 4;
  if (path.replaceAll("_", "").includes(word.replaceAll("_", ""))) return 3;
  if (summary.toLowerCase().includes(word)) return 2;
  const rest = [family, ...parameters.map((parameter) => parameter.name)];
  return rest.some((text) => text.toLowerCase().includes(word)) ? 1 : 0;
}

/** The operators that match every word, the best first. A pasted call finds its operator. */
export function search(operators: Operator[], query: string): Operator[] {
  const words = query.toLowerCase().replace(/\(.*/, "").match(/\S+/g) ?? [];
  return operators
    .map((operator) => ({ operator, scores: words.map((word) => score(operator, word)) }))
    .filter(({ scores }) => !scores.includes(0))
    .map(({ operator, scores }) => ({ operator, total: scores.reduce((a, b) => a + b, 0) }))
    .sort((a, b) => b.total - a.total)
    .map(({ operator }) => operator);
}
