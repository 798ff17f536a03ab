// The fields of the address that several views read.

import type { FleetRequest } from '../../../common/schema/work.js';
import { addressOf, field } from './address.js';
import type { Tree } from './api.js';
import { setting } from './form.js';

export const TREE_FIELDS = ['worktree', 'ref'] as const;

/** A field with no space around it, unless that leaves nothing. */
export const given = (name: string): string | undefined => field(name)?.trim() || undefined;

export const chosenTree = (): Tree => (given('ref') ? { ref: given('ref') } : { worktree: given('worktree') });

/** What a change is measured against, and which branches it is compared with. */
export const chosenFleet = (): FleetRequest => ({ base: given('base'), refs: given('refs')?.split(/[\s,]+/) });

/** The address of a view about another tree. */
export const addressIn = (view: string, { worktree, ref }: Tree, more = {}): string =>
  addressOf(setting({ worktree, ref, ...more }), view);
