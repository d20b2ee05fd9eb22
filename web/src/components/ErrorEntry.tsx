import { codeShown } from "../state/ui";
import { Markdown } from "./Markdown";

const [manual = ""] = Object.values(
  import.meta.glob<string>("../../../docs/errors.md", {
    query: "?raw",
    import: "default",
    eager: true,
  }),
);

/** The manual's section on a diagnostic code. */
export default function ErrorEntry() {
  const heading = `${codeShown.value}\n`;
  const section = manual.split(/^## /m).find((text) => text.startsWith(heading));
  return <Markdown text={section?.slice(heading.length) ?? "The manual has no entry for it."} />;
}
