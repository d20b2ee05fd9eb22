/** The page's operator examples. */
import { importFromPage } from "../support/web-module.js";

export const { examples, exampleFor, expandExample } = await importFromPage("reference/example");
