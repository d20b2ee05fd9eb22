/** All that the worker can be asked. Each view has its requests in a file of `requests/`. */
import { checking } from "./requests/checking";
import type { laterMethods } from "./requests/later";
import { library } from "./requests/library";
import { printing } from "./requests/printing";
import type { Session, Update } from "./session";

const firstMethods = (session: Session) => ({
  ...checking(session),
  ...library(session),
  ...printing(session),
});

export type Methods = ReturnType<typeof firstMethods> & ReturnType<typeof laterMethods>;
export type Method = keyof Methods;

export interface Request {
  update: Update;
  method: Method;
  args: unknown[];
}

export type Reply =
  { ready: true } | { progress: number } | { result: unknown } | { failure: string };

/** What the first screen does not ask for is loaded when it is first asked for. */
export function serve(session: Session, report: (progress: number) => void) {
  const methods: Partial<Methods> = firstMethods(session);
  return async ({ update, method, args }: Request): Promise<unknown> => {
    if (!methods[method]) {
      Object.assign(methods, (await import("./requests/later")).laterMethods(session, report));
    }
    session.update(update);
    return (methods[method] as (...args: unknown[]) => unknown)(...args);
  };
}
