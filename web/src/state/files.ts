import { open } from "./keeping";
import { notify } from "./notices";
import { caption } from "./ui";
import { main, other } from "./workspace";

export function download(name: string, content: Blob): void {
  const link = Object.assign(document.createElement("a"), {
    href: URL.createObjectURL(content),
    download: name,
  });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export const saveText = (name: string, text: string) =>
  download(name, new Blob([text], { type: "text/plain;charset=utf-8" }));

export const saveProgram = () => saveText("program.py", main.doc.value.toString());

async function readText(file: File): Promise<string | undefined> {
  const refuse = (why: string) =>
    void notify({ topic: "file", urgent: true, text: `${file.name} was not opened: ${why}.` });
  const limit = (await main.engine.run("limits"))?.sourceBytes ?? Infinity;
  if (file.size > limit) return refuse(`it is larger than the limit of ${limit / 2 ** 20} MiB`);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(await file.arrayBuffer());
  } catch (error) {
    return refuse(error instanceof TypeError ? "it is not UTF-8 text" : "it could not be read");
  }
}

export async function openFile(file: File): Promise<void> {
  const source = await readText(file);
  if (source === undefined) return;
  open({ source }, { own: true });
  caption.value = file.name;
}

/** Opens a new comparison, so that the second program that was there stays in the drafts. */
async function openCompared(file: File): Promise<void> {
  const text = await readText(file);
  if (text !== undefined) open({ source: main.doc.value.toString(), other: text }, { own: true });
}

export function acceptDroppedFiles(): void {
  addEventListener("dragover", (event) => {
    if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
  });
  addEventListener("drop", (event) => {
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault();
    void (other.view.dom.contains(event.target as Node) ? openCompared(file) : openFile(file));
  });
}
