import { Transform } from 'node:stream';
import { ProtocolErrorCode } from '@modelcontextprotocol/server';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import { parseJson } from '../../common/formats/values.js';

const MAX_MESSAGE_MIB = 10;
const NEWLINE = 10;
/** Of a message that is too long, this much of each end is kept. Clients write the id first or last. */
const END_BYTES = 1024;

const SCALAR = String.raw`(?:"(?:[^"\\]|\\.)*"|-?\d+)`;
const MEMBER = String.raw`"\w+"\s*:\s*${SCALAR}`;
const ID_FIRST = new RegExp(String.raw`^\s*\{\s*(?:${MEMBER}\s*,\s*)*?"id"\s*:\s*(${SCALAR})\s*,`);
const ID_LAST = new RegExp(String.raw`,\s*"id"\s*:\s*(${SCALAR})\s*(?:,\s*${MEMBER}\s*)*\}\s*$`);

function findId(head: Buffer, tail: Buffer): string | number | undefined {
  const [, id] = ID_FIRST.exec(head.toString()) ?? ID_LAST.exec(tail.toString()) ?? [];
  return id === undefined ? undefined : (parseJson(id) as string | number | undefined);
}

/** Passes on whole lines. One that is too long is dropped as it comes, and `refuse` hears of it when it ends. */
function boundedLines(refuse: (id: string | number | undefined) => void): Transform {
  let parts: Buffer[] = [];
  let bytes = 0;
  let head: Buffer | undefined;
  return new Transform({
    transform(chunk: Buffer, _encoding, done) {
      for (let from = 0; from < chunk.length; ) {
        const part = chunk.subarray(from, chunk.indexOf(NEWLINE, from) + 1 || chunk.length);
        from += part.length;
        bytes += part.length;
        parts.push(part);
        if (bytes > MAX_MESSAGE_MIB << 20) {
          head ??= Buffer.concat(parts, END_BYTES);
          parts = [Buffer.concat(parts).subarray(-END_BYTES)];
        }
        if (part.at(-1) !== NEWLINE) continue;
        if (head) refuse(findId(head, Buffer.concat(parts)));
        else this.push(Buffer.concat(parts));
        [parts, bytes, head] = [[], 0, undefined];
      }
      done();
    },
  });
}

/** The SDK's transport closes on a message that is too long. This one refuses it and goes on. */
export function boundedStdio(report: (message: string) => void): StdioServerTransport {
  const message = `A message over ${MAX_MESSAGE_MIB} MiB was refused. Shorten the intent or the lists.`;
  const lines = boundedLines((id) => {
    report(message);
    transport
      .send({ jsonrpc: '2.0', id, error: { code: ProtocolErrorCode.InvalidRequest, message } })
      .catch(() => undefined);
  });
  const transport = new StdioServerTransport(process.stdin.pipe(lines), process.stdout, {
    maxBufferSize: Number.POSITIVE_INFINITY,
  });
  return transport;
}
