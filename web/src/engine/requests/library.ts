/** Requests that leave the editor's text alone. */
import type { PrintOptions, ReadOptions } from "relax-playground";
import type { Session } from "../session";
import { using } from "../using";

export const library = ({ relax }: Session) => ({
  limits: () => relax.limits(),

  survey: (source: string, options?: ReadOptions & PrintOptions) =>
    using(relax.open(source, options), (analysis) => ({
      ok: analysis.ok,
      diagnostics: analysis.diagnostics,
      hints: analysis.hints(),
      outline: analysis.outline(),
      text: analysis.print(options).text,
    })),
});
