/** All that the worker can be asked. Each view has its requests in a file of `requests/`. */
import { checking } from "./requests/checking";
import { comparing } from "./requests/comparing";
import { library } from "./requests/library";
import { printing } from "./requests/printing";
import { running } from "./requests/running";
import { stepping } from "./requests/stepping";
import type { Session, Update } from "./session";

export const methodsOf = (session: Session, report: (progress: number) => void) => ({
  ...checking(session),
  ...comparing(session),
  ...library(session),
  ...printing(session),
  ...running(session, report),
  ...stepping(session),
});

export type Methods = ReturnType<typeof methodsOf>;
export type Method = keyof Methods;

export interface Request {
  update: Update;
  method: Method;
  args: unknown[];
}

export type Reply =
  { ready: true } | { progress: number } | { result: unknown } | { failure: string };
