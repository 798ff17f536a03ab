import type { FastifyInstance } from 'fastify';
import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from 'prom-client';
import type { Repositories } from '../operations/repositories.js';

declare module 'fastify' {
  interface FastifyContextConfig {
    /** The id of the operation that the route serves. */
    operation?: string;
  }
}

const SECONDS = [0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10];

function observeIndex(repositories: Repositories, registers: Registry[]): void {
  const refreshes = new Counter({
    name: 'majordomus_refreshes_total',
    help: 'Looks at a work tree.',
    labelNames: ['outcome'],
    registers,
  });
  const duration = new Histogram({
    name: 'majordomus_refresh_duration_seconds',
    help: 'How long they took.',
    buckets: SECONDS,
    registers,
  });
  const filesRead = new Counter({ name: 'majordomus_files_read_total', help: 'Files that they read.', registers });
  repositories.on('refresh', (refresh) => {
    refreshes.inc({ outcome: refresh.snapshot ? 'ok' : 'failed' });
    duration.observe(refresh.seconds);
    filesRead.inc(refresh.filesRead);
  });
  const gauge = (name: string, help: string, read: () => number | undefined): Gauge =>
    new Gauge({
      name,
      help,
      registers,
      collect() {
        this.set(read() ?? 0);
      },
    });
  gauge(
    'majordomus_index_objects',
    "Objects in the served tree's index.",
    () => repositories.first?.workspace.served.latest?.snapshot.objects.length,
  );
  gauge(
    'majordomus_index_age_seconds',
    'Time since the served tree was last looked at.',
    () => repositories.first?.workspace.served.ageSeconds,
  );
}

/** Counts and logs each request, and serves `/metrics`. The query stays out of both: it may hold an intent. */
export function observe(app: FastifyInstance, repositories: Repositories): void {
  const register = new Registry();
  const registers = [register];
  collectDefaultMetrics({ register, eventLoopMonitoringPrecision: 1000 });
  observeIndex(repositories, registers);
  const requests = new Counter({
    name: 'majordomus_requests_total',
    help: 'Requests answered.',
    labelNames: ['operation', 'status'],
    registers,
  });
  const latency = new Histogram({
    name: 'majordomus_request_duration_seconds',
    help: 'How long they took.',
    labelNames: ['operation'],
    buckets: SECONDS,
    registers,
  });
  app.addHook('onResponse', (request, reply, done) => {
    const { operation = 'other', isOpen } = request.routeOptions.config;
    const { statusCode: status, elapsedTime } = reply;
    requests.inc({ operation, status });
    latency.observe({ operation }, elapsedTime / 1000);
    const level = isOpen || operation === 'other' ? 'debug' : 'info';
    request.log[level]({ method: request.method, operation, status, ms: Math.round(elapsedTime) }, 'request');
    done();
  });
  app.get('/metrics', { schema: { hide: true } }, async (_request, reply) =>
    reply.type(register.contentType).send(await register.metrics()),
  );
}
