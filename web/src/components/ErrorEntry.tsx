import manual from "../../../docs/errors.md?raw";
import { codeShown } from "../state/ui";
import { Markdown } from "./Markdown";

/** The manual's section on a diagnostic code. */
export default function ErrorEntry() {
  const heading = `${codeShown.value}\n`;
  const section = manual.split(/^## /m).find((text) => text.startsWith(heading));
  return <Markdown text={section?.slice(heading.length) ?? "The manual has no entry for it."} />;
}
