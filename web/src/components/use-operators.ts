import type { Operator } from "relax-playground";
import { main } from "../state/workspace";
import { useAnswer } from "./use-answer";

let known: Operator[] | undefined;

/** The core's table of operators. It is asked for again only if the worker had failed. */
export const useOperators = () =>
  useAnswer(
    async () => (known ??= await main.engine.run("operators")),
    [main.engine.failure.value],
  ) ?? known;
