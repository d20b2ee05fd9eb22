import { useEffect, useRef, useState } from "preact/hooks";
import type { Member, Outline } from "relax-playground";
import { Menu } from "../components/Menu";
import { main } from "../state/workspace";
import { count } from "../words";

type Listed = Outline["programs"][number]["functions"][number];

const HEADINGS: Record<Member["kind"], string> = {
  function: "Functions",
  group: "Fused groups",
  kernel: "Kernels",
  "extern function": "External functions",
  "Python function": "Python",
};
const KINDS = Object.keys(HEADINGS);
/** So many can be seen at a glance, and a phone need not bring up its keyboard. */
const FEW = 12;
/** More rows than this would make the list slow to open. */
const MOST_ROWS = 300;

/** What nothing calls comes first among its kind: that is where a model starts. */
const inOrder = (members: Listed[]) =>
  members.toSorted(
    (a, b) =>
      KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind) || Math.sign(a.calls) - Math.sign(b.calls),
  );

function List({ members, close }: { members: Listed[]; close: () => void }) {
  const [query, setQuery] = useState("");
  const field = useRef<HTMLInputElement>(null);
  useEffect(() => {
    if (members.length > FEW) field.current?.focus();
  }, []);
  const wanted = query.trim().toLowerCase();
  const found = inOrder(members.filter(({ name }) => name.toLowerCase().includes(wanted)));
  const cursor = main.cursor.peek();
  function jump(member: Member | undefined) {
    if (!member) return;
    close();
    main.revealStart(member, { focus: true });
  }
  return (
    <>
      <input
        ref={field}
        type="search"
        aria-label="Find a member"
        placeholder="Find a member"
        spellcheck={false}
        autocapitalize="off"
        onInput={({ currentTarget }) => setQuery(currentTarget.value)}
        onKeyDown={(event) => {
          if (event.key !== "Enter") return;
          // The editor has the focus by the time that the key would type.
          event.preventDefault();
          jump(found.find(({ name }) => name === query.trim()) ?? found[0]);
        }}
      />
      {found.slice(0, MOST_ROWS).map((member, index) => (
        <>
          {member.kind !== found[index - 1]?.kind && <p class="help">{HEADINGS[member.kind]}</p>}
          <button
            class="item"
            aria-current={member.from <= cursor && cursor <= member.to}
            onClick={() => jump(member)}
          >
            <code>{member.name}</code>{" "}
            <span class="help">{member.calls ? count(member.calls, "call") : "not called"}</span>
          </button>
        </>
      ))}
      <p class="help" role="status">
        {found.length === 0 && "No member has such a name."}
        {found.length > MOST_ROWS && `And ${found.length - MOST_ROWS} more. Type part of a name.`}
      </p>
    </>
  );
}

/** The members of the module at the cursor, if it has several. */
export function Members() {
  const members = main.report.value?.outline.programs[main.programAtCursor.value]?.functions;
  if (!members || members.length < 2) return null;
  return (
    <Menu title={count(members.length, "member")} buttonClass="quiet" panelClass="members">
      {(close) => <List members={members} close={close} />}
    </Menu>
  );
}
