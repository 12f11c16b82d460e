// How long the tasks on a page's main thread take, from Chromium's own trace.

import type { Page } from "@playwright/test";

/** In milliseconds. The clock also runs while another thread has the core. */
export interface Task {
  clock: number;
  processor: number;
}

interface TraceEvent {
  name: string;
  pid: number;
  tid: number;
  dur?: number;
  tdur?: number;
  args: { name?: string };
}

export async function tasksDuring(page: Page, act: () => Promise<unknown>): Promise<Task[]> {
  const browser = page.context().browser();
  await browser?.startTracing(page, { categories: ["toplevel"] });
  await act();
  const events: TraceEvent[] = JSON.parse(`${await browser?.stopTracing()}`).traceEvents;
  const thread = ({ pid, tid }: TraceEvent): string => `${pid}/${tid}`;
  const mains = new Set(events.filter((event) => event.args.name === "CrRendererMain").map(thread));
  const tasks: Task[] = events
    .filter((event) => event.name === "ThreadControllerImpl::RunTask" && mains.has(thread(event)))
    .map(({ dur = 0, tdur = 0 }) => ({ clock: dur / 1000, processor: tdur / 1000 }));
  if (tasks.length === 0) throw new Error("The trace has no task of the main thread.");
  return tasks;
}

export function describeTasks(tasks: Task[]): string {
  const longest = (measure: keyof Task): string => tasks.reduce((most, task) => Math.max(most, task[measure]), 0).toFixed(0);
  const long: number = tasks.filter((task) => task.clock > 50).length;
  return `longest task ${longest("processor")} ms of processor time, ${longest("clock")} ms by the clock; ${long} over 50 ms`;
}
