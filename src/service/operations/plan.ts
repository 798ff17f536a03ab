import { prepare } from '../../answers/compiler/plan.js';
import { resolveTask, type Task } from '../../answers/compiler/task.js';
import { type Forecast, forecast } from '../../answers/plan/forecast.js';
import { makeWorkPlan } from '../../answers/plan/plan.js';
import { quoted, Refusal } from '../../common/base/refusal.js';
import { Plan, type PlannedTask, PlanRequest } from '../../common/schema/plan.js';
import type { Snapshot } from '../../snapshot/catalog/snapshot.js';
import { NO_LOCAL_STATE } from '../../work/lifecycle/local-state.js';
import { Answer } from './answer.js';
import { inTurn, operation, withTree } from './operation.js';

function checkTasks(tasks: readonly PlannedTask[]): void {
  const seen = new Set<string>();
  for (const { id, intent, issue, paths } of tasks) {
    if (seen.has(id)) throw new Refusal('invalid_input', `Two tasks have the \`id\` ${quoted(id)}. Give each its own.`);
    if (!intent?.trim() && issue === undefined && !paths?.length)
      throw new Refusal('invalid_input', `The task ${quoted(id)} needs \`intent\`, \`issue\` or \`paths\`.`);
    seen.add(id);
  }
}

function resolvePlanned(snapshot: Snapshot, { id, ...task }: PlannedTask, { agent, deny }: PlanRequest): Task {
  try {
    return resolveTask(snapshot, NO_LOCAL_STATE, { ...task, agent, deny });
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    throw new Refusal(error.code, `In the task ${quoted(id)}: ${error.statement}`, error.hints);
  }
}

export const planOperation = operation({
  id: 'repository.plan',
  path: '/plan',
  tool: 'majordomus_plan',
  post: 'only',
  summary: 'Sort tasks into waves that can run side by side',
  description:
    'Before any agent starts: the chance that two tasks change one file, or a file of the work in progress, and waves that keep such tasks apart and put a ticket after those that it depends on.',
  input: PlanRequest,
  output: Plan,
  example: {
    tasks: [
      { id: 'coupon', intent: 'A refund ignores the coupon' },
      { id: 'readme', paths: ['README.md'] },
    ],
  },
  async handle(input, call) {
    checkTasks(input.tasks);
    const { base, refs, max_age_days: maxAgeDays } = input;
    const { parties } = await call.repository.work.view({ base, refs, maxAgeDays });
    return withTree(input, call, async ({ snapshot }) => {
      const forecasts: Forecast[] = [];
      for (const task of input.tasks)
        forecasts.push(await inTurn(call, () => forecast(task.id, prepare(resolvePlanned(snapshot, task, input)))));
      const viewer = { snapshot, whyDenied: snapshot.denier(input) };
      return inTurn(call, () => new Answer(makeWorkPlan(viewer, forecasts, parties, input)));
    });
  },
});
