import type { JSX } from 'preact';
import type { Review, ReviewFinding } from '../../../common/schema/review.js';
import { Code, rangesAt } from '../parts/code.js';
import { Disclosure } from '../parts/disclosure.js';
import { Edit, isMarkedBy } from '../parts/edit.js';
import { Paged } from '../parts/paged.js';
import { Message } from '../parts/status.js';
import type { Input } from '../state/api.js';
import { chosenFleet, chosenTree } from '../state/choices.js';
import { counted } from '../wording.js';
import { noneFound } from './tally.js';

const LINES_NAMED = 5;

interface Place {
  repository?: string;
  path: string;
  lines?: number[];
}

/** A place in a dependent repository is in its served tree. */
const textAt = ({ repository, path }: Place): Input<'object'> => ({
  uri: path,
  ...(repository ? { repository } : chosenTree()),
});

function PlaceName({ repository, path, lines = [] }: Place): JSX.Element {
  const numbers = lines.slice(0, LINES_NAMED).join(', ') + (lines.length > LINES_NAMED ? ' and more' : '');
  return (
    <>
      {repository && <span class="tag">{repository}</span>}
      <code>{numbers ? `${path}:${numbers}` : path}</code>
    </>
  );
}

function Finding({ finding }: { finding: ReviewFinding }): JSX.Element {
  const { code, severity, repository, path, lines, definition, because, because_line, message } = finding;
  const summary = (
    <>
      <span class="line">
        <span class={`tag ${severity}`}>{severity}</span>
        <PlaceName {...finding} />
        <span class="quiet">{code.replaceAll('_', ' ')}</span>
      </span>
      <span>
        <Message text={message} />
      </span>
    </>
  );
  // A collision's lines are those of the change itself, and may be removed ones.
  const isInChange = code === 'collision' && path === because;
  const cause = rangesAt(isInChange ? lines : because_line ? [because_line] : undefined);
  return (
    <Disclosure name={`finding ${code} ${repository} ${path} ${definition} ${because}`} summary={summary}>
      <div class="sides">
        {!isInChange && (
          <div>
            <p>
              <b>Where to act:</b> {path}
            </p>
            <Code request={textAt(finding)} marks={rangesAt(lines)} />
          </div>
        )}
        {(isInChange || path !== because || repository) && (
          <Edit
            who="This change"
            tree={chosenTree()}
            base={chosenFleet().base}
            path={because}
            focus={cause && isMarkedBy(cause)}
          />
        )}
      </div>
    </Disclosure>
  );
}

export function Findings({ review: { findings, total_findings } }: { review: Review }): JSX.Element | null {
  if (total_findings === 0) return null;
  return (
    <section>
      <Paged name="findings" rows={findings} size={20}>
        {(finding) => (
          <li>
            <Finding finding={finding} />
          </li>
        )}
      </Paged>
      {total_findings > findings.length && (
        <p class="quiet">
          Not listed: {counted(total_findings - findings.length, 'more finding')}, past the limit or in files that may
          not be served.
        </p>
      )}
    </section>
  );
}

export function Callers({ review }: { review: Review }): JSX.Element {
  const { callers } = review;
  return (
    <section>
      <h3>
        Callers{' '}
        <span class="quiet">
          Sure uses, outside the change, of what it edits. Uses of what it removes are findings.
        </span>
      </h3>
      {callers.length === 0 && <p class="quiet">{noneFound(review)}</p>}
      <Paged name="callers" rows={callers} size={20}>
        {(caller) => (
          <li>
            <Disclosure
              name={`caller ${caller.repository} ${caller.path} ${caller.definition}`}
              summary={
                <span class="line">
                  <PlaceName {...caller} />
                  <span class="quiet">
                    uses {caller.definition} of {caller.defined_in}
                  </span>
                </span>
              }
            >
              <Code request={textAt(caller)} marks={rangesAt(caller.lines)} />
            </Disclosure>
          </li>
        )}
      </Paged>
    </section>
  );
}
