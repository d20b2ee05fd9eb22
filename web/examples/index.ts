import type { Workspace } from "../src/state/desk";
import attention from "./attention.py?raw";
import branches from "./branches.py?raw";
import convolution from "./convolution.py?raw";
import faults from "./faults.py?raw";
import kernel from "./kernel.py?raw";
import layer from "./layer.py?raw";
import lowering from "./lowering.py?raw";
import passes from "./passes.py?raw";
import unknownShape from "./unknown-shape.py?raw";

export interface Example {
  title: string;
  topic: string;
  invitation: string;
  source: string;
  settings?: Partial<Workspace>;
}

/** The first one is the first screen. */
export const EXAMPLES: [Example, ...Example[]] = [
  {
    title: "A dense layer",
    topic: "A symbolic batch, and a nested call to normalize",
    invitation: "Try it: change one `784` to `512`, and see what breaks.",
    source: layer,
  },
  {
    title: "Attention with a cache",
    topic: "Arithmetic on symbolic dimensions",
    invitation: "Give `batch`, `seq` and `past` sizes below, and read the bytes.",
    source: attention,
  },
  {
    title: "A small convolutional net",
    topic: "Operators with attributes",
    invitation: "Take away `padding=1`, and follow the shapes down.",
    source: convolution,
  },
  {
    title: "A shape known only at run time",
    topic: "Losing a shape, and naming it with match_cast",
    invitation: "Put the cursor on `vague` to see where its shape was lost.",
    source: unknownShape,
  },
  {
    title: "Branches",
    topic: "What both arms of an if have in common",
    invitation: "Make both branches the same shape, and watch the result.",
    source: branches,
  },
  {
    title: "Calling a kernel",
    topic: "call_tir, checked against the kernel's signature",
    invitation: "Change the `8` in `out_sinfo`: the kernel's signature objects.",
    source: kernel,
  },
  {
    title: "Three faults",
    topic: "Every error at once, with fixes",
    invitation: "Three things are wrong here. `F8` goes to the next one.",
    source: faults,
  },
  {
    title: "Before and Expected",
    topic: "Two modules in one paste, ready to compare",
    invitation: "",
    source: passes,
  },
  {
    title: "Fusing and planning a model",
    topic: "Passes, step by step, with the values unchanged",
    invitation: "Step through the passes, and watch the kernel calls and the bytes fall.",
    source: lowering,
    settings: {
      view: "passes",
      step: 1,
      passes: [
        "LegalizeOps",
        "AnnotateTIROpPattern",
        "FuseOps",
        "FuseTIR",
        "ToNonDataflow",
        "RemovePurityChecking",
        "CallTIRRewrite",
        "StaticPlanBlockMemory",
      ],
    },
  },
];
