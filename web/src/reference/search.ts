import MiniSearch from "minisearch";
import type { Operator } from "relax-playground";
import { KEYWORDS } from "./keywords";

/** Namespaces, and words that a question holds but no operator needs. */
const NOISE = new Set(
  "r relax tvm op torch functional f np numpy a an the of to how do i two tensor tensors".split(
    " ",
  ),
);

const wordsOf = (text: string) => text.toLowerCase().match(/[\p{L}\d]+/gu) ?? [];
const ownName = (name: string) => wordsOf(name.slice(name.lastIndexOf(".") + 1)).join("");

function entryOf({ name, family, summary, parameters }: Operator) {
  const own = ownName(name);
  return {
    id: name,
    own,
    name,
    keywords: [...KEYWORDS]
      .flatMap(([word, names]) => (names.includes(name) ? word : []))
      .join(" "),
    summary,
    // Its endings, so that `relu` finds `leakyrelu`.
    endings: [...own.slice(3)].map((_, index) => own.slice(index + 1)).join(" "),
    rest: [family, ...parameters.map((parameter) => parameter.name)].join(" "),
  };
}

/** Gives a search: the operators that match every word, the best first. A pasted call works too. */
export function indexOperators(operators: Operator[]): (query: string) => Operator[] {
  const byName = new Map(operators.map((operator) => [operator.name, operator]));
  const boost = { own: 6, name: 4, keywords: 4, summary: 2, endings: 0.5, rest: 0.5 };
  const index = new MiniSearch({
    fields: Object.keys(boost),
    tokenize: wordsOf,
    searchOptions: { boost, prefix: true, combineWith: "AND" },
  });
  index.addAll(operators.map(entryOf));

  return (query) => {
    const typed = query.replace(/\(.*/s, "").trim();
    if (!typed) return operators;
    const telling = wordsOf(typed).filter((word) => !NOISE.has(word));
    const words = telling.length > 0 ? telling : wordsOf(typed);
    const [phrase, joined] = [words.join(" "), words.join("")];
    const names = [...byName.keys()];
    const meant = [
      ...names.filter((name) => typed.endsWith(name.slice(1))).sort((a, b) => b.length - a.length),
      ...names.filter((name) => wordsOf(name).slice(1).join("") === joined),
      ...names.filter((name) => [joined, ownName(typed)].includes(ownName(name))),
      ...(KEYWORDS.get(typed.toLowerCase()) ?? KEYWORDS.get(phrase) ?? []),
    ];
    const exact = index.search(phrase);
    // A slip is forgiven only where the words find nothing as they stand.
    const found = exact.length + meant.length > 0 ? exact : index.search(phrase, { fuzzy: 0.25 });
    const ranked = new Set([...meant, ...found.map(({ id }) => id as string)]);
    return [...ranked].flatMap((name) => byName.get(name) ?? []);
  };
}
