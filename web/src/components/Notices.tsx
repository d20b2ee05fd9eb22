import { dismiss, type Notice, notices } from "../state/notices";
import { Prose } from "./Prose";

function act(notice: Notice): void {
  dismiss(notice);
  notice.action?.run();
}

export function Notices() {
  return (
    <div class="notices" aria-live="polite">
      {notices.value.map((notice) => (
        <div key={notice.text} class={notice.urgent ? "notice urgent" : "notice"}>
          <p role={notice.urgent ? "alert" : undefined}>
            <Prose text={notice.text} />
          </p>
          {notice.action && <button onClick={() => act(notice)}>{notice.action.title}</button>}
          <button class="quiet" aria-label="Dismiss" onClick={() => dismiss(notice)}>
            ×
          </button>
        </div>
      ))}
    </div>
  );
}
