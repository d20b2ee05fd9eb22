import { python, relax } from "../printing/print.js";
import { randomAccess } from "./random-accesses.js";

const faultsOf = (source, options) => {
  const analysis = relax.open(source, options);
  const errors = analysis.diagnostics.filter(({ severity }) => severity === "error");
  analysis.close();
  expect(errors.filter(({ code, beyondTvm }) => code !== "out-of-bounds" || !beyondTvm)).toEqual(
    [],
  );
  return errors;
};
const messagesOf = (source, options) => faultsOf(source, options).map(({ message }) => message);

/** `A` has 8 elements, `S` has `n` and `M` is `n` by `m`. */
const kernel = (body) => `@T.prim_func(s_tir=True)
def f(A: T.Buffer((8,), "int32"), s: T.handle, h: T.handle):
    n, m = T.int32(), T.int32()
    S = T.match_buffer(s, (n,), "int32")
    M = T.match_buffer(h, (n, m), "int32")
${body.replace(/^/gm, "    ")}
`;

describe("an access that leaves its buffer", () => {
  const matmul = (k, n) => python`
    @T.prim_func(s_tir=True)
    def matmul(a: T.handle, b: T.handle, c: T.handle):
        k, n = T.int64(), T.int64()
        A = T.match_buffer(a, (4, ${k}))
        B = T.match_buffer(b, (${k}, ${n}))
        C = T.match_buffer(c, (4, ${n}))
        for i, j, r in T.grid(4, ${n}, ${k}):
            with T.sblock("C"):
                vi, vj, vk = T.axis.remap("SSR", [i, j, r])
                with T.init():
                    C[vi, vj] = 0.0
                C[vi, vj] += A[vi, vk] * B[vj, vk]
  `;
  const SWAPPED = "the index `vj` runs from 0 to 15, but dimension 0 of `B` has extent 8";

  test("is reported at its index, with the round in which it happens", () => {
    const source = matmul(8, 16);
    const [fault, ...rest] = faultsOf(source);
    expect(rest).toEqual([]);
    expect(fault.message).toBe(SWAPPED);
    expect(fault.help).toBe("The access passes the end of the buffer when `j` is 8.");
    expect(fault.range.start.offset).toBe(source.indexOf("vj, vk]"));
  });

  test("needs Sizes where some sizes would do", () => {
    expect(messagesOf(matmul("k", "n"))).toEqual([]);
    expect(messagesOf(matmul("k", "n"), { sizes: { k: 8, n: 16 } })).toEqual([SWAPPED]);
    expect(messagesOf(matmul("k", "n"), { sizes: { k: 8, n: 8 } })).toEqual([]);
  });

  test("takes the extents of a call under Sizes, unless a branch may skip it", () => {
    const call = 'R.call_tir(Module.matmul, (x, w), R.Tensor((4, q), "float32"))';
    const calling = (body) => `@I.ir_module
class Module:
${matmul("k", "n").replace(/^/gm, "    ")}
    @R.function
    def main(x: R.Tensor((4, "p"), "float32"), w: R.Tensor(("p", "q"), "float32"), c: R.Tensor((), "bool")):
        q = T.int64()
${body.replace(/^/gm, "        ")}
        return y
`;
    const twice = calling(`z = ${call}\ny = (z, ${call})`);
    expect(messagesOf(twice)).toEqual([]);
    expect(messagesOf(twice, { sizes: { p: 8, q: 16 } })).toEqual([SWAPPED]);
    expect(messagesOf(twice, { sizes: { p: 8, q: 8 } })).toEqual([]);
    const branch = calling(`if c:\n    y = ${call}\nelse:\n    y = x`);
    expect(messagesOf(branch, { sizes: { p: 8, q: 16 } })).toEqual([]);
  });

  test.each([
    ["A[8] = 0", "the index is 8, but dimension 0 of `A` has extent 8"],
    ["for i in range(8):\n    A[i - 1] = 0", "`i - 1` runs from -1 to 6"],
    ["for i in range(9):\n    A[i] = A[i] + 1", "`i` runs from 0 to 8"],
    ["for i, j in T.grid(3, 4):\n    if i * 4 + j < 9:\n        A[i * 4 + j] = 0", "from 0 to 8"],
    ["for i in range(0, 12, 4):\n    A[i] = 0", "from 0 to 8"],
    ["for i in range(8):\n    k = i + 1\n    A[k] = 0", "`k` runs from 1 to 8"],
    ["A[6:10] = T.Broadcast(0, 4)", "from 6 to 9"],
    ["for i in range(n):\n    S[i + 1] = 0", "from 1 to n, but dimension 0 of `S` has extent n"],
    ["for i in range(n):\n    if i > 0:\n        S[i + 1] = 0", "from 2 to n"],
    ["for i, j in T.grid(n, m + 1):\n    M[i, j] = 0", "dimension 1 of `M` has extent m"],
    [
      'with T.sblock("b"):\n    V = T.match_buffer(M[n, 0:m], (m,), "int32")\n    V[0] = 0',
      "dimension 0 of `M` has extent n",
    ],
    ["for i in range(n):\n    S[n - i] = 0", "from 1 to n"],
    [
      'with T.sblock("b"):\n    V = T.match_buffer(A[6:10], (4,), "int32")\n    V[3] = 0',
      "the index is 9, but dimension 0 of `A`",
    ],
  ])("is reported once in %j", (body, message) => {
    expect(messagesOf(kernel(body))).toEqual([expect.stringContaining(message)]);
  });

  test.each([
    ["a guard", "for i in range(9):\n    if i < 8:\n        A[i] = 0"],
    ["a choice", "for i in range(8):\n    A[i] = T.if_then_else(i > 0, A[i - 1], 0)"],
    ["a Select", "for i in range(8):\n    A[i] = T.Select(i > 0, A[i - 1], 0)"],
    ["`and`", "for i in range(9):\n    if i < 8 and A[i] > 0:\n        A[0] = 0"],
    [
      "T.where",
      'for i in range(9):\n    with T.sblock("b"):\n        T.where(i < 8)\n        A[i] = 0',
    ],
    ["a step", "for i in range(0, 9, 3):\n    A[i] = 0"],
    ["an index that is loose only as a range", "for i in range(8):\n    A[i - i // 2 * 2 + 6] = 0"],
    ["data", "for i in range(9):\n    if A[0] > i:\n        A[i] = 0"],
    ["an index from data", "for i in range(8):\n    A[A[i] + 8] = 0"],
    ["a scalar that changes", "k = 8\nk = k - 1\nA[k] = 0"],
    ["a later break", "for i in range(9):\n    A[i] = 0\n    if i == 7:\n        break"],
    ["an earlier return", "if A[0] > 0:\n    return 0\nA[8] = 0"],
    ["an assertion", 'for i in range(9):\n    assert i < 8, "too far"\n    A[i] = 0'],
    ["an empty loop", "for i in range(0):\n    A[8] = 0"],
    ["an address", "T.evaluate(T.address_of(A[8]))"],
    ["a size that may be small", "for i in range(n):\n    A[i] = 0"],
    ["sizes that may be even", "for i, j in T.grid((n + 1) // 2, 2):\n    S[i * 2 + j] = 0"],
  ])("is not claimed past %s", (_, body) => {
    expect(messagesOf(kernel(body))).toEqual([]);
  });
});

