import { execFile } from 'node:child_process';

export interface Launch {
  program: string;
  args: readonly string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
  input?: string;
  timeoutMs: number;
}

/** Plain data, so that it can cross between processes. */
export interface Ending {
  output: Buffer;
  stderr: string;
  /** `code` is an exit code, or the name of what kept the program from starting. */
  failure?: { code?: number | string | null; signal?: string | null; isKilled: boolean };
}

/** Runs a program to its end. */
export function launch({ program, args, cwd, env, input, timeoutMs }: Launch, signal: AbortSignal): Promise<Ending> {
  return new Promise((resolve) => {
    const limits = { timeout: timeoutMs, signal, maxBuffer: 1 << 29, killSignal: 'SIGKILL' } as const;
    const child = execFile(
      program,
      args,
      { cwd, env, ...limits, encoding: 'buffer', windowsHide: true },
      (error, output, stderr) =>
        resolve({
          output,
          stderr: stderr.toString(),
          failure: error ? { code: error.code, signal: error.signal, isKilled: error.killed === true } : undefined,
        }),
    );
    // It may exit before it has read its input; its exit code then tells why.
    child.stdin?.on('error', () => undefined).end(input);
  });
}
