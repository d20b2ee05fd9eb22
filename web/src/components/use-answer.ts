import { useLayoutEffect, useState } from "preact/hooks";

/** The latest answer of the worker. The one before stays until a new one comes. */
export function useAnswer<T>(ask: () => Promise<T | undefined>, inputs: unknown[]): T | undefined {
  const [answer, setAnswer] = useState<T>();
  // An ordinary effect would wait for the next frame.
  useLayoutEffect(() => {
    void ask().then((next) => next !== undefined && setAnswer(() => next));
  }, inputs);
  return answer;
}
