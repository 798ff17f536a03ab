import { ticketsIn } from '../../answers/compiler/named-tickets.js';
import { findGoverning } from '../../answers/compiler/select/gather.js';
import { resolveTask } from '../../answers/compiler/task.js';
import { findUnknownNames } from '../../answers/review/base-removals.js';
import { type DependentReview, reviewDependent } from '../../answers/review/dependents.js';
import type { Evidence, TaskScope } from '../../answers/review/finding.js';
import { Impact } from '../../answers/review/impact.js';
import { review } from '../../answers/review/review.js';
import { groupBy, present, sumOf } from '../../common/base/collections.js';
import { warning } from '../../common/base/diagnostics.js';
import { messageOf } from '../../common/base/refusal.js';
import { counted } from '../../common/base/text.js';
import { isTestPath } from '../../common/formats/file-types.js';
import { Review, ReviewRequest } from '../../common/schema/review.js';
import { scopeOf } from '../../snapshot/catalog/graph.js';
import type { IndexedTree } from '../../snapshot/indexer/indexer.js';
import { changeFor, collisionFor } from '../../work/changes/audience.js';
import { withOldTexts } from '../../work/changes/change.js';
import type { Change } from '../../work/changes/model.js';
import { describeGaps } from '../../work/fleet/compare.js';
import { describeCause } from '../../work/fleet/merge-order.js';
import { labelOf } from '../../work/fleet/party.js';
import { NO_LOCAL_STATE } from '../../work/lifecycle/local-state.js';
import { workingEpisodes } from '../../work/lifecycle/working.js';
import { Answer } from './answer.js';
import { type Dependents, findDependents } from './dependents.js';
import { type Call, inTurn, operation, withTree } from './operation.js';
import type { Repository } from './repository-state.js';

/** Of the base's commits that touched a name which the change lacks, this many are read. */
const MAX_RECENT = 5;
/** Each costs a search of the repository. */
const MAX_BROKEN = 500;

/** All that a review reads besides the index, as it was at one moment. `key` is equal for equal states. */
interface ReviewState extends Pick<Evidence, 'collisions' | 'mergeAfter' | 'scope' | 'diagnostics'> {
  change: Change;
  key: string;
}

/** The caller's own episode or the only one, and else the ticket that the branch is named after. */
async function findScope(
  { snapshot, location }: IndexedTree,
  input: ReviewRequest,
  { lifecycle }: Repository,
): Promise<TaskScope | undefined> {
  const open = location.commit
    ? []
    : await workingEpisodes(lifecycle.checkout(location), Date.now(), Number.POSITIVE_INFINITY);
  const episodes = open.filter(
    ({ sessionId, providerSession }) =>
      input.session === undefined || input.session === sessionId || input.session === providerSession,
  );
  if (episodes.length === 1)
    return episodes.map(({ sessionId, paths }) => ({ of: `the episode ${sessionId}`, paths }))[0];
  const viewer = { snapshot, whyDenied: snapshot.denier(input) };
  const tickets = [...ticketsIn(viewer, snapshot.git.branch?.replaceAll('/', ' ') ?? '', []).keys()];
  return tickets
    .map((ticket) => ({ of: ticket.identity, paths: scopeOf(ticket) }))
    .find(({ paths }) => paths.length > 0);
}

/** The tree must be fresh, since its status stands for the change's. */
export async function readReviewState(
  tree: IndexedTree,
  input: ReviewRequest,
  repository: Repository,
  { withOthers }: { withOthers: boolean },
): Promise<ReviewState> {
  const { work } = repository;
  const look = await work.look(tree.location, input.base, tree.status);
  const [change, others, scope] = await Promise.all([
    work.changeOf(look),
    withOthers
      ? work.compareWithOthers(look, { base: input.base, refs: input.refs, maxAgeDays: input.max_age_days })
      : undefined,
    findScope(tree, input, repository),
  ]);
  const whyDenied = tree.snapshot.denier(input);
  const collisions = (others?.collisions ?? []).map((collision) => collisionFor(input, collision, whyDenied));
  const mergeAfter = (others?.waitsFor ?? []).map(({ party, cause }) => ({
    party: party.id,
    reason: describeCause(cause, labelOf(party), 'This branch'),
  }));
  const diagnostics = others ? describeGaps(others.gaps) : [];
  const key = JSON.stringify([tree.snapshot.serial, change.key, collisions, mergeAfter, scope, diagnostics]);
  return { change: changeFor(input, change), collisions, mergeAfter, scope, diagnostics, key };
}

