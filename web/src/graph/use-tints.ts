import { useMemo } from "preact/hooks";
import { useOperators } from "../components/use-operators";
import type { Tints } from "./Drawing";

const TINTS = 7;

/** The operators of one family share a colour. */
export function useTints(): Tints {
  const operators = useOperators();
  return useMemo(() => {
    const families = [...new Set(operators?.map(({ family }) => family))];
    return new Map(
      operators?.map(({ name, family }) => [name.slice(2), families.indexOf(family) % TINTS]),
    );
  }, [operators]);
}
