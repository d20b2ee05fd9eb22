/** The files that the page saves. */
import { documents } from "./keeping";
import { archive } from "./markdown";
import { dismissTopic, notify } from "./notices";
import { main, snapshot } from "./workspace";

export function download(name: string, content: Blob): void {
  const link = Object.assign(document.createElement("a"), {
    href: URL.createObjectURL(content),
    download: name,
  });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** As `text/plain`, some browsers would add `.txt` to the name. */
const saveText = (name: string, text: string) =>
  download(name, new Blob([text], { type: "application/octet-stream" }));

export const fileName = () => documents.opened.peek().name;

export const saveProgram = () => saveText(fileName() ?? "program.py", main.doc.value.toString());

/** Prints the present text anew, since the pane may be showing the last one that parsed. */
export async function saveOutput(): Promise<void> {
  const { source, width, dialect, release, view } = snapshot();
  const form = view === "tree" || view === "compact" ? view : "canonical";
  const stem = fileName()?.replace(/(\.[^.]*)?$/, ".") ?? "";
  const found = await main.engine.run("survey", source, { width, dialect, release, view: form });
  const refuse = (why: string) =>
    notify({ topic: "file", urgent: true, text: `The output was not saved: ${why}.` });
  if (!found) return refuse("the checker stopped");
  if (found.outline.hasSyntaxErrors) return refuse("the program does not parse");
  if (found.outline.programs.length === 0) return refuse("there is no program");
  saveText(`${stem}output.${form === "tree" ? "txt" : "py"}`, found.text);
  if (found.ok) dismissTopic("file");
  else notify({ topic: "file", text: "The program has errors, so its output may lack parts." });
}

export async function saveAllDrafts(): Promise<void> {
  const drafts = documents.list().filter(({ status }) => status !== "deleted");
  if (drafts.length === 0) notify({ topic: "file", text: "There is no draft to save yet." });
  else saveText("relax-drafts.md", await archive(drafts));
}
