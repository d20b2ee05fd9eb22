// Seeded single edits of a program's tokens.

const TOKEN = /"[^"\n]*"|\w+(?:\.\d+)?|->|\S/g;

export function seededRandom(seed) {
  return (limit) => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return Math.floor((seed / 2 ** 32) * limit);
  };
}

const splice = (text, start, end, insert = "") => text.slice(0, start) + insert + text.slice(end);
const endOf = (token) => token.index + token[0].length;

const edits = {
  delete: (text, token) => splice(text, token.index, endOf(token)),
  swap: (text, token, next) =>
    splice(
      text,
      token.index,
      endOf(next),
      next[0] + text.slice(endOf(token), next.index) + token[0],
    ),
  "truncate a token": (text, token) =>
    splice(text, token.index + (token[0].length >> 1), endOf(token)),
  "truncate a line": (text, token) => splice(text, token.index, text.indexOf("\n", token.index)),
  "truncate the text": (text, token) => text.slice(0, endOf(token)),
};

export const editKinds = Object.keys(edits);

export function mutate(text, kind, random) {
  const tokens = [...text.matchAll(TOKEN)];
  const index = random(tokens.length - 1);
  return edits[kind](text, tokens[index], tokens[index + 1]);
}
