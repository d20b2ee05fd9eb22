import manual from "../../../docs/errors.md?raw";
import { Markdown } from "../components/Markdown";
import { codeShown } from "../state/ui";

/** The manual's section on a diagnostic code. */
export default function ErrorEntry() {
  const heading = `${codeShown.value}\n`;
  const section = manual.split(/^## /m).find((text) => text.startsWith(heading));
  return <Markdown text={section?.slice(heading.length) ?? "The manual has no entry for it."} />;
}
