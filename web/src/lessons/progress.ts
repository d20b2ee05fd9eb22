/** Which lessons are solved, and the way from one to another. */
import { signal } from "@preact/signals";
import { documents, open, restore } from "../state/keeping";
import { dismissTopic } from "../state/notices";
import { storage } from "../state/storage";
import { lesson as lessonOpen } from "../state/workspace";
import type { Lesson } from "./lesson";

const KEY = "relax-playground.solved";

function readSolved(): unknown[] {
  const stored = storage.local.read(KEY);
  return Array.isArray(stored) ? stored : [];
}

export const solved = signal(new Set(readSolved()));

export function markSolved(name: string): void {
  if (solved.peek().has(name)) return;
  // Another tab may have solved some since.
  solved.value = new Set([...solved.peek(), ...readSolved(), name]);
  storage.local.write(KEY, [...solved.value]);
}

// A lesson opens at its newest draft, so each of these makes one.
export const startOver = ({ name, start }: Lesson) =>
  open({ ...start, lesson: name }, { own: true });
export const openSolution = ({ name, solution }: Lesson) =>
  open({ ...solution, lesson: name }, { own: true });

/** Opens a lesson as the learner last left it. */
export function visit(lesson: Lesson): void {
  const from = lessonOpen.peek();
  if (from === lesson.name) return;
  const draft = documents
    .list()
    .find(({ status, workspace }) => status !== "deleted" && workspace.lesson === lesson.name);
  if (draft) restore(draft);
  else open({ ...lesson.start, lesson: lesson.name });
  // Work on a lesson comes back with the lesson, so leaving it needs no notice.
  if (from) dismissTopic("replaced");
}
