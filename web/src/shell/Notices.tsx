import { useEffect, useRef } from "preact/hooks";
import { Prose } from "../components/Prose";
import { documents } from "../state/keeping";
import { dismiss, type Notice, notices } from "../state/notices";
import { saveAllDrafts } from "../state/saving";
import { embedded } from "../state/ui";
import { count } from "../words";

/** One that offers an action needs time for a decision too. */
const SHOWN_MILLISECONDS = { plain: 8000, withAction: 20_000 };

function Row({ notice }: { notice: Notice }) {
  const { text, urgent, lasting, action } = notice;
  const row = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (urgent || lasting) return;
    const timer = setInterval(
      () => row.current?.matches(":hover, :focus-within") || dismiss(notice),
      SHOWN_MILLISECONDS[action ? "withAction" : "plain"],
    );
    return () => clearInterval(timer);
  }, [notice]);
  function act() {
    dismiss(notice);
    action?.run();
  }
  return (
    <div ref={row} class={urgent ? "notice urgent" : "notice"}>
      <p role={urgent ? "alert" : undefined}>
        <Prose text={text} />
      </p>
      {action && <button onClick={act}>{action.title}</button>}
      <button class="quiet" aria-label="Dismiss" onClick={() => dismiss(notice)}>
        ×
      </button>
    </div>
  );
}

/** It cannot be dismissed: it goes when the work is saved. */
function Unsaved() {
  const unsaved = documents.unsaved.value;
  if (unsaved === 0) return null;
  const what = unsaved === 1 ? "Draft" : count(unsaved, "draft");
  return (
    <div class={embedded ? "notice" : "notice urgent"}>
      <p role="alert">
        {embedded
          ? "Edits here are not saved. Open them in the playground to keep them."
          : `${what} not saved: the browser's storage is full or switched off. Delete old drafts to make room.`}
      </p>
      <button onClick={() => void saveAllDrafts()}>Save as a file</button>
    </div>
  );
}

/** Rows of the layout, so that they cover nothing. */
export function Notices() {
  return (
    <div class="notices" aria-live="polite">
      {notices.value.map((notice) => (
        <Row key={notice.text} notice={notice} />
      ))}
      <Unsaved />
    </div>
  );
}
