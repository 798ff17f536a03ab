import { explain, explainRender } from '../../answers/compiler/explain/explain.js';
import { makePlan, type Prepared, prepare } from '../../answers/compiler/plan.js';
import { render, typeset } from '../../answers/compiler/render/render.js';
import { compile } from '../../answers/compiler/report/compile.js';
import { POLICY } from '../../answers/compiler/report/policy.js';
import { resolveTask } from '../../answers/compiler/task.js';
import type { Evidence } from '../../answers/review/finding.js';
import type { Servable } from '../../common/redaction/served-text.js';
import { CompiledContext, Explanation, RenderedContext } from '../../common/schema/context.js';
import { CompileRequest, ExplainRequest, RenderRequest } from '../../common/schema/context-request.js';
import { EmptyRequest } from '../../common/schema/fields.js';
import { CompilerPolicy } from '../../common/schema/policy.js';
import type { CatalogObject } from '../../snapshot/catalog/model.js';
import type { Snapshot } from '../../snapshot/catalog/snapshot.js';
import { TOKENIZER } from '../../snapshot/facts/tokens/counter.js';
import type { LocalState } from '../../work/lifecycle/local-state.js';
import { Answer } from './answer.js';
import { type Call, inTurn, operation, withTree } from './operation.js';
import { gatherEvidence, readReviewState } from './review.js';

const preparedForRender = (
  snapshot: Snapshot,
  local: LocalState,
  input: CompileRequest,
  evidence?: Evidence,
): Prepared => prepare(resolveTask(snapshot, local, { source_ranges: true, ...input }, evidence));

/** The compiler is pure, so its answer holds as long as the snapshot and the local state do. */
async function compiled<Output>(
  name: string,
  input: CompileRequest,
  call: Call,
  compute: (snapshot: Snapshot, local: LocalState, evidence?: Evidence) => Servable<Output>,
): Promise<Answer<Output>> {
  const { lifecycle, runtime } = call.repository;
  // A change is read afresh, so the snapshot beside it must be as new.
  return withTree(input, input.changes || input.base ? { ...call, noCache: true } : call, async (tree) => {
    const { snapshot, location } = tree;
    // Its warnings tell of the other worktrees, from the view that is kept.
    const reviewState =
      input.changes || input.base !== undefined
        ? await readReviewState(tree, input, call.repository, { withOthers: false })
        : undefined;
    const local = await lifecycle.localState(location, snapshot);
    return runtime.remember(
      `${name} ${JSON.stringify(input)}`,
      `${snapshot.serial} ${local.key} ${reviewState?.key}`,
      async () => {
        const evidence = reviewState && (await gatherEvidence(tree, input, reviewState, call));
        return inTurn(call, () => new Answer<Output>(compute(snapshot, local, evidence)));
      },
    );
  });
}

const examples = {
  example: { intent: 'A refund ignores the coupon' },
  exampleOn: ({ path }: CatalogObject) => ({ intent: `Handle empty input in ${path}` }),
};

export const devcontextOperations = [
  operation({
    id: 'devcontext.compile',
    path: '/devcontext',
    tool: 'majordomus_devcontext',
    post: true,
    summary: 'Compile the context for a task',
    description:
      'Selects the rules, decisions, code and earlier notes that bear on a task, inside a token budget. Each entry says how it was reached, and `objects.get` serves its content. A request that names nothing gets the governance and what the last session left.',
    input: CompileRequest,
    output: CompiledContext,
    ...examples,
    handle: (input, call) =>
      compiled<CompiledContext>('compile', input, call, (snapshot, local, evidence) =>
        compile(snapshot, local, input, evidence),
      ),
  }),
  operation({
    id: 'devcontext.render',
    path: '/devcontext/render',
    tool: 'majordomus_devcontext_render',
    post: true,
    asText: { field: 'text', type: 'text/markdown' },
    summary: 'Render the context for a task as Markdown',
    description:
      'Compiles the context and gives it as one text that can be handed to a model, with the bodies included and the budget counted by a real tokenizer. Under `Accept: text/markdown` the answer is that text alone.',
    input: RenderRequest,
    output: RenderedContext,
    ...examples,
    handle: (input, call) =>
      compiled<RenderedContext>('render', input, call, (snapshot, local, evidence) =>
        render(preparedForRender(snapshot, local, input, evidence), TOKENIZER, input),
      ),
  }),
  operation({
    id: 'devcontext.explain',
    path: '/devcontext/explain',
    tool: 'majordomus_devcontext_explain',
    post: true,
    summary: 'Explain why one object is or is not in a context',
    description:
      'Takes an object and a compile request, and says what became of the object and what would change that: the budget that is missing, the glob that did not match, or the error that kept its file out of the index.',
    input: ExplainRequest,
    output: Explanation,
    example: { uri: 'README.md', ...examples.example },
    exampleOn: (file) => ({ uri: file.path, ...examples.exampleOn(file) }),
    handle: (input, call) =>
      compiled<Explanation>('explain', input, call, (snapshot, local, evidence) =>
        (input.render ?? (input.brief || input.max_chars !== undefined))
          ? explainRender(
              typeset(preparedForRender(snapshot, local, input, evidence), TOKENIZER, input),
              input.uri,
              TOKENIZER,
            )
          : explain(makePlan(prepare(resolveTask(snapshot, local, input, evidence))), input.uri),
      ),
  }),
  operation({
    id: 'devcontext.policy',
    path: '/devcontext/policy',
    tool: 'majordomus_devcontext_policy',
    summary: "Show the compiler's fixed rules",
    description: 'The tiers and their shares, the edges and their weights, the selectors, and the defaults.',
    input: EmptyRequest,
    output: CompilerPolicy,
    example: {},
    handle: () => new Answer(POLICY),
  }),
];
