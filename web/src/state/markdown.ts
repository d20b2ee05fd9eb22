/** Work as Markdown: one program for a bug report, or every draft for safe keeping. */
import { encodeLink } from "relax-playground/link";
import { describeDraft } from "./describe";
import type { Draft } from "./drafts";
import { pageAddress } from "./links";
import { main, snapshot } from "./workspace";

/** The fence is longer than any run of backticks inside it. */
function fenced(language: string, text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}${language}\n${text.replace(/\n?$/, "\n")}${fence}`;
}

/** The program, its diagnostics and the link, as Markdown. */
export function bugReport(link: string): string {
  const { source, other, view } = snapshot();
  const report = main.freshReport();
  const lines = report?.diagnostics.map(
    ({ range: { start }, severity, code, message, fromSizes }) =>
      `${start.line}:${start.column}: ${severity} [${code}]${fromSizes ? " with the sizes set" : ""}: ${message}`,
  );
  if (report?.unlisted) lines?.push(`and ${report.unlisted} more`);
  const verdict = lines ? "No problems." : "The program was not checked.";
  const sections = [
    fenced("python", source),
    lines?.length ? fenced("text", lines.join("\n")) : verdict,
    ...(view === "diff" ? ["Compared with:", fenced("python", other ?? "")] : []),
    `[Open in Relax Playground ${__VERSION__}](<${link}>)`,
  ];
  return `${sections.join("\n\n")}\n`;
}

/** Each draft can be read, and has a link that opens it with its settings. */
export async function archive(drafts: Draft[]): Promise<string> {
  const sections = drafts.map(async (draft) => {
    const { source, other } = draft.workspace;
    const { title, detail } = describeDraft(draft);
    // A draft that is too large for a link still has its text here.
    const fragment = await encodeLink(draft.workspace).catch(() => undefined);
    return [
      `## ${title}`,
      detail,
      fenced("python", source),
      ...(other ? ["Compared with:", fenced("python", other)] : []),
      ...(fragment ? [`[Open in Relax Playground](<${pageAddress()}${fragment}>)`] : []),
    ];
  });
  return `${(await Promise.all(sections)).flat().join("\n\n")}\n`;
}
