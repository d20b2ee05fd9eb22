/** What the lessons and the operator reference ask. */
import { judge } from "../../lessons/judge";
import type { Lesson, Setup } from "../../lessons/lesson";
import { workOut } from "../../reference/worked";
import type { Session } from "../session";

export const classroom = ({ relax }: Session) => ({
  judge: (lesson: Lesson, attempt: Setup) => judge(relax, lesson, attempt),
  operators: () => relax.operators(),
  workOut: (operator: string) => workOut(relax, operator),
});
