/** The Layout view: the printer's groups, drawn over the output. */
import type { EditorView } from "@codemirror/view";
import type { LayoutGroup } from "relax-playground";
import { chip } from "../editor/hints";
import { type Marks, markSpans, toElement } from "../editor/marks";

export function describeGroup({ broken, needs, room }: LayoutGroup): string {
  if (!broken) return `This group stays on one line: it needs ${needs} columns and has ${room}.`;
  if (needs > room) return `This group breaks: it needs ${needs} columns and has ${room}.`;
  return "This group breaks at any width, for a comment or a trailing comma inside it.";
}

function markGroup(view: EditorView, group: LayoutGroup): Marks {
  const why = describeGroup(group);
  if (!group.broken) return markSpans([group], "group flat", why);
  const text =
    group.needs > group.room ? `needs ${group.needs}, has ${group.room}` : "always breaks";
  const reason = chip(text, () => toElement("span", "chip reason", text));
  // The reason goes where there is most room for it.
  const [first, last] = [view.state.doc.lineAt(group.from), view.state.doc.lineAt(group.to)];
  const lineEnd = first.length <= last.length ? first.to : last.to;
  return [...markSpans([group], "group broken", why), reason.range(lineEnd)];
}

export function markGroups(view: EditorView, groups: LayoutGroup[]): Marks {
  // A group that spans two visible ranges is reported for both.
  const distinct = new Map(groups.map((group) => [`${group.from}:${group.depth}`, group]));
  return [...distinct.values()].flatMap((group) => markGroup(view, group));
}
