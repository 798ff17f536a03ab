import { setImmediate as nextTurn } from 'node:timers/promises';
import { remember, slices } from './collections.js';
import { takeTurn } from './pacer.js';

const MAX_BATCH = 500;

/**
 * Answers the questions of one group that are asked together with one call of `answerAll`. A batch that fails is halved
 * and tried again, so a question that cannot be answered fails alone.
 */
export function batched<Question, Answer>(
  answerAll: (questions: [Question, ...Question[]]) => Promise<Answer[]>,
): (group: string, question: Question) => Promise<Answer> {
  const waiting = new Map<string, { questions: Question[]; answers: Promise<Promise<Answer>[]> }>();

  function answer(questions: Question[]): Promise<Answer>[] {
    const all = answerAll(questions as [Question]).catch((error) => {
      if (questions.length === 1) throw error;
      return slices(questions, Math.ceil(questions.length / 2)).flatMap(answer);
    });
    return questions.map(async (_, at) => (await all)[at] as Answer);
  }

  return async (group, question) => {
    const batch = remember(waiting, group, () => {
      const questions: Question[] = [];
      // Those who wait for their turn may have a question too.
      const answers = nextTurn()
        .then(takeTurn)
        .then(() => {
          waiting.delete(group);
          return slices(questions, MAX_BATCH).flatMap(answer);
        });
      return { questions, answers };
    });
    const at = batch.questions.push(question) - 1;
    return (await batch.answers)[at] as Promise<Answer>;
  };
}
