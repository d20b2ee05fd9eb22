import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { Markdown } from "../components/Markdown";
import { Prose } from "../components/Prose";
import { generation, lesson as lessonOpen } from "../state/workspace";
import type { Lesson } from "./lesson";
import { solved, visit } from "./progress";
import { Task, Tick } from "./Task";
import { faults, findLesson, tour } from "./tour";
import "./lessons.css";

/** Shows a lesson, or with none, the list of them. */
type Go = (lesson?: Lesson) => void;

function Contents({ go }: { go: Go }) {
  const next = tour.find(({ name }) => !solved.value.has(name));
  const done = tour.filter(({ name }) => solved.value.has(name)).length;
  return (
    <div class="lesson-text">
      <h3 tabIndex={-1}>A tour of Relax</h3>
      <p class="preface">
        {next
          ? "Each lesson takes a few minutes, and has a task that is checked as you type. You need only a little Python."
          : "You have solved every lesson. Now paste a model of your own, or browse the operators."}
      </p>
      <p class="actions">
        {next && (
          <button class="primary" onClick={() => go(next)}>
            {done === 0 ? "Start the tour" : "Continue the tour"}
          </button>
        )}
        <span class="help">
          {done} of {tour.length} solved
        </span>
      </p>
      <ol class="contents">
        {tour.map((lesson, index) => (
          <li>
            <button
              class="quiet"
              aria-current={lesson.name === lessonOpen.value}
              onClick={() => go(lesson)}
            >
              <span class="number">{index + 1}</span>
              <span class="title">{lesson.title}</span>
              {solved.value.has(lesson.name) && <Tick done />}
            </button>
          </li>
        ))}
      </ol>
      {faults.map((fault) => (
        <p role="alert">
          <Prose text={fault} />
        </p>
      ))}
    </div>
  );
}

function Page({ lesson, go }: { lesson: Lesson; go: Go }) {
  const index = tour.indexOf(lesson);
  const [previous, next] = [tour[index - 1], tour[index + 1]];
  const isSolved = solved.value.has(lesson.name);
  return (
    <>
      <article class="lesson-text">
        <h3 tabIndex={-1}>
          <span class="number">{index + 1}</span> {lesson.title}
        </h3>
        <Markdown text={lesson.text} headingOffset={1} />
        <Task lesson={lesson} />
      </article>
      <nav aria-label="Tour">
        <button class="quiet" disabled={!previous} onClick={() => go(previous)}>
          Previous
        </button>
        <button class="quiet" onClick={() => go()}>
          All lessons
        </button>
        <button class={isSolved ? "primary" : "quiet"} onClick={() => go(next)}>
          {isSolved && <Tick done />} {next ? "Next" : "Finish"}
        </button>
      </nav>
    </>
  );
}

export default function LessonPanel() {
  const [listing, setListing] = useState(false);
  const panel = useRef<HTMLDivElement>(null);
  const turned = useRef(false);
  const lesson = listing ? undefined : findLesson(lessonOpen.value);
  useEffect(() => setListing(false), [generation.value]);
  // The button that turned the page is gone, so the focus goes to the new heading.
  useLayoutEffect(() => {
    if (turned.current) panel.current?.querySelector("h3")?.focus();
    turned.current = false;
  }, [lesson]);

  const go: Go = (next) => {
    turned.current = true;
    setListing(!next);
    if (next) visit(next);
  };
  return (
    <div class="lessons" ref={panel}>
      {lesson ? <Page key={lesson.name} lesson={lesson} go={go} /> : <Contents go={go} />}
    </div>
  );
}
