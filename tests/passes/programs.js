/** Small programs for the tests of the frame and of the tidying passes. */
import { relaxFunction } from "../support/programs.js";

export const V = 'R.Tensor((4,), "float32")';
export const N = 'R.Tensor(("n",), "float32")';

const indent = (text) => text.replace(/^(?=.)/gm, "    ");

export const def = (body, parameters = `x: ${V}`, name = "main", options = "") =>
  relaxFunction(body, parameters, name).replace("@R.function", `@R.function${options}`);
export const helper = (name, body, parameters, result) =>
  def(body, parameters, name, "(private=True)").replace(
    "):\n",
    result ? `) -> ${result}:\n` : "):\n",
  );
export const impure = (body, parameters) => def(body, parameters, "main", "(pure=False)");
export const local = (name, parameters, result, body, options = "") =>
  `@R.function${options}\ndef ${name}(${parameters}) -> ${result}:\n${indent(body)}`;
export const dataflow = (body) => `with R.dataflow():\n${indent(body)}`;
export const moduleOf = (...members) =>
  `@I.ir_module\nclass Module:\n${indent(members.join("\n"))}`;

export const BUMP_KERNEL = `@T.prim_func(private=True, s_tir=True)
def bump(A: T.Buffer((4,), "float32")):
    for i in range(4):
        A[i] = A[i] + T.float32(1)
`;
