import type { Workspace } from "../state/workspace";
import { findLesson } from "./tour";

export const lessonStart = (name: string): Partial<Workspace> | undefined =>
  findLesson(name)?.start;
