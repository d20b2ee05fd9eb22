import type { Span } from "relax-playground";
import { open } from "../state/keeping";
import { dialect, main, release } from "../state/workspace";

/** Only the other programs are cut, so the constants and imports that this one needs stay. */
function isolate(text: string, programs: Span[], kept: number): string {
  return programs
    .toSpliced(kept, 1)
    .reduceRight((rest, { from, to }) => rest.slice(0, from) + rest.slice(to), text)
    .replace(/^\s*\n/, "");
}

/** Opens a program of the text and the next one as a comparison. The text stays in the drafts. */
export function compareWithNext(first: number): void {
  const report = main.freshReport();
  if (!report) return;
  const [source, other] = [first, first + 1].map((kept) =>
    isolate(report.doc.toString(), report.outline.programs, kept),
  );
  open({ source, other, dialect: dialect.value, release: release.value }, { own: true });
}
