import { HookRun } from '../agent/hook/run.js';
import { findCheckout, findSessionDirectory, sessionDenials, workingDirectoryIn } from '../agent/session-directory.js';
import { userDenials } from '../agent/user-denials.js';
import { vendorNamed } from '../agent/vendors.js';
import { BYTES_PER_TOKEN } from '../answers/compiler/tiers.js';
import type { RenderedContext } from '../common/schema/context.js';
import { CompileRequest, MAX_RENDER_TOKENS, RenderRequest } from '../common/schema/context-request.js';
import { pathFromRoot, type WorkingDirectory, withPathsFromRoot } from '../service/mcp/relative-paths.js';
import { withFullTicketIds } from '../service/mcp/ticket-ids.js';
import { validateText } from '../service/operations/validate.js';
import { backendOptions, withBackend } from './ask.js';
import { type ContextFlags, REQUEST_FLAGS } from './flags.js';
import { runHook } from './hook.js';

type Fields = Record<string, string | string[]>;

function fieldsOf(words: string[], flags: ContextFlags): Fields {
  const fields: Fields = {};
  for (const { field, option } of REQUEST_FLAGS) {
    const value = flags[option.attributeName()];
    if (value !== undefined) fields[field] = Array.isArray(value) ? value : String(value);
  }
  if (words.length > 0) fields.intent = [fields.intent ?? [], words].flat().join(' ');
  return fields;
}

/** The request that the flags spell out. `place` is where its relative paths start. */
function buildRequest(fields: Fields, flags: ContextFlags, place?: WorkingDirectory, maxChars?: number): RenderRequest {
  const request = validateText(flags.json ? CompileRequest : RenderRequest, fields) as RenderRequest;
  if (place && request.intent) request.intent = withPathsFromRoot(place, request.intent);
  if (place && request.paths) request.paths = request.paths.map((path) => pathFromRoot(place, path));
  if (maxChars) request.max_chars = Math.min(maxChars, request.max_chars ?? maxChars);
  // Selecting for the room that there is gives a better mix than cutting down a larger selection.
  if (request.max_chars !== undefined)
    request.budget_tokens ??= Math.min(MAX_RENDER_TOKENS, Math.ceil((1.25 * request.max_chars) / BYTES_PER_TOKEN));
  return request;
}

function printForPrompt(fields: Fields, flags: ContextFlags): Promise<never> {
  const vendor = vendorNamed(flags.hook);
  const choose = (place: WorkingDirectory): RenderRequest => buildRequest(fields, flags, place, vendor.limit.size);
  return runHook(() => new HookRun(vendor, backendOptions(flags)).answerPlainly(flags.repo, choose));
}

export async function printContext(words: string[], flags: ContextFlags): Promise<void> {
  const fields = fieldsOf(words, flags);
  if (flags.hook) return printForPrompt(fields, flags);
  const { repo = '.' } = flags;
  const location = findCheckout(repo);
  const place = location && workingDirectoryIn(location, repo);
  const request = buildRequest(fields, flags, place);
  const { agent, deny = [] } = request;
  const denials = location
    ? await sessionDenials(agent, location, findSessionDirectory(agent, repo))
    : await userDenials(agent, repo);
  if (denials) request.deny = [...deny, ...denials];
  const output = await withBackend(repo, flags, async (backend) => {
    const audience = { agent, deny: request.deny, worktree: request.worktree, ref: request.ref };
    const spelled = await withFullTicketIds(request, place?.directory ?? '.', (page) =>
      backend.ask('objects.list', { ...page, ...audience }),
    );
    return flags.json
      ? `${JSON.stringify(await backend.ask('devcontext.compile', spelled), null, 2)}\n`
      : (await backend.ask<RenderedContext>('devcontext.render', spelled)).text;
  });
  // A reader such as `head` may close the pipe early.
  process.stdout.on('error', () => process.exit(0)).write(output);
}
