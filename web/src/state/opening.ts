/** The files that are chosen in the File menu, or dropped on the page. */
import { decoderFor, mostFileBytes, UNDECODABLE } from "../../../wasm/src/decode";
import { open } from "./keeping";
import { notify } from "./notices";
import { fileName } from "./saving";
import { showPane } from "./ui";
import { main, other, showView, snapshot, view } from "./workspace";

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
