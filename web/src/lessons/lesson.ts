/** Reads a lesson from its Markdown. docs/lessons.md has the format. */
import { Lexer, type MarkedToken, type Tokens } from "marked";
import { SETTINGS } from "relax-playground/link";
import type { PageView } from "../state/workspace";
import { readRule, type Rule } from "./rules";

export interface Setup {
  source: string;
  /** The second program of a comparison. */
  other?: string;
  view?: PageView;
  width?: number;
  passes?: string[];
}

/** `text`, `task` and `hint` are Markdown. */
export interface Lesson {
  name: string;
  title: string;
  text: string;
  task: string;
  hint: string;
  goals: { text: string; rule: Rule }[];
  start: Setup;
  solution: Setup;
}

/** The columns that the output has beside a lesson, on a small laptop. */
const USUAL_WIDTH = 42;

const markdownOf = (tokens: MarkedToken[]) =>
  tokens
    .map(({ raw }) => raw)
    .join("")
    .trim();

function readSetting(setting: string): Partial<Setup> {
  const view = /^view=(.*)/.exec(setting)?.[1];
  if (SETTINGS.view.accepts(view)) return { view };
  if (/^width=\d+$/.test(setting)) return { width: Number(setting.split("=")[1]) };
  const passes = /^passes=(.+)/.exec(setting)?.[1];
  if (passes) return { passes: passes.split(";") };
  throw new Error(
    `\`${setting}\` is not a setting; there are \`view=\`, \`width=\` and \`passes=\`.`,
  );
}

function readSetup(heading: string, tokens: MarkedToken[]): Setup {
  const [first, second] = tokens.filter((token) => token.type === "code");
  if (!first) throw new Error(`\`## ${heading}\` has no code block.`);
  const setup: Setup = { source: `${first.text}\n`, ...(second && { other: `${second.text}\n` }) };
  for (const setting of first.lang?.split(/\s+/).slice(1) ?? []) {
    Object.assign(setup, readSetting(setting));
  }
  return setup;
}

function readGoal(item: Tokens.ListItem): Lesson["goals"][number] {
  const [, text, rule] = /^(.*\S)\s+`([^`]+)`\s*$/s.exec(item.text) ?? [];
  if (!text || !rule) throw new Error(`The goal "${item.text}" does not end in a rule.`);
  return { text, rule: readRule(rule) };
}

/** The name that links and drafts use. It outlasts a renumbering of the files. */
const lessonName = (path: string) => path.replace(/^(.*\/)?(\d+-)?|\.md$/g, "");

/** Throws an Error that tells the lesson's author what is wrong. */
export function readLesson(path: string, markdown: string): Lesson {
  const opening: MarkedToken[] = [];
  const sections = new Map<string, MarkedToken[]>();
  let title = "";
  let current = opening;
  for (const token of Lexer.lex(markdown.trimStart()) as MarkedToken[]) {
    if (token.type !== "heading" || token.depth > 2) current.push(token);
    else if (token.depth === 1) title = token.text;
    else sections.set(token.text, (current = []));
  }
  function section(heading: string): MarkedToken[] {
    const tokens = sections.get(heading);
    if (!tokens) throw new Error(`It has no \`## ${heading}\`.`);
    sections.delete(heading);
    return tokens;
  }

  if (!title) throw new Error("It has no `# Title`.");
  const items = section("Goals").flatMap((token) => (token.type === "list" ? token.items : []));
  if (items.length === 0) throw new Error("`## Goals` has no list.");
  const start = { width: USUAL_WIDTH, ...readSetup("Program", section("Program")) };
  const lesson = {
    name: lessonName(path),
    title,
    text: markdownOf(opening),
    task: markdownOf(section("Task")),
    hint: markdownOf(section("Hint")),
    goals: items.map(readGoal),
    start,
    solution: { ...start, ...readSetup("Solution", section("Solution")) },
  };
  const [unknown] = sections.keys();
  if (unknown) throw new Error(`\`## ${unknown}\` is not a section of a lesson.`);
  return lesson;
}
