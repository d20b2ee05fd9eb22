import { readdirSync, readFileSync } from "node:fs";
import { importFromPage } from "./web-module.js";

const folder = new URL("../../web/lessons/", import.meta.url);

export const { readLesson } = await importFromPage("lessons/lesson");

export const tour = readdirSync(folder)
  .filter((file) => file.endsWith(".md"))
  .sort(new Intl.Collator("en", { numeric: true }).compare)
  .map((file) => readLesson(file, readFileSync(new URL(file, folder), "utf8")));
