import { open } from "../state/keeping";
import { dialect, main, release } from "../state/workspace";
import { isolate } from "./isolate";

/** Opens a program of the text and the next one as a comparison. The text stays in the drafts. */
export function compareWithNext(first: number): void {
  const report = main.freshReport();
  if (!report) return;
  const [source, other] = [first, first + 1].map((kept) =>
    isolate(report.doc.toString(), report.outline.programs, kept).source.replace(/^\s*\n/, ""),
  );
  open({ source, other, dialect: dialect.value, release: release.value }, { own: true });
}
