/** Requests that leave the editor's text alone. */
import type { PrintOptions, ReadOptions } from "relax-playground";
import { judge } from "../../lessons/judge";
import type { Lesson, Setup } from "../../lessons/lesson";
import { workOut } from "../../reference/worked";
import type { Session } from "../session";

export function library({ relax }: Session) {
  return {
    compare: (a: string, b: string) => relax.compare(a, b),
    judge: (lesson: Lesson, attempt: Setup) => judge(relax, lesson, attempt),
    operators: () => relax.operators(),
    workOut: (operator: string) => workOut(relax, operator),
    limits: () => relax.limits(),

    survey(source: string, options?: ReadOptions & PrintOptions) {
      const analysis = relax.open(source, options);
      const { ok, diagnostics } = analysis;
      const found = { hints: analysis.hints(), outline: analysis.outline() };
      const printed = analysis.print(options).text;
      analysis.close();
      return { ok, diagnostics, text: printed, ...found };
    },
  };
}
