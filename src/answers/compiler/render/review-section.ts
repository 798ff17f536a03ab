import { counted } from '../../../common/base/text.js';
import { inline, literal } from '../../../common/formats/markdown-text.js';
import type { ReviewFinding } from '../../../common/schema/review.js';
import type { Evidence } from '../../review/finding.js';
import { findAll, findBlindSpots } from '../../review/review.js';
import type { Measure } from './entries.js';
import { isHeld, Section } from './section.js';

const MAX_LINES = 5;

function findingLine({ severity, path, lines = [], message }: ReviewFinding): string {
  const place = lines.length > 0 ? `${path}:${lines.slice(0, MAX_LINES).join(',')}` : path;
  return `- ${severity === 'error' ? 'Error' : severity === 'warning' ? 'Warning' : 'Note'}: ${literal(place)}: ${inline(message)}\n`;
}

/** What the change leaves undone, and what could not be looked at. Collisions are among the warnings. */
export function reviewSection(evidence: Evidence, have: ReadonlySet<string>, measure: Measure, room: number): Section {
  const section = new Section(measure, '## Left undone\n\n', room);
  const all = [
    ...findAll(evidence).findings.map(findingLine),
    ...[
      ...evidence.impact.change.diagnostics.filter(({ severity }) => severity !== 'info'),
      ...findBlindSpots(evidence),
    ].map(({ message }) => `- ${inline(message)}\n`),
  ];
  const lines = all.filter((line) => !isHeld(have, line));
  const held = all.length - lines.length;
  if (held > 0)
    section.remind(`- ${counted(held, 'finding')} given before still ${held === 1 ? 'stands' : 'stand'}.\n`);
  const rest = (count: number): string =>
    `- ${count === all.length ? counted(count, 'finding') : `${count} more`}, which the review lists.\n`;
  const reserved = section.cost([rest(lines.length)]);
  const cut = lines.findIndex(
    (line, at) => !section.take([line], '', section.left - (at < lines.length - 1 ? reserved : 0)),
  );
  if (cut >= 0) section.take([rest(lines.length - cut)]);
  return section;
}
