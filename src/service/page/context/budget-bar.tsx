import type { JSX } from 'preact';
import type { Budget } from '../../../common/schema/context.js';
import { counted, figure } from '../wording.js';
import { type GivenTier, tokensIn } from './files.js';

interface Segment {
  tier: string;
  name: string;
  tokens: number;
}

/** A file with less of the bar than this shares a segment with the other small ones of its tier. */
const SMALLEST_SHARE = 0.008;

function segmentsOf({ tier, files }: GivenTier, whole: number): Segment[] {
  const all = files
    .map(({ entry, tokens }) => ({ tier, name: entry.provenance.path, tokens }))
    .sort((a, b) => b.tokens - a.tokens);
  const large = all.filter(({ tokens }) => tokens >= whole * SMALLEST_SHARE);
  const small = all.slice(large.length);
  return small.length < 2
    ? all
    : [...large, { tier, name: counted(small.length, 'smaller file'), tokens: tokensIn(small) }];
}

/** The bar divides what was spent; the thin line under it sets that against the budget. */
export function BudgetBar({ tiers, budget }: { tiers: GivenTier[]; budget: Budget }): JSX.Element {
  const { used_tokens, limit_tokens, remaining_tokens } = budget;
  const rest = { tier: 'other', name: 'other text', tokens: Math.max(0, used_tokens - tokensIn(tiers)) };
  const segments = [...tiers.flatMap((tier) => segmentsOf(tier, used_tokens)), rest];
  const words = segments.map(({ name, tokens }) => `${name}: ${counted(tokens, 'token')}`);
  return (
    <>
      <div class="bar" role="img" aria-label={words.join('; ')}>
        {segments.map(({ tier, name, tokens }, at) => (
          <span key={at} class={`tier-${tier}`} style={{ flexGrow: tokens }} title={words[at]}>
            {tokens > used_tokens / 25 && <span>{name.split('/').at(-1)}</span>}
          </span>
        ))}
      </div>
      <div class="gauge" aria-hidden="true">
        <span style={{ width: `${(100 * used_tokens) / limit_tokens}%` }} />
      </div>
      <ul class="legend">
        {tiers.map(({ tier, tokens, meaning }) => (
          <li key={tier} title={meaning}>
            <span class={`swatch tier-${tier}`} /> {tier} <b>{figure(tokens)}</b>
          </li>
        ))}
        <li>
          <span class="swatch tier-other" /> headings, findings, diffs and map <b>{figure(rest.tokens)}</b>
        </li>
        <li>
          unspent <b>{figure(remaining_tokens)}</b>
        </li>
      </ul>
    </>
  );
}
