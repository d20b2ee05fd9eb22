interface Props<Name extends string> {
  label: string;
  /** The id of the panel that they switch. */
  controls: string;
  titles: Partial<Record<Name, string>>;
  selected: Name;
  onSelect: (name: Name) => void;
}

export function Tabs<Name extends string>({
  label,
  controls,
  titles,
  selected,
  onSelect,
}: Props<Name>) {
  const names = Object.keys(titles) as Name[];

  function move(event: KeyboardEvent) {
    const at = names.indexOf(selected);
    const index = { ArrowLeft: at - 1, ArrowRight: (at + 1) % names.length, Home: 0, End: -1 }[
      event.key
    ];
    const next = index === undefined ? undefined : names.at(index);
    if (!next) return;
    event.preventDefault();
    onSelect(next);
    document.getElementById(`${controls}-${next}`)?.focus();
  }

  return (
    <div class="tabs" role="tablist" aria-label={label} onKeyDown={move}>
      {names.map((name) => (
        <button
          id={`${controls}-${name}`}
          role="tab"
          aria-controls={controls}
          aria-selected={name === selected}
          tabIndex={name === selected ? 0 : -1}
          onClick={() => onSelect(name)}
        >
          {titles[name]}
        </button>
      ))}
    </div>
  );
}
