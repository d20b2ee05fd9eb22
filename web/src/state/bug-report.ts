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
