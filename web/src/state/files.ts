import { decoderFor, mostFileBytes, UNDECODABLE } from "../../../wasm/src/decode";
import { documents, open } from "./keeping";
import { archive } from "./markdown";
import { dismissTopic, notify } from "./notices";
import { showPane } from "./ui";
import { main, other, showView, snapshot, view } from "./workspace";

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

const fileName = () => documents.opened.peek().name;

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

async function readText(file: File): Promise<string | undefined> {
  const refuse = (why: string) =>
    void notify({ topic: "file", urgent: true, text: `${file.name} was not opened: ${why}.` });
  const limit = (await main.engine.run("limits"))?.sourceBytes ?? Infinity;
  try {
    const start = new Uint8Array(await file.slice(0, 2).arrayBuffer());
    if (file.size > mostFileBytes(start, limit)) {
      return refuse(`it is larger than the limit of ${limit / 2 ** 20} MiB`);
    }
    return decoderFor(start).decode(await file.arrayBuffer());
  } catch (error) {
    return refuse(error instanceof TypeError ? UNDECODABLE : "it could not be read");
  }
}

const holdsArrays = ({ name }: File) => /\.np[yz]$/i.test(name);

/** NumPy's files are inputs of the program that is open. */
async function openInputs(files: File[]): Promise<void> {
  if (view.peek() !== "diff") showView("run");
  showPane("result");
  await (await import("../run/files")).takeFiles(files);
}

export async function openFile(file: File): Promise<void> {
  if (holdsArrays(file)) return openInputs([file]);
  const source = await readText(file);
  if (source !== undefined) open({ source }, { own: true, name: file.name });
}

/** Opens a new comparison, so that the second program that was there stays in the drafts. */
async function openCompared(file: File): Promise<void> {
  const text = await readText(file);
  if (text !== undefined) open({ ...snapshot(), other: text }, { own: true, name: fileName() });
}

export function acceptDroppedFiles(): void {
  addEventListener("dragover", (event) => {
    if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
  });
  addEventListener("drop", (event) => {
    const files = [...(event.dataTransfer?.files ?? [])];
    const [file] = files;
    if (!file) return;
    event.preventDefault();
    if (files.some(holdsArrays)) return void openInputs(files);
    void (other.view.dom.contains(event.target as Node) ? openCompared(file) : openFile(file));
  });
}
