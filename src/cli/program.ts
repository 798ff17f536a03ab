import { Command, CommanderError } from 'commander';
import { VERSION } from '../common/base/package.js';
import { messageOf, oneLine } from '../common/base/refusal.js';

// Each command loads its own code, so that asking a running service does not pay for starting one.

const program = new Command('majordomus-api')
  .description('Tells a coding agent what its change breaks, whom it collides with, and what to read first.')
  .version(VERSION)
  .exitOverride()
  .configureOutput({ outputError: () => undefined });

const serve = program.command('serve').description('Serve repositories over REST and MCP.');
serve.action(async (flags) => (await import('./serve.js')).serve(flags));

const context = program.command('context').description('Print the context for a task.');
context.action(async (words, flags) => (await import('./context.js')).printContext(words, flags));

const init = program.command('init').description("Add the hook and the MCP server to an agent's project settings.");
init.action(async (flags) => (await import('./init.js')).init(flags));

const doctor = program
  .command('doctor')
  .description('List the rules that do nothing or mislead, and exit 1 if any do.');
doctor.action(async (flags) => (await import('./doctor.js')).doctor(flags));

const review = program
  .command('review')
  .description('List what the change leaves undone. It exits 1 on an error, and 2 if it could not review.');
review.action(async (flags) => (await import('./review.js')).review(flags));

// Only for its help: `main.ts` runs it.
const hook = program.command('hook').description("Answer the agent's event on standard input. It always exits 0.");

const mcp = program.command('mcp').description("Serve a model's tools over standard input and output.");
mcp.action(async (flags) => (await import('./mcp.js')).serveMcp(flags));

const episode = program.command('episode').description("Record an agent's working session in its worktree.");
const episodeCommand = (name: string, description: string): Command =>
  episode
    .command(name)
    .description(description)
    .argument('<id>', "the episode's id: letters, digits and ._-")
    .option('--repo <dir>', 'any directory of the worktree', '.');
episodeCommand('start', 'Open an episode in this worktree.')
  .option('--scope <path...>', 'what its task will touch, so that other agents are warned')
  .option('--worker <name>', 'who does the work')
  .action(async (id, flags) => (await import('./episode.js')).startEpisode(id, flags));
episodeCommand('handover', 'Store standard input as the handover of this branch.').action(async (id, flags) =>
  (await import('./episode.js')).handOver(id, flags),
);
episodeCommand('stop', 'Close an episode, from any worktree of the repository.').action(async (id, flags) =>
  (await import('./episode.js')).stopEpisode(id, flags),
);
episode
  .command('share')
  .description("Push this worktree's open episodes and its branch's handover, and no code.")
  .option('--remote <name>', "where to (default: the branch's remote, else origin)")
  .option('--branch <name>', 'push to this branch, where refs/majordomus/ may not be pushed')
  .option('--repo <dir>', 'any directory of the worktree', '.')
  .action(async (flags) => (await import('./episode.js')).share(flags));

// These flags come from the schemas, which take longer to load than an episode takes to write.
if (process.argv[2] !== 'episode') {
  const flags = await import('./flags.js');
  flags.addServeFlags(serve);
  flags.addContextFlags(context);
  flags.addInitFlags(init);
  flags.addDoctorFlags(doctor);
  flags.addReviewFlags(review);
  flags.addHookFlags(hook);
  flags.addMcpFlags(mcp);
}

function fail(error: unknown): never {
  const isUsage = error instanceof CommanderError;
  if (isUsage && (error.exitCode === 0 || error.code === 'commander.help')) process.exit(error.exitCode);
  const message = isUsage
    ? `${error.message
        .replace(/^error: /, '')
        .replaceAll('\n', ' ')
        .replace(/\.$/, '')}. See --help.`
    : messageOf(error);
  const systemMessage = `majordomus-api: ${oneLine(message)}`;
  process.stderr.write(`${systemMessage}\n`);
  // For `review`, 1 means a finding.
  if (process.argv[2] === 'review') process.exit(2);
  if (!process.argv.some((argument) => /^--hook(?:=|$)/.test(argument))) process.exit(1);
  // A hook that fails must not stand in the way of the user's prompt, and then only this is shown.
  process.stdout.write(`${JSON.stringify({ systemMessage })}\n`);
  process.exit(0);
}

await program.parseAsync().catch(fail);
