import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Operator } from "relax-playground";
import { useOperators } from "../components/use-operators";
import { operatorShown } from "../state/ui";
import { count } from "../words";
import { Entry } from "./Entry";
import { indexOperators } from "./search";
import "./reference.css";

function List({ operators }: { operators: Operator[] }) {
  return (
    <ul>
      {operators.map((operator) => (
        <Entry key={operator.name} operator={operator} />
      ))}
    </ul>
  );
}

function Families({ operators }: { operators: Operator[] }) {
  return [...new Set(operators.map(({ family }) => family))].map((title) => (
    <section>
      <h3>{title}</h3>
      <List operators={operators.filter(({ family }) => family === title)} />
    </section>
  ));
}

export default function ReferencePanel() {
  const operators = useOperators();
  const [query, setQuery] = useState("");
  const list = useRef<HTMLDivElement>(null);
  const field = useRef<HTMLInputElement>(null);
  const search = useMemo(() => indexOperators(operators ?? []), [operators]);
  const found = search(query);
  const shown = operatorShown.value;
  const isHidden = !!shown && !found.some(({ name }) => name === shown);

  // Whoever opens the panel wants to search it, unless a hover card has chosen for them.
  useLayoutEffect(() => {
    if (!shown && matchMedia("(pointer: fine)").matches) field.current?.focus();
  }, []);
  useLayoutEffect(() => {
    if (isHidden) return setQuery("");
    const entry = list.current?.querySelector<HTMLElement>("[aria-expanded=true]");
    entry?.parentElement?.scrollIntoView({ block: "nearest" });
    if (document.activeElement !== field.current) entry?.focus();
  }, [shown, isHidden, operators]);

  function narrow(text: string) {
    operatorShown.value = null;
    setQuery(text);
    list.current?.scrollTo(0, 0);
  }
  function showBest({ key }: KeyboardEvent) {
    if (key === "Enter") operatorShown.value = found[0]?.name ?? null;
  }
  return (
    <div class="reference">
      <div class="finder" role="search">
        <input
          ref={field}
          type="search"
          aria-label="Search the operators"
          placeholder="Search by name or purpose"
          spellcheck={false}
          autocapitalize="off"
          value={query}
          onInput={({ currentTarget }) => narrow(currentTarget.value)}
          onKeyDown={showBest}
        />
        <span class="help" role="status">
          {operators && count(found.length, "operator")}
        </span>
      </div>
      <div class="operators" ref={list}>
        {query.trim() ? <List operators={found} /> : <Families operators={found} />}
        {operators && found.length === 0 && (
          <p class="placeholder">Nothing matches “{query.trim()}”. Try fewer or shorter words.</p>
        )}
      </div>
    </div>
  );
}
