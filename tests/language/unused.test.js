import { relaxFunction } from "../support/programs.js";
import { relax } from "./expectations.js";

function unusedIn(body) {
  const source = relaxFunction(body).replace("@R.function", "@R.function(pure=False)");
  const unused = relax.analyze(source).diagnostics.filter(({ code }) => code === "unused-binding");
  return unused.map(({ range }) => source.slice(range.start.offset, range.end.offset));
}

test("a pure binding that nothing uses is pointed out, and is no error", () => {
  const body = "a = R.exp(x)\nb = R.abs(x)\nb = R.abs(a)\nreturn b";
  expect(unusedIn(body)).toEqual(["b"]);
  expect(relax.analyze(relaxFunction(body)).ok).toBe(true);
});

test("weights that are unpacked from a parameter need no use, but other fields do", () => {
  const source = `@R.function
def main(x: R.Tensor((4,), "int8"), packed_params: R.Tuple(R.Tensor, R.Tensor)):
    w = packed_params[0]
    field = packed_params[1]
    b = field
    halves = R.split(x, 2)
    left = halves[0]
    return x
`;
  const messages = relax.analyze(source).diagnostics.map(({ message }) => message);
  expect(messages).toEqual(["`left` is never used"]);
});

test.each([
  ["a name that starts with an underscore", "_a = R.exp(x)"],
  ["a call with effects", 'a = R.call_packed("f", x)'],
  ["a cast, which checks its value", "a = R.match_cast(x, R.Tensor)"],
  ["a shape in an annotation", "s = R.shape_of(x)\n_a: R.Tensor(s) = R.exp(x)"],
  ["any binding of a function with an error", "a = R.exp(x)\n_b = R.add(A, x)"],
])("%s is left alone", (_what, body) => {
  expect(unusedIn(`${body}\nreturn x`)).toEqual([]);
});
