/** The requests of the parts of the page that load on demand. */
import type { Session } from "../session";
import { classroom } from "./classroom";
import { comparing } from "./comparing";
import { running } from "./running";
import { stepping } from "./stepping";

export const laterMethods = (session: Session, report: (progress: number) => void) => ({
  ...classroom(session),
  ...comparing(session),
  ...running(session, report),
  ...stepping(session),
});
