import { useState } from 'react';
import type { Field, Fields } from './fields';
import { type Entry, fromEntry, initialValue, type Reading, type Terms, toEntry } from './form-values';

type Edit = {
  entry: Entry;
  /** What the control held before the user touched it. */
  from: Entry;
  /** Of a saved edit: the initial entry that it hides, until the record is loaded again. */
  hides?: Entry;
};

const same = (a: Entry, b: Entry) => JSON.stringify(a) === JSON.stringify(b);

/** What a form's controls hold. A field that the user has not touched follows `initial`. */
export function useEntries(fields: Fields, initial: object | undefined, terms: Terms) {
  const [edits, setEdits] = useState<Record<string, Edit | undefined>>({});
  const initialEntry = (field: Field) => toEntry(field, initialValue(field, initial), terms);
  const entryOf = (field: Field) => edits[field.name]?.entry ?? initialEntry(field);

  const overtaken = fields.find((field) => {
    const hides = edits[field.name]?.hides;
    // Fields that are shown in turn may share a name.
    const namesakes = fields.filter(({ name }) => name === field.name);
    return hides !== undefined && !namesakes.some((one) => same(hides, initialEntry(one)));
  });
  if (overtaken) setEdits({ ...edits, [overtaken.name]: undefined });

  return {
    entryOf,
    isTouched(field: Field): boolean {
      const edit = edits[field.name];
      return edit !== undefined && !same(edit.entry, edit.from);
    },
    read(field: Field): Reading {
      const value = initialValue(field, initial);
      // An untouched value goes back as it came, not rounded through the user's unit.
      return same(entryOf(field), initialEntry(field))
        ? { value }
        : fromEntry(field, entryOf(field), terms, value);
    },
    change(field: Field, entry: Entry): void {
      setEdits((all) => ({ ...all, [field.name]: { entry, from: all[field.name]?.from ?? entryOf(field) } }));
    },
    /** What was saved counts as untouched again. What was typed meanwhile does not. */
    markSaved(saved: Fields): void {
      setEdits((all) => {
        const next = { ...all };
        for (const field of saved) {
          const [edit, from] = [all[field.name], entryOf(field)];
          if (edit)
            next[field.name] = {
              ...edit,
              from,
              hides: same(edit.entry, from) ? initialEntry(field) : undefined,
            };
        }
        return next;
      });
    },
  };
}
