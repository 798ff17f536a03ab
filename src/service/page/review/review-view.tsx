import type { JSX } from 'preact';
import type { Review } from '../../../common/schema/review.js';
import { Code } from '../parts/code.js';
import { Copy } from '../parts/copy.js';
import { Disclosure } from '../parts/disclosure.js';
import { CheckField, FleetFields, Toolbar } from '../parts/fields.js';
import { Paged } from '../parts/paged.js';
import { Answered, Diagnostics, Message } from '../parts/status.js';
import { addressOf } from '../state/address.js';
import { useAnswer } from '../state/answers.js';
import { addressIn, chosenFleet, chosenTree, given, TREE_FIELDS } from '../state/choices.js';
import { counted, shellWord, shortUris } from '../wording.js';
import { Callers, Findings } from './findings.js';
import { hasGaps, noneFound, tally } from './tally.js';

function verdictOf(review: Review): string {
  const counts = (['error', 'warning', 'info'] as const).flatMap((severity) => tally(review, severity) ?? []);
  if (counts.length > 0) return counts.join(', ');
  if (hasGaps(review)) return 'Not all could be reviewed';
  return review.total_files > 0 ? 'No findings' : 'Nothing to review';
}

/** Files that open to their text. */
function Files({ name, rows }: { name: string; rows: { uri: string; about?: string }[] }): JSX.Element {
  return (
    <Paged name={name} rows={rows} size={10}>
      {({ uri, about = '' }) => (
        <li key={uri}>
          <Disclosure
            name={`${name} ${uri}`}
            summary={
              <span class="line">
                <code>{shortUris(uri)}</code>
                <span class="quiet">
                  <Message text={about} />
                </span>
              </span>
            }
          >
            <Code request={{ uri, ...chosenTree() }} />
          </Disclosure>
        </li>
      )}
    </Paged>
  );
}

function Tests({ review }: { review: Review }): JSX.Element {
  const { tests, commands } = review;
  return (
    <section>
      <h3>
        Tests <span class="quiet">The likeliest to execute the change come first.</span>
      </h3>
      {tests.length === 0 && <p class="quiet">{noneFound(review)}</p>}
      {commands.map(({ run, cwd, from }) => {
        const command = cwd === '.' ? run : `cd ${shellWord(cwd)} && ${run}`;
        return (
          <div key={command} class="command">
            <code>{command}</code>
            <div class="copy">
              <Copy label="Copy the command" text={command} />
              <span class="quiet">From {from}</span>
            </div>
          </div>
        );
      })}
      <Files name="test" rows={tests.map(({ path, reason }) => ({ uri: path, about: reason }))} />
    </section>
  );
}

function Report({ review }: { review: Review }): JSX.Element {
  const { base, total_files, diagnostics, merge_after = [], rules } = review;
  return (
    <>
      <h2>
        {verdictOf(review)}{' '}
        <span class="quiet">
          {counted(total_files, 'file')} changed{base && ` against ${base}`}.{' '}
          {total_files > 0 ? (
            <a href={addressIn('context', chosenTree(), { changes: 'yes' })}>What a reviewer would be given</a>
          ) : (
            <>
              Choose another worktree or a ref, or see <a href={addressOf({}, 'fleet')}>who has work</a>.
            </>
          )}
        </span>
      </h2>
      <Diagnostics name="review" rows={diagnostics} />
      <Findings review={review} />
      {merge_after.map(({ party, reason }) => (
        <p key={party} class="notice info">
          <b>It should wait for a merge.</b> {reason}
        </p>
      ))}
      {total_files > 0 && (
        <div class="columns">
          <Tests review={review} />
          <div>
            <Callers review={review} />
            {rules.length > 0 && (
              <section>
                <h3>Rules over these files</h3>
                <Files name="governing" rows={rules.map((uri) => ({ uri }))} />
              </section>
            )}
          </div>
        </div>
      )}
    </>
  );
}

export function ReviewView(): JSX.Element {
  const areSeveral = (useAnswer('repositories', {}).answer?.repositories.length ?? 0) > 1;
  const dependents = given('dependents') ? true : undefined;
  const asked = useAnswer('review', { ...chosenTree(), ...chosenFleet(), dependents });
  return (
    <>
      <Toolbar names={[...TREE_FIELDS, 'base', 'refs', 'dependents']}>
        <FleetFields />
        {areSeveral && <CheckField name="dependents">Also in dependent repositories</CheckField>}
      </Toolbar>
      <Answered asked={asked}>{(review) => <Report review={review} />}</Answered>
    </>
  );
}
