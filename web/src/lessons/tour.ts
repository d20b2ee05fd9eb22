/** Every file in web/lessons, in the order of their names. */
import { type Lesson, readLesson } from "./lesson";

const files = import.meta.glob<string>("../../lessons/*.md", {
  query: "?raw",
  import: "default",
  eager: true,
});

export const tour: Lesson[] = [];
/** One faulty file must not take the others with it. */
export const faults: string[] = [];

const byNumber = new Intl.Collator("en", { numeric: true });
for (const [path, text] of Object.entries(files).sort(([a], [b]) => byNumber.compare(a, b))) {
  try {
    tour.push(readLesson(path, text));
  } catch (error) {
    faults.push(`\`${path.split("/").at(-1)}\` is left out. ${(error as Error).message}`);
  }
}

export const findLesson = (name?: string) => tour.find((lesson) => lesson.name === name);
