import { EXAMPLES } from "../../examples";
import { Item, Menu } from "../components/Menu";
import { COMMANDS, type EditorCommand } from "../editor/commands";
import { open, openExample } from "../state/keeping";
import { openFile } from "../state/opening";
import { saveOutput, saveProgram } from "../state/saving";
import { showPane } from "../state/ui";
import { activeProgram } from "../state/workspace";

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
  function run(command: EditorCommand) {
    showPane("program");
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
