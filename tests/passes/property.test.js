import { load } from "relax-playground";
import { faultOf } from "./property.js";

const relax = await load();

test.each(Array.from({ length: 80 }, (_, seed) => seed))(
  "each step of model %i verifies, reads back and gives the same values",
  (seed) => expect(faultOf(relax, seed)).toBeUndefined(),
);
