interface WaveRules<Task> {
  parallel: number;
  /** The tasks that must be in an earlier wave. */
  waitsFor(task: Task): readonly Task[];
  clash(a: Task, b: Task): boolean;
}

/** Each task goes into the first wave that can take it. `forced` are those that had to go before one that they wait for. */
export function fillWaves<Task>(
  tasks: readonly Task[],
  { parallel, waitsFor, clash }: WaveRules<Task>,
): { waves: Task[][]; forced: Task[] } {
  const left = new Set(tasks);
  const waves: Task[][] = [];
  const forced: Task[] = [];
  const blockersOf = (task: Task): Task[] => waitsFor(task).filter((other) => left.has(other));
  while (left.size > 0) {
    const wave: Task[] = [];
    for (const task of left)
      if (wave.length < parallel && blockersOf(task).length === 0 && !wave.some((other) => clash(other, task)))
        wave.push(task);
    if (wave.length === 0) {
      // All wait, so following whom they wait for ends in a cycle.
      const path = new Set<Task>();
      let [task] = left as Set<Task> & [Task];
      for (; !path.has(task); task = blockersOf(task)[0] as Task) path.add(task);
      wave.push(task);
      forced.push(task);
    }
    for (const task of wave) left.delete(task);
    waves.push(wave);
  }
  return { waves, forced };
}
