// What is typed and not yet sent is in the address too, as `draft.<field>`.

import { amend, type Changes, field, go } from './address.js';
import { askAfresh } from './answers.js';

const draftOf = (name: string): string => `draft.${name}`;

/** What a control shows. */
export const typed = (name: string): string => field(draftOf(name)) ?? field(name) ?? '';

export const isEdited = (names: readonly string[]): boolean => names.some((name) => field(draftOf(name)) !== undefined);

export function type(values: Record<string, string>): void {
  const drafts = Object.entries(values).map(([name, value]) => [
    draftOf(name),
    value === (field(name) ?? '') ? undefined : value,
  ]);
  amend(Object.fromEntries(drafts));
}

/** The properties of a text control or a list. */
export const bound = (name: string) => ({
  value: typed(name),
  onInput: (event: Event) => type({ [name]: (event.currentTarget as HTMLInputElement).value }),
});

/** The change that sets some fields, whatever is typed in their controls. */
export const setting = (values: Changes): Changes =>
  Object.fromEntries(
    Object.entries(values).flatMap(([name, value]) => [
      [name, value || undefined],
      [draftOf(name), undefined],
    ]),
  );

/** Puts what is typed into effect. Every part of the view asks again, even if nothing was typed. */
export function submit(names: readonly string[], more: Changes = {}): void {
  const values = setting(Object.fromEntries(names.map((name) => [name, typed(name)])));
  // Back is to show the form as it was with its answer.
  amend(Object.fromEntries(names.map((name) => [draftOf(name), undefined])));
  go({ ...values, ...more });
  askAfresh();
}

export const submitting =
  (names: readonly string[]) =>
  (event: Event): void => {
    event.preventDefault();
    submit(names);
  };
