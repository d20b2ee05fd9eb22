import { useEffect, useState } from "preact/hooks";
import { Menu } from "../components/Menu";
import { fileInputs } from "../run/inputs";
import { share, sharedLink } from "../state/links";
import { bugReport } from "../state/markdown";
import { saveProgram } from "../state/saving";
import { count } from "../words";

/** The most that a Discord message holds. */
const CHAT_LIMIT = 2000;

const embedCode = (link: string) =>
  `<iframe src="${link.replaceAll("&", "&amp;").replace("#", "?embed#")}" title="Relax Playground" width="100%" height="560"></iframe>`;

function Field({ label, text }: { label: string; text: string }) {
  return (
    <label class="field">
      {label}
      <input readOnly value={text} onFocus={({ currentTarget }) => currentTarget.select()} />
    </label>
  );
}

function Panel({ link }: { link: string }) {
  const [outcome, setOutcome] = useState<{ message: string; uncopied?: string }>();
  async function copy(what: string, text: string) {
    try {
      await navigator.clipboard.writeText(text);
      setOutcome({ message: `Copied the ${what}.` });
    } catch {
      setOutcome({ message: "The browser refused. Select the text and copy it.", uncopied: text });
    }
  }
  return (
    <>
      <Field label="Link" text={link} />
      <p class="help">{count(link.length, "character")}. No server has a copy.</p>
      {fileInputs.value.size > 0 && (
        <p class="caution">
          Inputs from files are not in the link. Whoever opens it gets made-up values for{" "}
          {count(fileInputs.value.size, "input")}.
        </p>
      )}
      {link.length > CHAT_LIMIT && (
        <p class="caution">
          Chat programs may cut a link longer than 2,000 characters.{" "}
          <button class="link" onClick={saveProgram}>
            Save as a file
          </button>
        </p>
      )}
      <div class="buttons">
        <button class="primary" onClick={() => void copy("link", link)}>
          Copy link
        </button>
        <button onClick={() => void copy("Markdown", bugReport(link))}>Copy as Markdown</button>
      </div>
      <Field label="Embed in a course page" text={embedCode(link)} />
      <div class="buttons">
        <button onClick={() => void copy("iframe", embedCode(link))}>Copy iframe</button>
      </div>
      <p role="status">{outcome?.message}</p>
      {outcome?.uncopied && (
        <textarea aria-label="Text to copy" readOnly rows={4} value={outcome.uncopied} />
      )}
    </>
  );
}

function Sharing({ close }: { close: () => void }) {
  const link = sharedLink.value;
  useEffect(() => void share().then((made) => made || close()), []);
  // A change to the document makes the link untrue.
  useEffect(() => (link ? () => void (sharedLink.peek() ?? close()) : undefined), [link]);
  return (
    <>
      <div class="dialog-head">
        <h2>Share this program</h2>
        <button class="quiet" onClick={close}>
          Close
        </button>
      </div>
      {link ? <Panel link={link} /> : <p class="help">Making the link…</p>}
    </>
  );
}

export const Share = () => (
  <Menu title="Share" buttonClass="primary" panelClass="sharing">
    {(close) => <Sharing close={close} />}
  </Menu>
);
