import { useEffect } from "preact/hooks";
import { Code } from "../components/Code";
import { Markdown } from "../components/Markdown";
import { Prose } from "../components/Prose";
import { useAnswer } from "../components/use-answer";
import { showPane } from "../state/ui";
import { main, other, settings, snapshot, width } from "../state/workspace";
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
      {solution.passes?.join() !== start.passes?.join() && (
        <>
          <p>Use these passes, in this order.</p>
          <Code text={solution.passes?.join("\n") ?? ""} />
        </>
      )}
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
    [main.report.value, other.doc.value, width.value, settings.passes.value],
  );
  const isSolved = verdict?.solved ?? false;
  useEffect(() => {
    if (isSolved) markSolved(lesson.name);
  }, [isSolved]);
  const goals = [
    { text: "The program is well-formed.", met: verdict?.wellFormed, reason: undefined },
    ...lesson.goals.map(({ text }, index) => ({ text, ...verdict?.goals[index] })),
  ];
  const done = goals.filter(({ met }) => met).length;
  return (
    <section class={isSolved ? "task solved" : "task"} aria-labelledby="task-title">
      <header>
        <h4 id="task-title">Your task</h4>
        <p role="status">{verdict && (isSolved ? "Solved" : `${done} of ${goals.length} goals`)}</p>
      </header>
      <Markdown text={lesson.task} headingOffset={2} />
      <ul class="goals" aria-label="Goals">
        {goals.map(({ text, met, reason }) => (
          <li>
            <Tick done={met ?? false} />
            <span>
              <Prose text={text} />
              {reason && (
                <span class="reason help">
                  <Prose text={reason} />
                </span>
              )}
            </span>
          </li>
        ))}
      </ul>
      <p class="actions">
        <button class="to-program" onClick={() => showPane("program")}>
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
