// Times the JavaScript package beside aws-local-stepfunctions, which is looked up from the folder that PEERS names.

import { deepStrictEqual } from "node:assert";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { env } from "node:process";
import { pathToFileURL } from "node:url";

import { FUNCTION, line, loop, machine, readings } from "./machines";
import { compare } from "./measure";

const load = (file: string) => import(pathToFileURL(resolve("target/npm", file)).href);
const engine = await load("index.js");

// The peer expects Node 22.
Object.assign(Promise, {
  withResolvers(): object {
    const ends = {};
    return { promise: new Promise((resolve, reject) => Object.assign(ends, { resolve, reject })), ...ends };
  },
});
const { StateMachine } = createRequire(resolve(env.PEERS ?? ".", "index.js"))("aws-local-stepfunctions");

interface Workload {
  definition: object;
  /** The same work in JSONPath, since the peer has neither variables nor JSONata. */
  equivalent?: object;
  data?: object[];
  /** How often the Task named Work fails before it answers. */
  failures?: number;
  reads?: ("events" | "steps")[];
}

const texts = (definition: object, data: object[], round: number): [string, string] => [
  JSON.stringify({ Comment: `${round}`, ...definition }),
  JSON.stringify({ round, lap: { n: 0 }, data }),
];

async function ours({ definition, data = [], failures, reads = [] }: Workload, round: number): Promise<string> {
  const [text, input] = texts(definition, data, round);
  const mocks = failures ? { Work: { [`0-${failures - 1}`]: { Throw: { Error: "Busy" } }, "*": { Return: "done" } } } : undefined;
  const result = await engine.run({ definition: text, input, mocks });
  for (const list of reads) result[list].forEach((item: object): object => item);
  result.free();
  return result.output;
}

async function theirs({ definition, equivalent, data = [], failures = 0 }: Workload, round: number): Promise<string> {
  const [text, input] = texts(equivalent ?? definition, data, round);
  const Work = (): string => {
    if (failures-- > 0) throw Object.assign(new Error(), { name: "Busy" });
    return "done";
  };
  const overrides = { taskResourceLocalHandlers: { Work }, retryIntervalOverrides: { Work: 0 } };
  const peer = new StateMachine(JSON.parse(text), { validationOptions: { noValidate: true } });
  return JSON.stringify(await peer.run(JSON.parse(input), { overrides }).result);
}

const branch = (index: number): object =>
  machine({
    [`Pick ${index}`]: { Type: "Pass", Parameters: { "reading.$": `$.data[${index}]` }, Next: `Name ${index}` },
    [`Name ${index}`]: { Type: "Pass", Parameters: { "name.$": "States.Format('at {}', $.reading.sensor)" }, End: true },
  });
const retry = [{ ErrorEquals: ["Busy"], MaxAttempts: 500, BackoffRate: 1 }];
const jsonataLoop = (laps: number, lap: object, count: string): object =>
  machine(
    {
      Lap: { Type: "Pass", ...lap, Next: "Again?" },
      "Again?": { Type: "Choice", Choices: [{ Condition: `{% ${count} < ${laps} %}`, Next: "Lap" }], Default: "Stop" },
      Stop: { Type: "Succeed", Output: `{% ${count} %}` },
    },
    { QueryLanguage: "JSONata" },
  );
const merged = { Output: "{% $merge([$states.input, {'lap': {'n': $states.input.lap.n + 1}}]) %}" };

const workloads: Record<string, Workload> = {
  "Parallel, 100 branches": {
    definition: machine({ All: { Type: "Parallel", Branches: Array.from({ length: 100 }, (_, index) => branch(index)), End: true } }),
    data: readings(100),
  },
  "Retry, 200 failures": { definition: machine({ Work: { Type: "Task", Resource: FUNCTION, Retry: retry, End: true } }), failures: 200 },
  "variables, 2,000 laps": {
    definition: jsonataLoop(2000, { Assign: { n: "{% $exists($n) ? $n + 1 : 1 %}" } }, "$n"),
    equivalent: loop(2000),
  },
  "JSONata, 2,000 laps": { definition: jsonataLoop(2000, merged, "$states.input.lap.n"), equivalent: loop(2000) },
  "JSONata, 100 laps with 190 KiB": {
    definition: jsonataLoop(100, merged, "$states.input.lap.n"),
    equivalent: loop(100),
    data: readings(4200),
  },
  "2,000 laps, then reading every event": { definition: loop(2000), reads: ["events"] },
  "2,000 laps, then reading every step": { definition: loop(2000), reads: ["steps"] },
};

// This comes first, because WebAssembly's memory never shrinks.
const heavy = await engine.run({ definition: loop(6248), input: { lap: { n: 0 }, data: readings(4500) } });
const { memory } = await (await load("asl_wasm.js")).default();
const kibibytes: number = heavy.steps[0].input.length >> 10;
console.log(`memory for ${heavy.events.length} events that carry ${kibibytes} KiB: ${(memory.buffer.byteLength / 1e6).toFixed(1)} MB`);
heavy.free();

for (const [name, workload] of Object.entries(workloads)) {
  deepStrictEqual(await ours(workload, 0), await theirs(workload, 0), `${name}: the outputs differ`);
  await compare(name, (round) => ours(workload, round), (round) => theirs(workload, round));
}
for (const tasks of [5, 500]) {
  const definition: object = line(tasks);
  const text = (round: number): string => texts(definition, [], round)[0];
  deepStrictEqual(await engine.validate({ definition: text(0) }), []);
  await compare(
    `validation, ${tasks} Tasks`,
    (round) => engine.validate({ definition: text(round) }),
    async (round) => new StateMachine(JSON.parse(text(round))),
  );
}
