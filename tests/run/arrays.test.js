/** NumPy's files, through the package and the command. */
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { zipSync } from "fflate";
import { ArrayFileError, readArrays, writeNpy, writeNpz } from "relax-playground/arrays";
import { COMMAND, run, scratchFolder } from "../support/run.js";
import { main, plain, tensor, vector } from "./support.js";

function npy(descr, shape, bytes, order = "False") {
  const header = `{'descr': ${descr}, 'fortran_order': ${order}, 'shape': ${shape}, }\n`;
  return Buffer.concat([
    Buffer.from([0x93, ...Buffer.from("NUMPY"), 1, 0, header.length, 0]),
    Buffer.from(header),
    Buffer.from(bytes),
  ]);
}

const X = tensor("float32", [2], Float32Array.of(1, 2));

test.each([
  [npy("'>i2'", "(2,)", [1, 0, 255, 254]), "int16", [256, -2]],
  [npy("'|u1'", "(2, 3)", [1, 4, 2, 5, 3, 6], "True"), "uint8", [1, 2, 3, 4, 5, 6]],
  [npy("'<f2'", "(3,)", [0, 0x3c, 1, 0x80, 0, 0x7c]), "float16", [1, -(2 ** -24), Infinity]],
  [npy("'|b1'", "()", [1]), "bool", [1]],
  [npy("'<f8'", "(0, 9L)", []), "float64", []],
])("file %# is read", (file, dtype, elements) => {
  const { arr_0: read } = readArrays(file);
  expect([read.dtype, plain(read)]).toEqual([dtype, elements]);
});

test("every float16 is written as it was read", () => {
  const bits = Uint16Array.from({ length: 65536 }, (_, i) => ((i & 0x7fff) > 0x7c00 ? 0 : i));
  const written = writeNpy(readArrays(npy("'<f2'", "(65536,)", bits.buffer)).arr_0);
  expect(Buffer.from(written.subarray(-bits.byteLength)).equals(Buffer.from(bits.buffer))).toBe(
    true,
  );
});

test("an archive holds what was written, and a dtype that NumPy lacks is widened", () => {
  const big = tensor("int64", [1, 1], BigInt64Array.of(-(2n ** 62n)));
  expect(readArrays(writeNpz({ big, b: { ...X, dtype: "bfloat16" } }))).toEqual({ big, b: X });
});

function statingLess(archive) {
  const bytes = Buffer.from(archive);
  bytes.writeUInt32LE(200, bytes.lastIndexOf("PK\x01\x02") + 24);
  return bytes;
}

const withFlippedBit = (bytes, at) => bytes.with(at, bytes[at] ^ 1);

const ZEROS = zipSync({ "x.npy": npy("'|u1'", "(4000000,)", new Uint8Array(4e6)) }, { level: 1 });

test.each([
  [Buffer.from("1,2,3\n"), /neither an .npy nor an .npz/],
  [npy("'<f4'", "(1000000, 1000000)", [0, 0, 0, 0]), /promises 4000000000000 bytes.*but 4 follow/],
  [npy("'<f4'", "(-1,)", []), /header is damaged/],
  [npy("'|O'", "(1,)", [0]), /its dtype is \|O/],
  [npy("[('a', '<f4')]", "(1,)", [0]), /a record/],
  [writeNpy(X).subarray(0, 30), /ends inside its header/],
  [writeNpz({ x: X }).subarray(0, 100), /archive is damaged/],
  [zipSync({ "model.pkl": new Uint8Array(4) }), /holds no .npy/],
  [ZEROS, /unpacks to 4000\d+ bytes, and the limit is 1000000/],
  [withFlippedBit(writeNpz({ x: X, y: X }), 165), /damaged: x.npy does not match its checksum/],
  [withFlippedBit(zipSync({ "x.npy": writeNpy(X) }), 70), /damaged|does not have the/],
  [statingLess(ZEROS), /does not have the 200 bytes/],
])("bad file %# is refused with its cause", (file, message) => {
  expect(() => readArrays(file, 1e6)).toThrow(ArrayFileError);
  expect(() => readArrays(file, 1e6)).toThrow(message);
});

describe("the command", () => {
  const cwd = scratchFolder();
  const command = (line) => run(process.execPath, [COMMAND, ...line.split(" ")], { cwd });
  const saved = (name) => readArrays(readFileSync(join(cwd, name)));
  const files = {
    "sum.py": main(`x: ${vector()}, y: ${vector()}`, "s = R.add(x, y)", "return R.log(s)"),
    "other.py": main(`x: ${vector()}, y: ${vector()}`, "return R.add(x, y)"),
    "x.npy": writeNpy(X),
    "both.npz": writeNpz({ x: X, y: X }),
  };
  for (const [name, contents] of Object.entries(files)) writeFileSync(join(cwd, name), contents);

  test("takes files and literals, and saves the result with what is watched", () => {
    expect(command("run other.py --input x=x.npy --literal y=[5,6] --output out.npy").status).toBe(
      0,
    );
    expect(plain(saved("out.npy").arr_0)).toEqual([6, 8]);
    expect(command("run sum.py --input both.npz --watch s --output out.npz").status).toBe(0);
    expect(saved("out.npz")).toMatchObject({
      result: { shape: [2] },
      s: { data: Float32Array.of(2, 4) },
    });
  });

  test("writes JSON, with strings for what it has no number for", () => {
    const { value } = JSON.parse(
      command("run sum.py --literal x=0 --literal y=[1,0] --format json").stdout,
    );
    expect(value).toEqual(tensor("float32", [2], [0, "-Infinity"]));
  });

  test.each([
    ["run sum.py --input x=x.npy --literal y=[1]", 1, /\[run-input\]/],
    ["run sum.py --size n=99999999 --max-memory 1", 1, /limit of 1 MiB/],
    ["run sum.py --input x=sum.py", 2, /cannot read sum.py: it is neither/],
    ["run sum.py --input x=absent.npy", 2, /no such file/],
    ["run sum.py --input x.npy", 2, /NAME=x.npy/],
    ["run sum.py --output sum.py", 2, /--output takes/],
    ["run other.py --size m=3", 0, /m = 3 is not used: no parameter of main has it/],
    ["run other.py --size n=3 --input x=x.npy", 0, /n = 3 is not used: the inputs make it 2/],
    ["run sum.py --watch t", 2, /no variable "t"/],
    ["compare sum.py other.py --seed 1", 2, /needs --values/],
    ["compare sum.py other.py --values --input both.npz", 1, /The results differ.*result\[1\]/],
    ["compare other.py other.py --values", 0, /identical/],
  ])("%s exits with %d", (line, status, message) => {
    const result = command(line);
    expect(result.stdout + result.stderr).toMatch(message);
    expect(result.status).toBe(status);
  });
});
