import { present } from '../../../common/base/collections.js';
import { info } from '../../../common/base/diagnostics.js';
import { compareText } from '../../../common/base/order.js';
import type { CommitReference, CompiledContext } from '../../../common/schema/context.js';
import type { CompileRequest } from '../../../common/schema/context-request.js';
import type { Deduplicated } from '../../../common/schema/entry.js';
import type { Snapshot } from '../../../snapshot/catalog/snapshot.js';
import type { LocalState } from '../../../work/lifecycle/local-state.js';
import type { Evidence } from '../../review/finding.js';
import { matchRows } from '../map/map.js';
import { testRows } from '../map/tests.js';
import { useRows } from '../map/uses.js';
import { makePlan, type Plan, prepare } from '../plan.js';
import { resolveTask } from '../task.js';
import { collectDiagnostics } from './diagnostics.js';
import { citedEvidence } from './entries.js';
import { excludedRows } from './exclusions.js';

const MAX_MATCHES = 10;

function citedCommits({ selections }: Plan): CommitReference[] {
  return selections.flatMap(({ candidate, entry }) =>
    citedEvidence(candidate.object).map(({ commit, covers }) => ({ commit, named_by: entry.uri, covers })),
  );
}

function deduplicatedRows({ selections, deduplicated }: Plan): Deduplicated[] {
  const manyWays = selections.flatMap(({ entry: { uri, discovered_by: ways } }) =>
    ways.length > 1
      ? {
          kept: uri,
          dropped: [],
          key: 'uri',
          detail: `It was reached in ${ways.length} ways, and is paid for once.`,
          paths: ways.length,
        }
      : [],
  );
  return [...manyWays, ...deduplicated].sort(
    (a, b) =>
      compareText(a.kept, b.kept) || compareText(a.key, b.key) || compareText(a.dropped[0] ?? '', b.dropped[0] ?? ''),
  );
}

/** What an agent should be given for a task. It is pure: the same inputs give the same bytes on any machine. */
export function compile(
  snapshot: Snapshot,
  local: LocalState,
  request: CompileRequest,
  evidence?: Evidence,
): CompiledContext {
  const plan = makePlan(prepare(resolveTask(snapshot, local, request, evidence)));
  const given = plan.purchases.map(({ candidate }) => candidate.object);
  const excluded = excludedRows(plan);
  const diagnostics = collectDiagnostics(plan);
  const total = plan.exclusions.length;
  if (excluded.length < total) {
    const message = `${total} objects were left out; ${excluded.length} are listed and ${total - excluded.length} are not. Raise \`max_excluded\`, or ask \`/devcontext/explain\`.`;
    diagnostics.push(info('excluded_truncated', message));
  }
  return {
    schema: 1,
    fingerprint: snapshot.fingerprint,
    git: { ...snapshot.git, commits: present(citedCommits(plan)) },
    seeds: plan.task.echo,
    selected: plan.selections.map(({ entry }) => entry),
    excluded,
    deduplicated: deduplicatedRows(plan),
    conflicts: plan.conflicts.sort((a, b) => compareText(a.current, b.current) || compareText(a.against, b.against)),
    budget: plan.budget,
    diagnostics,
    map: present([...matchRows(plan, MAX_MATCHES), ...useRows(plan), ...testRows(plan, given)]),
  };
}
