/** The views that share the tab of the printed program. */
export const FORMS = {
  canonical: "Normalized",
  compact: "Compact",
  tree: "Tree",
  layout: "Layout",
};

export type Form = keyof typeof FORMS;

export const isForm = (view: string): view is Form => Object.hasOwn(FORMS, view);
