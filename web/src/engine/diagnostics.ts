import type { Diagnostic } from "relax-playground";

export const isError = ({ severity }: Diagnostic) => severity === "error";

export const firstError = ({ diagnostics }: { diagnostics: Diagnostic[] }) =>
  diagnostics.find(isError);
