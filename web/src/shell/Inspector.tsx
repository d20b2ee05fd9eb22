/** Whatever hover shows, shown for the text cursor too. */
import { HoverCard } from "../components/HoverCard";
import { Prose } from "../components/Prose";
import type { Program } from "../editor/program";
import { spanAt, touches } from "../engine/spans";
import { activeProgram } from "../state/workspace";

function Findings({ program }: { program: Program }) {
  const inspection = program.inspection.value;
  if (!inspection) return null;
  const { hover, explanation, unused, doc, offset } = inspection;
  const outline = program.report.peek()?.outline;
  const atCursor = touches.bind(null, spanAt(offset));
  const note =
    unused?.message ??
    outline?.unchecked.find(atCursor)?.reason ??
    (outline?.skipped.some(atCursor) && "This text is skipped: it is no part of a program.");
  const binding = explanation && { ...spanAt(offset), ...explanation, title: explanation.name };
  const subject = hover ?? binding;
  const help =
    note || (!subject && "Put the cursor on a binding to see where its shape comes from.");
  return (
    <>
      {help && (
        <p class={note ? "help" : "help idle"}>
          <Prose text={help} />
        </p>
      )}
      {subject && (
        <HoverCard
          hover={{ ...subject, explanation: explanation ?? undefined }}
          program={program}
          doc={doc}
        />
      )}
    </>
  );
}

export function Inspector() {
  const program = activeProgram.value;
  return (
    <section
      id="inspector"
      class="inspector secondary"
      aria-label="At the cursor"
      tabIndex={0}
      onKeyDown={({ key }) => key === "Escape" && program.view.focus()}
    >
      <Findings program={program} />
    </section>
  );
}
