import { groupBy } from '../../common/base/collections.js';
import { counted } from '../../common/base/text.js';
import type { Break, Collision, LineRange, Sentence, Side } from './model.js';

const RANGES_SHOWN = 3;
const BREAKS_SHOWN = 5;

/** `lines 3-5, 9`. */
export function describeRanges(ranges: readonly LineRange[]): string {
  const shown = ranges.slice(0, RANGES_SHOWN).map(([first, last]) => (first === last ? first : `${first}-${last}`));
  const isOne = ranges.length === 1 && typeof shown[0] === 'number';
  return `${isOne ? 'line' : 'lines'} ${shown.join(', ')}${ranges.length > RANGES_SHOWN ? ' and more' : ''}`;
}

export const otherSide = (side: Side): Side => (side === 0 ? 1 : 0);

function describeBreaks(breaks: readonly Break[]): Sentence[] {
  const told = [
    ...groupBy(breaks.slice(0, BREAKS_SHOWN), ({ changedBy, deed }) => `${changedBy} ${deed}`).values(),
  ].map((uses): Sentence => {
    const { changedBy, deed } = uses[0] as Break;
    const places = uses.map(({ usedIn, lines }) => `${usedIn}, ${describeRanges(lines)}`).join(', and in ');
    return [changedBy, ` ${deed}, and `, otherSide(changedBy), ` adds a use of it in ${places}.`];
  });
  const untold = breaks.length - BREAKS_SHOWN;
  return untold > 0 ? [...told, [`Also broken: ${counted(untold, 'more use')}.`]] : told;
}

/** A collision in words, which say who does what. With `isOwn`, its first party is the reader's. */
export function describeCollision(
  { sentences, breaks = [], names, withBase }: Collision,
  { isOwn = false } = {},
): string {
  const word = (part: string | Side, at: number): string => {
    if (typeof part === 'string') return part;
    return isOwn && part === 0 ? `${at === 0 ? 'Your' : 'your'} change` : names[part];
  };
  const text = [...sentences, ...describeBreaks(breaks)].map((sentence) => sentence.map(word).join('')).join(' ');
  return withBase && !isOwn ? `Against ${names[1]}: ${text}` : text;
}

/** Every file of which a collision tells. */
export const filesInvolved = ({
  path,
  otherPath = path,
  breaks = [],
}: Pick<Collision, 'path' | 'otherPath' | 'breaks'>): string[] => [
  ...new Set([path, otherPath, ...breaks.map(({ usedIn }) => usedIn)]),
];
