import type { Snapshot } from '../catalog/snapshot.js';
import { mappingOf } from '../formats/values.js';
import type { NoteRecord } from '../schema/continuity.js';

const MINUTE = 60_000;
const WITHOUT_POLICY = { fresh: 720, stale: 2880 };

/** Clocks differ a little; a minute ahead is no longer that. */
export const isAhead = (instant: number, now: number): boolean => instant - now >= MINUTE;

function limitsOf(snapshot: Snapshot): { fresh: number; stale: number } | undefined {
  const [policy] = snapshot.records('policy');
  if (!policy) return WITHOUT_POLICY;
  const { fresh_minutes: fresh, stale_minutes: stale } = mappingOf(mappingOf(policy.metadata?.session).freshness);
  const limits = { fresh: Number(fresh), stale: Number(stale) };
  return Number.isNaN(limits.fresh + limits.stale) ? undefined : limits;
}

export function freshnessOf(
  createdAt: number | undefined,
  snapshot: Snapshot,
  now: number,
): Pick<NoteRecord, 'freshness' | 'age_minutes' | 'freshness_reason'> {
  if (createdAt === undefined)
    return { freshness: 'invalid', freshness_reason: 'Its `created_at` is not an RFC 3339 time.' };
  if (isAhead(createdAt, now))
    return { freshness: 'invalid', freshness_reason: 'Its `created_at` lies in the future.' };
  const age = Math.max(0, Math.floor((now - createdAt) / MINUTE));
  const limits = limitsOf(snapshot);
  const aged = (freshness: NoteRecord['freshness'], reason: string) => ({
    freshness,
    age_minutes: age,
    freshness_reason: reason,
  });
  if (!limits) return aged('unknown', 'The policy sets no `session.freshness` limits.');
  if (age >= limits.stale) return aged('stale', `It is at least ${limits.stale} minutes old.`);
  if (age >= limits.fresh) return aged('aging', `It is between ${limits.fresh} and ${limits.stale} minutes old.`);
  return aged('fresh', `It is under ${limits.fresh} minutes old.`);
}
