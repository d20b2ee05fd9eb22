import type { Explanation, Hover, SignatureHelp } from "relax-playground";
import type { Program } from "../editor/program";
import { embedded, operatorShown, showSidePanel } from "../state/ui";
import { type About, FixButton, Jump } from "./Jump";
import { Label } from "./Label";
import { Prose } from "./Prose";

function StructInfo({ text, program }: { text: string; program: Program }) {
  return (
    <code>
      <Label parts={[{ text, symbol: true }]} program={program} />
    </code>
  );
}

export function Signature({ operator, active }: SignatureHelp) {
  const parameters = operator.parameters.map(({ name, default: value, variadic }, index) => {
    const text = `${variadic ? "*" : ""}${name}${value === undefined ? "" : `=${value}`}`;
    return [index > 0 && ", ", index === active ? <mark>{text}</mark> : text];
  });
  return (
    <>
      <p>
        <code>
          {operator.name}({parameters})
        </code>
      </p>
      <p class="help">
        <Prose text={operator.summary} />
      </p>
    </>
  );
}

export function Explain({ explanation, program, doc }: About & { explanation: Explanation }) {
  const { name, rule, inputs, dimensions, lost } = explanation;
  return (
    <div class="explain">
      <p>
        <span class="run-in">
          Explain <code>{name}</code>.
        </span>{" "}
        <Prose text={rule} />
      </p>
      {lost && (
        <p class="lost">
          Lost at{" "}
          <Jump program={program} to={lost}>
            <code>{lost.name}</code>
          </Jump>
          : <Prose text={lost.reason} />{" "}
          {lost.fix && <FixButton fix={lost.fix} program={program} doc={doc} />}
        </p>
      )}
      <ul>
        {inputs.map((input) => (
          <li>
            <Jump program={program} to={input}>
              <code>{input.name}</code>
            </Jump>{" "}
            is <StructInfo text={input.structInfo} program={program} />
          </li>
        ))}
        {dimensions.map((dimension) => (
          <li>
            <StructInfo text={dimension.value} program={program} />:{" "}
            <Jump program={program} to={dimension}>
              <Prose text={dimension.origin} />
            </Jump>
          </li>
        ))}
      </ul>
    </div>
  );
}

function Bounds({ low, high }: NonNullable<Hover["range"]>) {
  if (low === high)
    return (
      <>
        {" "}
        Always <code>{low}</code>.
      </>
    );
  return (
    <>
      {low && (
        <>
          {" "}
          {high ? "From" : "At least"} <code>{low}</code>
        </>
      )}
      {high && (
        <>
          {" "}
          {low ? "to" : "At most"} <code>{high}</code>
        </>
      )}
      .
    </>
  );
}

export function HoverCard({ hover, program, doc }: About & { hover: Hover }) {
  const { title, structInfo, operator, explanation, summary, range } = hover;
  function showReference() {
    operatorShown.value = operator?.name ?? null;
    showSidePanel("operators");
  }
  return (
    <>
      {(structInfo ?? !operator) && (
        <p class="subject">
          <code>{structInfo ? `${title}: ` : title}</code>
          {structInfo && <StructInfo text={structInfo} program={program} />}
          {!structInfo && !summary && !program.report.peek()?.ok && (
            <span class="help">
              {" "}
              has no StructInfo until the error that it depends on is fixed.
            </span>
          )}
        </p>
      )}
      {(summary ?? range) && (
        <p class="help">
          {summary && <Prose text={summary} />}
          {range && <Bounds {...range} />}
        </p>
      )}
      {operator && (
        <p>
          <code>{operator.signature}</code>{" "}
          {!explanation?.rule.includes(operator.summary) && (
            <span class="help">
              <Prose text={operator.summary} />
            </span>
          )}{" "}
          {!embedded && (
            <button class="link" onClick={showReference}>
              Reference
            </button>
          )}
        </p>
      )}
      {explanation && <Explain explanation={explanation} program={program} doc={doc} />}
    </>
  );
}
