import { useMemo, useState } from "preact/hooks";
import { Item, Menu } from "../components/Menu";
import { describeDraft, previews } from "../state/describe";
import type { Listed } from "../state/documents";
import { documents, restore } from "../state/keeping";
import { dismissTopic } from "../state/notices";
import { saveAllDrafts } from "../state/saving";
import { persistent } from "../state/storage";

const LABELS = { saved: "", unsaved: "Not saved · ", deleted: "Deleted · " };

function toggleDeleted({ id, status }: Listed): void {
  dismissTopic("replaced");
  if (status === "deleted") documents.undelete(id);
  else documents.delete(id);
}

function DraftList({ close }: { close: () => void }) {
  const [edition, setEdition] = useState(0);
  const unsaved = documents.unsaved.value;
  const rows = useMemo(() => {
    const drafts = documents.list().filter(({ id }) => id !== documents.currentId);
    const lines = previews(drafts);
    return drafts.map((draft, at) => ({ draft, preview: lines[at], ...describeDraft(draft) }));
  }, [edition, unsaved]);
  function toggle(draft: Listed, clicks: number) {
    // The second half of a double click would take the first back.
    if (clicks > 1) return;
    toggleDeleted(draft);
    setEdition(edition + 1);
  }
  return (
    <>
      <p class="help">
        {unsaved > 0
          ? "Some of your work is not saved."
          : "Your work is saved in this browser as you type."}{" "}
        {!persistent.value && "The browser may erase it; Safari does after a week away."}{" "}
        <button class="link" onClick={() => void saveAllDrafts()}>
          Save all drafts as a file
        </button>
      </p>
      {rows.length === 0 && <p class="help">There is no other draft yet.</p>}
      {rows.map(({ draft, title, detail, preview }) => (
        <div class={`draft ${draft.status}`} key={draft.id}>
          <Item
            title={title}
            detail={LABELS[draft.status] + detail}
            disabled={draft.status === "deleted"}
            close={close}
            run={() => restore(draft)}
          >
            <code class="help">{preview}</code>
          </Item>
          <button class="quiet" onClick={(event) => toggle(draft, event.detail)}>
            {draft.status === "deleted" ? "Undo" : "Delete"}
          </button>
        </div>
      ))}
    </>
  );
}

export const DraftsMenu = () => (
  <Menu title="Drafts">{(close) => <DraftList close={close} />}</Menu>
);
