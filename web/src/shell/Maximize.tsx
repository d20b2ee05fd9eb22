import { IconButton } from "../components/Icon";
import { maximized } from "../state/ui";

export function Maximize({ pane }: { pane: "program" | "result" }) {
  const isAlone = maximized.value === pane;
  return (
    <IconButton
      icon={isAlone ? "restore" : "maximize"}
      label={isAlone ? "Show both panes" : `Maximize the ${pane}`}
      onClick={() => (maximized.value = isAlone ? null : pane)}
    />
  );
}