/** Keeps the first definitions that are removed, and as many that are reshaped. Those of tests come last. */
function withinLimit(change: Change): Change {
  const ordered = change.files.toSorted((a, b) => Number(isTestPath(a.path)) - Number(isTestPath(b.path)));
  const byChange = groupBy(
    ordered.flatMap(({ definitions }) => definitions),
    (one) => one.change,
  );
  const dropped = new Set(
    (['removed', 'signature'] as const).flatMap((kind) => byChange.get(kind)?.slice(MAX_BROKEN) ?? []),
  );
  const files = change.files.map((file) => ({
    ...file,
    definitions: file.definitions.filter((one) => !dropped.has(one)),
  }));
  return dropped.size > 0 ? { ...change, files } : change;
}

export async function gatherEvidence(
  { snapshot, location }: IndexedTree,
  input: ReviewRequest,
  { change, ...reviewState }: ReviewState,
  call: Call,
): Promise<Evidence> {
  const impact = new Impact(snapshot, await withOldTexts(withinLimit(change)));
  const unknown = await inTurn(call, () => findUnknownNames(impact));
  const skipped =
    sumOf(change.files, ({ definitions }) => definitions.length) -
    sumOf(impact.change.files, ({ definitions }) => definitions.length);
  const pastLimit = warning(
    'not_reviewed',
    `The change is too large: the uses of ${counted(skipped, 'definition')} that it touches were not sought.`,
  );
  const diagnostics = [...reviewState.diagnostics, ...(skipped > 0 ? [pastLimit] : [])];
  const recent: Impact[] = [];
  try {
    const commits =
      change.mergeBase && unknown.length > 0
        ? await call.repository.work.recentChanges(location, change.mergeBase, unknown, MAX_RECENT)
        : [];
    for (const commit of commits)
      recent.push(new Impact(snapshot, await withOldTexts(withinLimit(changeFor(input, commit)))));
  } catch (error) {
    diagnostics.push(warning('not_searched', `What the base removed lately could not be read. ${messageOf(error)}`));
  }
  return { ...reviewState, snapshot, whyDenied: snapshot.denier(input), impact, recent, diagnostics };
}

export const reviewOperation = operation({
  id: 'repository.review',
  path: '/review',
  tool: 'majordomus_review',
  summary: 'Say what a change leaves undone',
  description:
    "Finds what a worktree's change breaks elsewhere, what it forgot and where it meets other work, and names the tests to run. No model is asked, and nothing is built or run.",
  input: ReviewRequest,
  output: Review,
  example: {},
  handle: (input, call) =>
    withTree(input, { ...call, noCache: true }, async (tree, fresh) => {
      const reviewState = await readReviewState(tree, input, call.repository, { withOthers: true });
      const { found, diagnostics = [] }: Partial<Dependents> = input.dependents
        ? await findDependents(tree, input, fresh)
        : {};
      const state = JSON.stringify([
        reviewState.key,
        found?.map(({ repository, snapshot }) => [repository, snapshot.serial]),
        diagnostics,
      ]);
      return call.repository.runtime.remember(`review ${JSON.stringify(input)}`, state, async () => {
        const evidence = await gatherEvidence(
          tree,
          input,
          { ...reviewState, diagnostics: [...reviewState.diagnostics, ...diagnostics] },
          call,
        );
        const elsewhere: DependentReview[] = [];
        for (const dependent of found ?? [])
          elsewhere.push(await inTurn(call, () => reviewDependent(evidence, dependent)));
        return inTurn(call, () => {
          const rules = findGoverning(resolveTask(tree.snapshot, NO_LOCAL_STATE, input, evidence));
          return new Answer<Review>({
            ...review(evidence, rules, elsewhere),
            dependents: present(found?.map(({ repository }) => repository)),
          });
        });
      });
    }),
});
