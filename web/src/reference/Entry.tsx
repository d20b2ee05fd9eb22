import type { Operator } from "relax-playground";
import { Code } from "../components/Code";
import { Prose } from "../components/Prose";
import { useAnswer } from "../components/use-answer";
import { open } from "../state/keeping";
import { caption, operatorShown, showPane } from "../state/ui";
import { main } from "../state/workspace";
import { exampleFor } from "./example";

function Example({ name, source }: { name: string; source: string }) {
  const found = useAnswer(() => main.engine.run("survey", source), [source]);
  const result = found?.hints.at(-1);
  function openInEditor() {
    open({ source });
    caption.value = `An example of ${name}`;
    showPane("program");
  }
  return (
    <>
      <Code text={source.trimEnd()} />
      <p class="outcome">
        <button onClick={openInEditor}>Open in the editor</button>
        {result && (
          <span class="help">
            <code>{result.name}</code> is <code>{result.label.map(({ text }) => text)}</code>
          </span>
        )}
      </p>
    </>
  );
}

/** Its numbers, and the kernel of its example. */
function AtWork({ name }: { name: string }) {
  const worked = useAnswer(() => main.engine.run("workOut", name), [name]);
  if (!worked) return null;
  const { numbers, kernel } = worked;
  const note = (text: string) => (
    <p class="help">
      <Prose text={text} />
    </p>
  );
  return (
    <div class="worked">
      {"lack" in numbers ? (
        note(numbers.lack)
      ) : (
        <>
          <p>With numbers:</p>
          <Code text={numbers.code} />
        </>
      )}
      {"lack" in kernel ? (
        note(kernel.lack)
      ) : (
        <details open>
          <summary>Its kernel</summary>
          <Code text={kernel.code} />
        </details>
      )}
    </div>
  );
}

function Details({ name, signature, parameters }: Operator) {
  const example = exampleFor(name);
  return (
    <div class="operator-details">
      <p class="signature">
        <code>{signature}</code>
      </p>
      {parameters.length > 0 && (
        <dl>
          {parameters.map((parameter) => (
            <>
              <dt>
                <code>{`${parameter.variadic ? "*" : ""}${parameter.name}`}</code>
              </dt>
              <dd>{parameter.kind}</dd>
            </>
          ))}
        </dl>
      )}
      {example && <Example name={name} source={example} />}
      <AtWork name={name} />
    </div>
  );
}

export function Entry({ operator }: { operator: Operator }) {
  const shown = operatorShown.value === operator.name;
  return (
    <li class="operator">
      <button
        aria-expanded={shown}
        onClick={() => (operatorShown.value = shown ? null : operator.name)}
      >
        <code class="token-call">{operator.name}</code>{" "}
        <span class="help">
          <Prose text={operator.summary} />
        </span>
      </button>
      {shown && <Details {...operator} />}
    </li>
  );
}
