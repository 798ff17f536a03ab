import { isMapping, type Mapping, parseJson } from '../../common/formats/values.js';

/** An agent writes its event at once, so this much silence means that none is coming. */
const PATIENCE_MS = 3000;
/** An event carries a tool's whole output. */
const MAX_BYTES = 64 << 20;

function parseObject(chunks: readonly Buffer[]): Mapping | undefined {
  const value = parseJson(new TextDecoder().decode(Buffer.concat(chunks)));
  return isMapping(value) ? value : undefined;
}

/** The JSON object on standard input. It does not wait for the input to be closed. */
export function readInput(): Promise<Mapping> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let bytes = 0;
    const finish = (): void => {
      clearTimeout(timer);
      process.stdin.destroy();
      const value = parseObject(chunks);
      if (value) resolve(value);
      else reject(new Error("Standard input is not a hook's JSON. This command is for an agent to run; see --help."));
    };
    const timer = setTimeout(finish, PATIENCE_MS);
    process.stdin.on('end', finish).on('error', finish);
    process.stdin.on('data', (chunk: Buffer) => {
      chunks.push(chunk);
      bytes += chunk.length;
      timer.refresh();
      if (bytes > MAX_BYTES || (/\}\s*$/.test(chunk.subarray(-8).toString()) && parseObject(chunks))) finish();
    });
  });
}
