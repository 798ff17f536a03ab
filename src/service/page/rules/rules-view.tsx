import type { JSX } from 'preact';
import type { GuidanceAudit, GuidanceFile } from '../../../common/schema/guidance.js';
import { Code } from '../parts/code.js';
import { Disclosure } from '../parts/disclosure.js';
import { Toolbar } from '../parts/fields.js';
import { Paged } from '../parts/paged.js';
import { Answered, Diagnostics, Message } from '../parts/status.js';
import { useAnswer } from '../state/answers.js';
import { chosenTree, TREE_FIELDS } from '../state/choices.js';
import { counted, figure } from '../wording.js';

interface AuditProps {
  audit: GuidanceAudit;
}

/** A link has no text of its own. */
const textOf = ({ files }: GuidanceAudit, path: string) => ({
  uri: files.find((file) => file.path === path)?.target ?? path,
  ...chosenTree(),
});

function governed({ applies, globs = [], matches, off }: GuidanceFile): string {
  if (off) return off;
  if (applies === 'intent') return 'Given when the words of a task call for it.';
  const what = { always: 'the whole repository', directory: 'its directory', glob: globs.join(', ') }[applies];
  return `Governs ${what}: ${counted(matches, 'file')}.`;
}

function Launch({ audit: { launch } }: AuditProps): JSX.Element {
  const most = Math.max(1, ...launch.map(({ tokens }) => tokens));
  return (
    <section>
      <h2>
        Tokens loaded at launch <span class="quiet">Without files that git ignores or that cannot be read.</span>
      </h2>
      <ul class="rows">
        {launch.map(({ agent, paths, tokens }) => (
          <li key={agent} class="launch">
            <b>{agent}</b>
            <span class="gauge" aria-hidden="true">
              <span style={{ width: `${(100 * tokens) / most}%` }} />
            </span>
            <b class="cost">{figure(tokens)}</b>
            <span class="quiet">{paths.join(', ') || 'Nothing'}</span>
          </li>
        ))}
      </ul>
    </section>
  );
}

function Findings({ audit }: AuditProps): JSX.Element {
  const { findings, diagnostics = [] } = audit;
  const none = diagnostics.some(({ severity }) => severity !== 'info')
    ? 'No findings in what could be read'
    : 'No findings';
  return (
    <section>
      <h2>{findings.length > 0 ? counted(findings.length, 'finding') : none}</h2>
      {findings.length === 0 && <p class="quiet">No dead pattern, misspelt key, broken import or lost path.</p>}
      <Paged name="rule findings" rows={findings} size={20}>
        {({ code, path, line, message }) => (
          <li>
            <Disclosure
              name={`rule finding ${path} ${message}`}
              summary={
                <>
                  <span class="line">
                    <span class="tag warning">{code.replaceAll('_', ' ')}</span>
                    <code>{line ? `${path}:${line}` : path}</code>
                  </span>
                  <span>
                    <Message text={message} />
                  </span>
                </>
              }
            >
              <Code request={textOf(audit, path)} marks={line ? [[line, line]] : undefined} />
            </Disclosure>
          </li>
        )}
      </Paged>
    </section>
  );
}

function Files({ audit }: AuditProps): JSX.Element {
  const { files } = audit;
  return (
    <section>
      <h2>{counted(files.length, 'rule file')}</h2>
      {files.length === 0 && <p class="quiet">Write an AGENTS.md at the root, and it appears here.</p>}
      <Paged name="rule files" rows={files}>
        {(file) => (
          <li key={file.path}>
            <Disclosure
              name={`rule ${file.path}`}
              summary={
                <>
                  <span class="line">
                    <code>{file.path}</code>{' '}
                    {!file.path.endsWith(file.vendor) && <span class="tag">{file.vendor}</span>}
                    {file.matches === 0 && file.applies !== 'intent' && (
                      <span class="tag warning">governs nothing</span>
                    )}
                    <b class="cost">{figure(file.tokens)}</b>
                  </span>
                  <span class="quiet">
                    {file.target && `Links to ${file.target}. `}
                    {governed(file)}
                  </span>
                </>
              }
            >
              <Code request={textOf(audit, file.path)} />
            </Disclosure>
          </li>
        )}
      </Paged>
    </section>
  );
}

export function RulesView(): JSX.Element {
  return (
    <>
      <Toolbar names={TREE_FIELDS} />
      <Answered asked={useAnswer('guidance', chosenTree())}>
        {(audit) => (
          <>
            <Diagnostics name="rules" rows={audit.diagnostics} />
            <div class="columns">
              <div>
                <Launch audit={audit} />
                <Findings audit={audit} />
              </div>
              <Files audit={audit} />
            </div>
          </>
        )}
      </Answered>
    </>
  );
}
