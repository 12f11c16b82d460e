// The workflows that the benchmarks run.

export const FUNCTION = "arn:aws:lambda:us-east-1:123456789012:function:work";

export function machine(states: object, more: object = {}): object {
  return { ...more, StartAt: Object.keys(states)[0], States: states };
}

/** About 50 bytes for each. */
export function readings(count: number): object[] {
  return Array.from({ length: count }, (_, index) => ({ sensor: `north-${index % 40}`, at: 1e6 + index, level: index % 83 }));
}

/** Counts `$.lap.n` up to `laps`, with four events a lap. */
export function loop(laps: number): object {
  return machine({
    Lap: { Type: "Pass", Parameters: { "n.$": "States.MathAdd($.lap.n, 1)" }, ResultPath: "$.lap", Next: "Again?" },
    "Again?": { Type: "Choice", Choices: [{ Variable: "$.lap.n", NumericLessThan: laps, Next: "Lap" }], Default: "Stop" },
    Stop: { Type: "Succeed", OutputPath: "$.lap.n" },
  });
}

/** Tasks in a line, each of which can fail to the same state. */
export function line(tasks: number): object {
  const task = (index: number): [string, object] => [
    `Task ${index}`,
    {
      Type: "Task",
      Resource: FUNCTION,
      Parameters: { "lap.$": "$.lap", stage: index },
      Catch: [{ ErrorEquals: ["States.ALL"], Next: "Give up" }],
      ...(index + 1 < tasks ? { Next: `Task ${index + 1}` } : { End: true }),
    },
  ];
  return machine({ ...Object.fromEntries(Array.from({ length: tasks }, (_, index) => task(index))), "Give up": { Type: "Fail" } });
}
