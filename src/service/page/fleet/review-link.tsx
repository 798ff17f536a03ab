import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { Review } from '../../../common/schema/review.js';
import { hasGaps, tally } from '../review/tally.js';
import { type Asked, useAnswer } from '../state/answers.js';
import { addressIn, chosenFleet } from '../state/choices.js';
import type { Party } from './parties.js';

/** A change of the party asks at once. This is for what its row does not show, such as a new caller in the base. */
const PAUSE_MS = 30_000;

function describe({ answer, failure }: Asked<Review>): [look: string, words: string] {
  if (failure) return ['warning', 'not reviewed'];
  if (!answer) return ['', 'review'];
  const errors = tally(answer, 'error');
  if (errors) return ['error', errors];
  // That another party could not be compared hides no error of this one.
  const diagnostics = answer.diagnostics?.filter(({ code }) => code !== 'incomplete');
  return hasGaps({ ...answer, diagnostics }) ? ['warning', 'partly reviewed'] : ['', 'no errors'];
}

/** A party's count of errors. A review needs an index of its tree, so only the rows in sight ask for one. */
export function ReviewLink({ party }: { party: Party }): JSX.Element {
  const link = useRef<HTMLAnchorElement>(null);
  const [isInSight, setInSight] = useState(false);
  useEffect(() => {
    const observer = new IntersectionObserver((seen) => setInSight(seen.at(-1)?.isIntersecting ?? false));
    if (link.current) observer.observe(link.current);
    return () => observer.disconnect();
  }, []);
  const { tree, head, last_change, files, behind } = party;
  // Collisions are never errors, so the branches need not be compared again.
  const request = { ...tree, base: chosenFleet().base, refs: ['!*'] };
  const revision = JSON.stringify([head, last_change, files, behind]);
  const [look, words] = describe(
    useAnswer('review', isInSight ? request : undefined, { isBackground: true, pauseMs: PAUSE_MS, revision }),
  );
  return (
    <a ref={link} class={`tag ${look}`} href={addressIn('review', tree)} aria-label={`${words}: ${party.label}`}>
      {words}
    </a>
  );
}