describe("against running every round", () => {
  const leaves = ({ extent, indices }) => indices.some((index) => index < 0 || index >= extent);
  const seeds = (count) => Array.from({ length: count }, (_, seed) => seed);

  test("with literal extents, the verdict and the range are exact", () => {
    let reported = 0;
    for (const seed of seeds(1500)) {
      const { source, run } = randomAccess(seed, false);
      const truth = run(0);
      const [low, high] = [Math.min(...truth.indices), Math.max(...truth.indices)];
      const range = low === high ? ` is ${low + 0},` : ` runs from ${low + 0} to ${high + 0},`;
      const messages = messagesOf(source);
      expect({ source, messages }).toEqual({
        source,
        messages: leaves(truth) ? [expect.stringContaining(range)] : [],
      });
      reported += messages.length;
    }
    expect(reported).toBeGreaterThan(150);
  });

  test("with a size, an error holds for each size at which the access runs", () => {
    let reported = 0;
    for (const seed of seeds(1500)) {
      const { source, run } = randomAccess(seed, true);
      if (!faultsOf(source).length) continue;
      const safeSizes = seeds(14).filter((n) => run(n).indices.length && !leaves(run(n)));
      expect({ source, safeSizes }).toEqual({ source, safeSizes: [] });
      reported++;
    }
    expect(reported).toBeGreaterThan(100);
  });
});
