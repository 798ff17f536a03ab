import { PassThrough } from 'node:stream';

export interface StreamLimits {
  maxListeners: number;
  /** Less than the idle time that proxies commonly allow. */
  heartbeatMs: number;
  /** A listener that is further behind is dropped. */
  maxUnreadBytes: number;
}

export const STREAM_LIMITS: StreamLimits = { maxListeners: 500, heartbeatMs: 15_000, maxUnreadBytes: 8 << 20 };

const HEARTBEAT = Buffer.from(':\n\n');

export const frame = (name: string, json: Buffer | string): Buffer => Buffer.from(`event: ${name}\ndata: ${json}\n\n`);

/** The body of one answer of Server-Sent Events. It is destroyed when its client stops reading. */
export class EventStream extends PassThrough {
  /** Since the last heartbeat, the client has not caught up. */
  private isStuck = false;

  constructor(private readonly limits: StreamLimits) {
    super();
    const heartbeat = setInterval(() => this.beat(), limits.heartbeatMs).unref();
    this.once('close', () => clearInterval(heartbeat));
    this.on('drain', () => {
      this.isStuck = false;
    });
  }

  send(frames: Buffer): void {
    if (this.writableLength > this.limits.maxUnreadBytes) this.destroy();
    else if (this.writable) this.write(frames);
  }

  private beat(): void {
    if (this.isStuck) this.destroy();
    this.isStuck = this.writableNeedDrain;
    this.send(HEARTBEAT);
  }
}
