import { useState } from "preact/hooks";
import { EXAMPLES } from "../../examples";
import { COMMANDS } from "../editor/commands";
import { output } from "../output/output";
import { deleteDraft, type Draft, listDrafts } from "../state/drafts";
import { openFile, saveProgram, saveText } from "../state/files";
import { currentDraftId, open, openExample, restore, savePending } from "../state/keeping";
import { pane } from "../state/ui";
import { activeProgram, dialect, main, view, width } from "../state/workspace";
import { Menu } from "./Menu";
import { count } from "./Prose";

function Item(props: { title: string; detail?: string; close: () => void; run: () => unknown }) {
  function choose() {
    props.close();
    props.run();
  }
  return (
    <button class="item" onClick={choose}>
      <span>{props.title}</span> {props.detail && <span class="help">{props.detail}</span>}
    </button>
  );
}

export function ExamplesMenu() {
  return (
    <Menu title="Examples">
      {(close) =>
        EXAMPLES.map((example) => (
          <Item
            title={example.title}
            detail={example.topic}
            close={close}
            run={() => openExample(example)}
          />
        ))
      }
    </Menu>
  );
}

function describeDraft({ savedAt, workspace: { source, lesson } }: Draft) {
  const names = source.slice(0, 20_000).match(/(?<=\b(?:class|def) )[\p{L}\d_]+/gu) ?? [];
  const title = names.slice(0, 3).join(", ") || source.trim().slice(0, 40);
  const time = new Date(savedAt).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const lines = count(source.trimEnd().split("\n").length, "line");
  return { title: lesson ? `Lesson ${lesson}: ${title}` : title, detail: `${time} · ${lines}` };
}

function DraftList({ close }: { close: () => void }) {
  const others = () => {
    savePending();
    return listDrafts().filter(({ id }) => id !== currentDraftId());
  };
  const [drafts, setDrafts] = useState(others);
  const [doomed, setDoomed] = useState<string>();
  function remove(id: string) {
    if (doomed !== id) return setDoomed(id);
    deleteDraft(id);
    setDrafts(others());
  }
  return (
    <>
      <p class="help">
        Your work is saved in this browser as you type.{" "}
        {drafts.length === 0 && "There is no other draft yet."}
      </p>
      {drafts.map((draft) => (
        <div class="draft" key={draft.id}>
          <Item {...describeDraft(draft)} close={close} run={() => restore(draft)} />
          <button class="quiet" onClick={() => remove(draft.id)}>
            {doomed === draft.id ? "Delete for good?" : "Delete"}
          </button>
        </div>
      ))}
    </>
  );
}

export const DraftsMenu = () => (
  <Menu title="Drafts">{(close) => <DraftList close={close} />}</Menu>
);

async function saveOutput(): Promise<void> {
  if (view.value !== "graph" && view.value !== "diff") {
    return saveText(
      view.value === "tree" ? "output.txt" : "output.py",
      output.view.state.doc.toString(),
    );
  }
  const options = { width: width.value, dialect: dialect.value };
  const found = await main.engine.run("survey", main.doc.value.toString(), options);
  if (found) saveText("output.py", found.text);
}

export function FileMenu() {
  function choose({ currentTarget }: { currentTarget: HTMLInputElement }) {
    const file = currentTarget.files?.[0];
    if (file) void openFile(file);
    currentTarget.value = "";
  }
  const pick = () => document.getElementById("file")?.click();
  return (
    <>
      <Menu title="File">
        {(close) => (
          <>
            <Item title="New" close={close} run={() => open({ source: "" })} />
            <Item title="Open a file…" detail="Or drop one on the page" close={close} run={pick} />
            <Item title="Save the program" close={close} run={saveProgram} />
            <Item title="Save the output" close={close} run={saveOutput} />
          </>
        )}
      </Menu>
      <input id="file" type="file" hidden onChange={choose} />
    </>
  );
}

const MODIFIER = /Mac|iPhone|iPad/.test(navigator.userAgent) ? "Cmd" : "Ctrl";

const spellKey = (key: string) =>
  key
    .replace("Mod", MODIFIER)
    .replace(/-[a-z]$/, (letter) => letter.toUpperCase())
    .replaceAll("-", "+");

/** Each command is also a button, for those who have no such keys. */
export function KeysMenu() {
  function run(command: (typeof COMMANDS)[number]) {
    pane.value = "program";
    activeProgram.value.view.focus();
    command.run(activeProgram.value);
  }
  return (
    <Menu title="Keys">
      {(close) => (
        <div class="keys">
          {COMMANDS.map((command) => (
            <Item
              title={command.title}
              detail={spellKey(command.key)}
              close={close}
              run={() => run(command)}
            />
          ))}
          <p class="help">Tab indents. Esc and then Tab leaves the editor.</p>
        </div>
      )}
    </Menu>
  );
}
