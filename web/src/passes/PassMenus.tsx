/** The ways to fill the list: a whole pipeline, or one pass. */
import { useState } from "preact/hooks";
import type { PassCatalogue } from "relax-playground";
import { Item, Menu } from "../components/Menu";
import { Prose } from "../components/Prose";
import { notify } from "../state/notices";
import { generation, settings } from "../state/workspace";
import { setPasses } from "./editing";
import { nameOf } from "./list";

export function replacePasses(passes: string[], { pipelines }: PassCatalogue): void {
  const [old, step, opened] = [settings.passes.value, settings.step.value, generation.value];
  setPasses(passes, passes.length > 0 ? 1 : undefined);
  if (old.length < 2 || pipelines.some((known) => known.passes.join() === old.join())) return;
  notify({
    topic: "passes",
    text: "Your list of passes was replaced.",
    action: { title: "Undo", run: () => opened === generation.value && setPasses(old, step) },
  });
}

export function PipelineMenu({ catalogue }: { catalogue: PassCatalogue }) {
  return (
    <Menu title="Pipeline" buttonClass="quiet">
      {(close) => (
        <>
          {catalogue.pipelines.map(({ name, summary, passes }) => (
            <Item title={name} close={close} run={() => replacePasses(passes, catalogue)}>
              <span class="help">
                <Prose text={summary} />
              </span>
            </Item>
          ))}
          <Item title="None" close={close} run={() => replacePasses([], catalogue)} />
        </>
      )}
    </Menu>
  );
}

interface AddProps {
  catalogue: PassCatalogue;
  onAdd: (text: string) => void;
}

function Choices({ catalogue, onAdd, close }: AddProps & { close: () => void }) {
  const [typed, setTyped] = useState("");
  const wanted = nameOf(typed).toLowerCase();
  const place = ({ name }: { name: string }) => name.toLowerCase().indexOf(wanted);
  const found = catalogue.passes
    .filter((pass) => place(pass) >= 0)
    .sort((a, b) => Math.sign(place(a)) - Math.sign(place(b)));
  const add = (name: string) => onAdd(name + (/\(.*/.exec(typed)?.[0] ?? ""));
  function addFirst(event: KeyboardEvent) {
    if (event.key !== "Enter" || !found[0]) return;
    // The key would otherwise press the button that the focus returns to.
    event.preventDefault();
    close();
    add(found[0].name);
  }
  return (
    <>
      <input
        class="search"
        aria-label="Name of the pass"
        placeholder="Type a name, then Enter"
        autofocus
        spellcheck={false}
        value={typed}
        onInput={({ currentTarget }) => setTyped(currentTarget.value)}
        onKeyDown={addFirst}
      />
      {found.map(({ name, summary }) => (
        <Item title={name} close={close} run={() => add(name)}>
          <span class="help">
            <Prose text={summary} />
          </span>
        </Item>
      ))}
      {found.length === 0 && <p class="help">No pass has that name.</p>}
    </>
  );
}

export function AddMenu(props: AddProps) {
  return (
    <Menu title="Add" buttonClass="quiet">
      {(close) => <Choices {...props} close={close} />}
    </Menu>
  );
}
