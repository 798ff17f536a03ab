import { firstOf } from '../../base/order.js';
import { extensionOf } from '../../base/paths.js';
import { oneLine } from '../../base/refusal.js';
import type { Diagnostic } from '../../schema/diagnostic.js';
import type { Tier } from '../../schema/entry.js';
import type { Span } from '../../search/chunks.js';
import type { Plan, Selection } from '../plan.js';
import { byRelevance } from '../report/exclusions.js';

// The wording of a rendered context. Repository text is either inside a fence, or on one line after words of ours.

const TIER_TITLES: Record<Tier, string> = {
  task: 'Task',
  governance: 'Rules and instructions',
  source: 'Code',
  decision: 'Decisions',
  knowledge: 'Notes from earlier work',
  history: 'Documents',
};
/** The diagnostics that an agent can act on. */
const FOR_THE_AGENT = new Set([
  'concurrent_episode',
  'stale_record',
  'stale_seed',
  'out_of_scope',
  'malformed_front_matter',
  'oversized',
  'unreadable',
]);
const MAX_WARNINGS = 8;
const MAX_LEFT_OUT = 8;
const MAX_LINE_LENGTH = 400;
/** A tokenizer's time is quadratic in an unbroken run of letters, of signs or of space, and no reader needs one so long. */
const MAX_RUN = 2000;
const RUNS = /[\p{L}\p{M}]+|[^\s\p{L}\p{N}]+|\s+/gu;

export const TITLE = '# Context for this task\n\n';

export const tierHeading = (tier: Tier): string => `## ${TIER_TITLES[tier]}\n\n`;

const inline = (text: string): string =>
  oneLine(text.length > MAX_LINE_LENGTH ? `${text.slice(0, MAX_LINE_LENGTH)}…` : text).replaceAll('<!--', '<\\!--');

function fenced(body: string, language: string): string {
  const text = body
    .replace(/^\uFEFF/, '')
    .replaceAll('\r\n', '\n')
    .replace(RUNS, (run) => (run.length > MAX_RUN ? `${run.slice(0, 200)}[${run.length - 200} more characters]` : run));
  let longest = 2;
  for (const [run] of text.matchAll(/`{3,}/g)) longest = Math.max(longest, run.length);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${text}${text.endsWith('\n') ? '' : '\n'}${fence}\n\n`;
}

/** An entry's text, in parts, since the excerpts of one file share one reason. */
export interface BlockText {
  heading: string;
  reason: string;
  body: string;
}

export const joined = ({ heading, reason, body }: BlockText, withReason: boolean): string =>
  heading + (withReason ? reason : '') + body;

export function blockText(
  { entry, candidate: { object } }: Selection,
  span: Span | undefined,
  body: string,
): BlockText {
  const lines = span ? `, lines ${span.first}-${span.last}` : '';
  const member = object.member === undefined ? '' : `, ${object.kind} ${object.identity}`;
  const status =
    entry.status && /^(?:proposed|draft)/i.test(entry.status)
      ? ` Its status is ${entry.status}, so it is not in force.`
      : '';
  const language = object.member === undefined ? extensionOf(object.path).replace(/\W/g, '') : 'json';
  return {
    heading: `### ${inline(object.path + member)}${lines}\n\n`,
    reason: `Why: ${inline(`${entry.discovered_by[0]?.reason}${status}`)}\n\n`,
    body: fenced(body, language),
  };
}

export function warningsSection(diagnostics: readonly Diagnostic[]): string {
  const lines = diagnostics
    .filter(({ code }) => FOR_THE_AGENT.has(code))
    .slice(0, MAX_WARNINGS)
    .map(({ path, message }) => `- Warning: ${inline(path ? `${path}: ${message}` : message)}\n`);
  return lines.length > 0 ? `## Warnings\n\n${lines.join('')}\n` : '';
}

/** The closing list in each length that it could have, the longest first. */
export function leftOutSections(plan: Plan, omitted: readonly Selection[], given: ReadonlySet<string>): string[] {
  const unfit = omitted.map(({ candidate: { object, tier }, relevance }) => ({
    object,
    tier,
    relevance,
    reason: 'budget' as const,
  }));
  const worthNaming = [...unfit, ...plan.exclusions].filter(
    ({ reason, object }) => reason !== 'relevance' && !given.has(object.uri),
  );
  const labels = { budget: 'No room', depth: 'Too far', stale: 'Not in force', superseded: 'Superseded' } as Record<
    string,
    string
  >;
  const lines = [
    ...new Set(
      firstOf(worthNaming, 4 * MAX_LEFT_OUT, byRelevance).map(
        ({ object, reason }) => `- ${labels[reason]}: ${inline(object.path)}\n`,
      ),
    ),
  ].slice(0, MAX_LEFT_OUT);
  return [...lines.map((_, dropped) => `## Left out\n\n${lines.slice(0, lines.length - dropped).join('')}`), ''];
}
