import { useEffect } from "preact/hooks";
import { Code } from "../components/Code";
import { Markdown } from "../components/Markdown";
import { Prose } from "../components/Prose";
import { useAnswer } from "../components/use-answer";
import { pane } from "../state/ui";
import { main, other, snapshot, width } from "../state/workspace";
import type { Lesson } from "./lesson";
import { markSolved, openSolution, startOver } from "./progress";

export function Tick({ done }: { done: boolean }) {
  return (
    <span class={done ? "tick done" : "tick"} role="img" aria-label={done ? "Done:" : "To do:"} />
  );
}

function Solution({ lesson }: { lesson: Lesson }) {
  const { start, solution } = lesson;
  return (
    <details>
      <summary>Solution</summary>
      {solution.width !== start.width && <p>Set the slider to {solution.width} columns.</p>}
      {solution.source !== start.source && <Code text={solution.source.trimEnd()} />}
      {solution.other !== start.other && <Code text={solution.other?.trimEnd() ?? ""} />}
      <button onClick={() => openSolution(lesson)}>Use this solution</button>
    </details>
  );
}

/** The task, with its goals ticked off as the learner types. */
export function Task({ lesson }: { lesson: Lesson }) {
  const verdict = useAnswer(
    () => main.engine.ask("judge", lesson, snapshot()),
    [main.report.value, other.doc.value, width.value],
  );
  const isSolved = verdict?.solved ?? false;
  useEffect(() => {
    if (isSolved) markSolved(lesson.name);
  }, [isSolved]);
  const goals = [
    { text: "The program is well-formed.", done: verdict?.wellFormed },
    ...lesson.goals.map(({ text }, index) => ({ text, done: verdict?.met[index] })),
  ];
  const met = goals.filter(({ done }) => done).length;
  return (
    <section class={isSolved ? "task solved" : "task"} aria-labelledby="task-title">
      <header>
        <h4 id="task-title">Your task</h4>
        <p role="status">{verdict && (isSolved ? "Solved" : `${met} of ${goals.length} goals`)}</p>
      </header>
      <Markdown text={lesson.task} headingOffset={2} />
      <ul class="goals" aria-label="Goals">
        {goals.map(({ text, done }) => (
          <li>
            <Tick done={done ?? false} />
            <span>
              <Prose text={text} />
            </span>
          </li>
        ))}
      </ul>
      <p class="actions">
        <button class="to-program" onClick={() => (pane.value = "program")}>
          Go to the program
        </button>
        <button class="link" onClick={() => startOver(lesson)}>
          Start over
        </button>
      </p>
      <details>
        <summary>Hint</summary>
        <Markdown text={lesson.hint} headingOffset={2} />
      </details>
      <Solution lesson={lesson} />
    </section>
  );
}
