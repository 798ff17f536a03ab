// The one place that holds answers. Whatever is drawn is asked again and again while the page is visible,
// and when one answer changes all are asked at once. So no part can show an older state than the rest.

import { useLayoutEffect } from 'preact/hooks';
import { field } from './address.js';
import { ask, Failure, type Input, type Route, type Routes } from './api.js';
import { redraw } from './redraw.js';

export interface Asked<Output> {
  /** The last answer to this very input. It stays through an outage, and goes with a refusal. */
  answer?: Output;
  failure?: Failure;
}

interface Pace {
  /** The least time from an answer to the next request. */
  pauseMs?: number;
  /** It is costly and asked for many rows, so it waits for its turn and keeps to its own pace. */
  isBackground?: boolean;
  /** It is asked at once when this changes. */
  revision?: string;
}

const PAUSE_MS = 3000;
const RETRY_MS = 1500;
/** A slow answer is asked for less often, so that an open page takes little from the agents. */
const PAUSE_PER_MS = 5;
const MAX_PAUSE_MS = 30_000;
/** A connection may be lost with no word of it. */
const GIVE_UP_MS = 120_000;

const questions = new Map<string, Question>();
let backgroundTurn: Promise<unknown> = Promise.resolve();

class Question {
  asked: Asked<object> = {};
  /** Absent until it is first asked. */
  pace?: Pace;
  users = 0;
  answeredAt?: number;
  pending?: { since: number; abandonment: AbortController; isOutdated?: boolean };
  private timer?: number;

  constructor(
    private readonly route: Route,
    private readonly input: object,
  ) {}

  stop(): void {
    clearTimeout(this.timer);
    this.pending?.abandonment.abort();
    this.pending = undefined;
  }

  /** Asks now or, if a request is under way, after it. */
  renew(): void {
    if (this.pending) this.pending.isOutdated = true;
    else void this.ask();
  }

  /** Resolves to whether the outcome differs from the one before. */
  async ask(isFresh = false): Promise<boolean> {
    this.stop();
    if (document.hidden) return false;
    const pending: Question['pending'] = { since: Date.now(), abandonment: new AbortController() };
    this.pending = pending;
    const send = (): Promise<object> =>
      ask(
        this.route,
        this.input,
        AbortSignal.any([pending.abandonment.signal, AbortSignal.timeout(GIVE_UP_MS)]),
        isFresh,
      );
    if (this.pace?.isBackground) backgroundTurn = backgroundTurn.then(send);
    const outcome = await (this.pace?.isBackground ? (backgroundTurn as Promise<object>) : send());
    if (this.pending !== pending) return false;
    this.pending = undefined;
    const hasChanged = this.keep(outcome);
    const isOutage = outcome instanceof Failure && outcome.kind !== 'refused';
    const rest = Math.min(MAX_PAUSE_MS, PAUSE_PER_MS * (Date.now() - pending.since));
    const pause = isOutage ? RETRY_MS : Math.max(this.pace?.pauseMs ?? PAUSE_MS, rest);
    const poll = async (): Promise<void> => {
      if (await this.ask()) renewAll(this);
    };
    this.timer = setTimeout(poll, pending.isOutdated ? 0 : pause);
    return hasChanged;
  }

  private keep(outcome: object): boolean {
    const { answer, failure } = this.asked;
    const isFailure = outcome instanceof Failure;
    if (!isFailure) this.answeredAt = Date.now();
    const isSame = isFailure
      ? outcome.message === failure?.message
      : !failure && JSON.stringify(outcome) === JSON.stringify(answer);
    if (isSame) return false;
    this.asked = isFailure
      ? { failure: outcome, answer: outcome.kind === 'refused' ? undefined : answer }
      : { answer: outcome };
    redraw();
    return true;
  }
}

const foreground = (): Question[] => [...questions.values()].filter(({ pace }) => !pace?.isBackground);

/** Something has changed, so any answer may be old. */
export function renewAll(except?: Question): void {
  for (const question of foreground()) if (question !== except) question.renew();
}

/** Drops what is under way and what has failed, and asks for answers that reflect every edit so far. */
export function askAfresh(): void {
  for (const question of questions.values()) {
    if (question.asked.failure?.kind === 'token') question.asked = { answer: question.asked.answer };
    void question.ask(true);
  }
  redraw();
}

document.addEventListener('visibilitychange', askAfresh);

/** The current answer to a question about the chosen repository. With no input, nothing is asked. */
export function useAnswer<Name extends Route>(
  route: Name,
  input: Input<Name> | undefined,
  pace: Pace = {},
): Asked<Routes[Name]['output']> {
  const whole =
    route === 'repositories' ? input : input && { ...input, repository: input.repository ?? field('repository') };
  const key = JSON.stringify([route, whole, pace.isBackground]);
  useLayoutEffect(() => {
    if (!whole) return;
    const question = questions.get(key) ?? new Question(route, whole);
    questions.set(key, question);
    question.users++;
    return () => {
      if (--question.users > 0) return;
      question.stop();
      questions.delete(key);
    };
  }, [key]);
  useLayoutEffect(() => {
    const question = questions.get(key);
    if (!question) return;
    const isAsBefore = JSON.stringify(question.pace) === JSON.stringify(pace);
    question.pace = pace;
    if (!isAsBefore) question.renew();
  }, [key, pace.pauseMs, pace.revision]);
  return (questions.get(key)?.asked ?? {}) as Asked<Routes[Name]['output']>;
}

/** A request that takes longer is worth a word. */
const PATIENCE_MS = 3000;

/** What keeps the page from being current, and when the oldest answer that is held up came. */
export function findTrouble(): { failure?: Failure; answeredAt?: number } {
  const held = foreground().filter(
    ({ asked: { failure }, pending }) =>
      (failure && failure.kind !== 'refused') || (pending && Date.now() - pending.since > PATIENCE_MS),
  );
  const failures = held.flatMap(({ asked: { failure } }) => (failure && failure.kind !== 'refused' ? failure : []));
  const times = held.flatMap(({ asked, answeredAt }) => (asked.answer && answeredAt) || []);
  return {
    failure: failures.find(({ kind }) => kind === 'token') ?? failures[0],
    answeredAt: times.length > 0 ? Math.min(...times) : undefined,
  };
}
