/** What tells one draft from another in a list. */
import { count } from "../words";
import type { Draft } from "./drafts";

const START = 20_000;
const LONGEST_PREVIEW = 120;

export function describeDraft({ savedAt, name, workspace: { source, other, lesson } }: Draft) {
  const names = source.slice(0, START).match(/(?<=\b(?:class|def) )[\p{L}\d_]+/gu) ?? [];
  const firstLine = (source || (other ?? "")).trim().slice(0, 40).split("\n", 1).join();
  const title = name ?? (names.slice(0, 3).join(", ") || firstLine || "Blank");
  const time = new Date(savedAt).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const lines = count(source.trimEnd().split("\n").length, "line");
  return {
    title: lesson ? `Lesson ${lesson}: ${title}` : title,
    detail: `${time} · ${lines}${other ? " · compared" : ""}`,
  };
}

const linesOf = ({ workspace }: Draft) =>
  workspace.source.split("\n").flatMap((line) => line.trim() || []);

/** For each draft, the first of its lines that the fewest other drafts have. */
export function previews(drafts: Draft[]): string[] {
  const texts = drafts.map((draft) => [...new Set(linesOf(draft))]);
  const uses = new Map<string, number>();
  for (const line of texts.flat()) uses.set(line, (uses.get(line) ?? 0) + 1);
  const usesOf = (line: string) => uses.get(line) ?? Infinity;
  return texts.map((lines) =>
    lines
      .reduce((rarest, line) => (usesOf(line) < usesOf(rarest) ? line : rarest), "")
      .slice(0, LONGEST_PREVIEW),
  );
}
