/** What is compared. A part makes programs, puts a question about each to TVM, and judges the answer. */
import * as pipelines from "./pipelines/verdict.js";
import * as reading from "./reading/verdict.js";
import * as values from "./values/verdict.js";
import { DELIBERATE as OF_PIPELINES } from "./pipelines/deliberate.js";
import { DELIBERATE as OF_READING } from "./reading/deliberate.js";
import { DELIBERATE as OF_VALUES } from "./values/deliberate.js";
import { modelWithPasses } from "./pipelines/generate.js";
import { programGenerator } from "./reading/generate.js";
import { runnableProgram } from "./values/generate.js";

export const PARTS = {
  reading: {
    count: 50000,
    generator: (relax) => programGenerator(relax.operators()),
    question: ({ source }) => ({ source }),
    verdictOf: reading.verdictOf,
    agreements: ["both accept", "both reject"],
    deliberate: OF_READING,
    page: "differences-from-tvm.md",
  },
  values: {
    count: 4000,
    generator: () => runnableProgram,
    question: ({ source, inputs }) => ({ source, inputs }),
    verdictOf: values.verdictOf,
    agreements: ["same values", "both reject"],
    deliberate: OF_VALUES,
    page: "differences-from-tvm.md",
  },
  pipelines: {
    count: 2500,
    generator: (relax) => (seed, index) => modelWithPasses(seed, index, relax.passes()),
    question: ({ source, passes }) => ({ source, passes }),
    verdictOf: pipelines.verdictOf,
    agreements: ["same module"],
    deliberate: OF_PIPELINES,
    page: "passes.md",
  },
};
