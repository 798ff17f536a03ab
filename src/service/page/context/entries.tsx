import type { JSX } from 'preact';
import type { Pointer, RenderDetails } from '../../../common/schema/context.js';
import { Code } from '../parts/code.js';
import { Disclosure } from '../parts/disclosure.js';
import { Paged } from '../parts/paged.js';
import { Message } from '../parts/status.js';
import { counted, figure, shortUris } from '../wording.js';
import type { GivenFile, GivenTier } from './files.js';
import { taskRequest } from './request.js';
import { Verdict } from './why.js';

function objectRequest(uri: string, blob?: string) {
  const { agent, worktree, ref } = taskRequest();
  return { uri, blob, agent, worktree, ref };
}

function Entry({ file: { uri, entry, ranges, tokens } }: { file: GivenFile }): JSX.Element {
  const { provenance, facts, title, required, discovered_by } = entry;
  const [best = '', ...others] = new Set(discovered_by.map(({ reason }) => shortUris(reason)));
  const about = ranges.length > 0 ? `lines ${ranges.map((range) => range.join('-')).join(', ')}` : title;
  const summary = (
    <>
      <span class="line">
        <code>{provenance.path}</code>
        {about !== provenance.path && <span class="quiet">{about}</span>}
        {required && <span class="tag">required</span>}
        <b class="cost">{figure(tokens)}</b>
      </span>
      <span class="quiet">
        <Message text={best} />
      </span>
    </>
  );
  return (
    <Disclosure name={`entry ${uri}`} summary={summary}>
      {others.length > 0 && (
        <p class="quiet">
          Also: <Message text={others.join(' ')} />
        </p>
      )}
      <Code request={objectRequest(uri, facts?.blob)} only={ranges.length > 0 ? ranges : undefined} />
    </Disclosure>
  );
}

export function Selected({ tier: { tier, meaning, tokens, files } }: { tier: GivenTier }): JSX.Element {
  return (
    <section class="given">
      <h3 class="line">
        <span class={`swatch tier-${tier}`} /> {tier} <span class="quiet">{meaning}</span>
        <b class="cost">{figure(tokens)}</b>
      </h3>
      <Paged name={`tier ${tier}`} rows={files}>
        {(file) => (
          <li key={file.uri}>
            <Entry file={file} />
          </li>
        )}
      </Paged>
    </section>
  );
}

export function Pointers({ pointers }: { pointers: Pointer[] }): JSX.Element {
  return (
    <section>
      <h3>
        Places to look <span class="quiet">Pointed at and not quoted, the likeliest first.</span>
      </h3>
      <Paged name="pointers" rows={pointers}>
        {({ path, lines, definition }) => (
          <li>
            <Disclosure
              name={`pointer ${path} ${definition ?? lines}`}
              summary={
                <span class="line">
                  <code>{`${path}:${lines.join('-')}`}</code> <span class="quiet">{definition}</span>
                </span>
              }
            >
              <Code request={objectRequest(path)} only={[lines]} />
            </Disclosure>
          </li>
        )}
      </Paged>
    </section>
  );
}

export function LeftOut({ details }: { details: RenderDetails }): JSX.Element | null {
  const { excluded, total_excluded, deduplicated } = details;
  // A brief, and a render of a change, pass over files that there is room for.
  const { brief, changes } = taskRequest();
  const labelOf = (reason: string): string => (reason === 'budget' && (brief || changes) ? 'not quoted' : reason);
  const rows = [
    ...deduplicated.flatMap(({ dropped, key }) =>
      dropped.map((uri) => ({ uri, why: key === 'agent' ? 'already loaded' : 'same text' })),
    ),
    ...excluded.toSorted((a, b) => b.relevance - a.relevance).map(({ uri, reason }) => ({ uri, why: labelOf(reason) })),
  ];
  const unlisted = total_excluded - excluded.length;
  if (rows.length === 0) return null;
  return (
    <section class="left-out">
      <h3>
        Left out{' '}
        <span class="quiet">
          {counted(rows.length + unlisted, 'object')}, the nearest first.
          {unlisted > 0 && ` The last ${figure(unlisted)} are not listed; ask about any above.`}
        </span>
      </h3>
      <Paged name="left out" rows={rows} size={8}>
        {({ uri, why }) => (
          <li key={uri}>
            <Disclosure
              name={`left out ${uri}`}
              summary={
                <span class="line">
                  <span class="tag">{why}</span>
                  <code>{shortUris(uri)}</code>
                </span>
              }
            >
              <Verdict uri={uri} />
            </Disclosure>
          </li>
        )}
      </Paged>
    </section>
  );
}
