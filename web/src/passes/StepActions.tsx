/** The ways to take the steps elsewhere. */
import { open } from "../state/keeping";
import { notify } from "../state/notices";
import { download } from "../state/saving";
import { main, printStyle } from "../state/workspace";

interface Props {
  passes: string[];
  disabled: boolean;
}

/** As a document of its own, so that every view can show it. This one stays in the drafts. */
export function OpenStep({ passes, row, disabled }: Props & { row: number }) {
  async function openStep() {
    const source = await main.engine.ask("stepText", passes, row, printStyle.value);
    if (source !== undefined) open({ source, view: "graph" }, { own: true });
  }
  return (
    <button class="link" disabled={disabled} onClick={() => void openStep()}>
      Open step
    </button>
  );
}

export function CopyScript({ passes, disabled }: Props) {
  async function copy() {
    const file = main.engine
      .run("script", passes, printStyle.value)
      .then((script) => new Blob([script!], { type: "text/plain" }));
    try {
      // Safari takes a promise during the click, but no text after it.
      await navigator.clipboard.write([new ClipboardItem({ "text/plain": file })]);
      notify({ topic: "passes", text: "Copied a script that runs these passes in TVM." });
    } catch {
      const save = async () => download("passes.py", await file);
      notify({
        topic: "passes",
        urgent: true,
        text: "The browser refused to copy the script.",
        action: { title: "Save it as a file", run: () => void save() },
      });
    }
  }
  return (
    <button class="link" disabled={disabled} onClick={() => void copy()}>
      Copy as Python
    </button>
  );
}
