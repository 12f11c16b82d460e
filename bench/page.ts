// Weighs the site in dist/, and times it in the browser that CHROME names.

import { readFileSync, readdirSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { basename, join } from "node:path";
import { env } from "node:process";
import { deflateRawSync, gzipSync } from "node:zlib";

import { type Page, chromium } from "@playwright/test";
import sirv from "sirv";

import { line, loop, readings } from "./machines";
import { median } from "./measure";

interface Probe {
  /** When the last key went down, and when the page had drawn the first answer to it. */
  pressed: number;
  drawn: number;
  unanswered: number;
  longTasks: number[];
}
declare const probe: Probe;

/** Runs in the page, ahead of its own scripts. */
function installProbe(): void {
  const probe: Probe = { pressed: 0, drawn: 0, unanswered: 0, longTasks: [] };
  const later = new MessageChannel();
  later.port1.onmessage = (): void => {
    // Asking for a size makes the browser do its layout now.
    document.body.getBoundingClientRect();
    if (probe.drawn <= probe.pressed) probe.drawn = performance.now();
    probe.unanswered--;
  };
  class Watched extends Worker {
    constructor(...parts: ConstructorParameters<typeof Worker>) {
      super(...parts);
      // Its first message answers nothing.
      probe.unanswered++;
      this.addEventListener("message", (): void => later.port2.postMessage(null));
    }

    postMessage(message: unknown): void {
      probe.unanswered++;
      super.postMessage(message);
    }
  }
  Object.assign(window, { probe, Worker: Watched });
  addEventListener("keydown", (event: KeyboardEvent): number => (probe.pressed = event.timeStamp), true);
  const note = (tasks: PerformanceObserverEntryList): number => probe.longTasks.push(...tasks.getEntries().map((task) => task.duration));
  new PerformanceObserver(note).observe({ type: "longtask" });
}

async function settle(page: Page): Promise<void> {
  await page.waitForFunction(() => probe.unanswered === 0 && probe.drawn > probe.pressed, null, { polling: 40 });
}

/** The median time from a key going down until the step that it leads to has been laid out. */
async function timeKey(page: Page, key: string, times: number): Promise<number> {
  const taken: number[] = [];
  while (taken.length < times) {
    await page.keyboard.press(key);
    await settle(page);
    taken.push(await page.evaluate(() => probe.drawn - probe.pressed));
  }
  return median(taken);
}

const files: string[] = readdirSync("dist", { recursive: true, withFileTypes: true })
  .filter((file) => file.isFile())
  .map((file) => join(file.parentPath, file.name));
const kilobytes = (pattern: RegExp): number =>
  Math.round(files.filter((file) => pattern.test(basename(file))).reduce((sum, file) => sum + gzipSync(readFileSync(file), { level: 9 }).length, 0) / 1000);
console.log(`gzip: ${kilobytes(/^(index|main|start-page|glue)\./)} kB until the first visit's editor works`);
console.log(`gzip: ${kilobytes(/^(index|main|start-page|glue|page|page_bg|icon)\./)} kB until the whole page is drawn`);
console.log(`gzip: ${kilobytes(/./)} kB in all`);

const server = createServer(sirv("dist")).listen(0, "127.0.0.1");
const browser = await chromium.launch({ executablePath: env.CHROME });

async function open(target: string | object): Promise<Page> {
  const page: Page = await browser.newPage({ viewport: { width: 1280, height: 720 }, serviceWorkers: "block", permissions: ["clipboard-write"] });
  await page.addInitScript(installProbe);
  const fragment = typeof target === "string" ? target : `v1=${deflateRawSync(JSON.stringify(target)).toString("base64url")}`;
  await page.goto(`http://127.0.0.1:${(server.address() as AddressInfo).port}/#${fragment}`);
  // A lesson hides its result until it has been predicted.
  if (typeof target === "string") await page.locator(".guide .option").first().click();
  await page.getByRole("status", { name: "Result" }).getByText(/^[A-Z_]{6,}$/).waitFor();
  await settle(page);
  return page;
}

const workspace = (definition: object, data: object[] = []): object => ({
  definition: JSON.stringify(definition, null, 2),
  input: JSON.stringify({ lap: { n: 0 }, data }, null, 2),
});

/** Steps back and forth over the same two states. */
async function timeStep(target: object): Promise<number> {
  const page: Page = await open(target);
  const taken: number[] = [];
  while (taken.length < 40) taken.push(await timeKey(page, taken.length % 2 ? "ArrowLeft" : "ArrowRight", 1));
  await page.close();
  return median(taken);
}
const short: number = await timeStep(workspace(loop(2)));
const long: number = await timeStep({ ...workspace(loop(6248)), step: 12_000 });
console.log(`a step: ${long.toFixed(1)} ms among 24,996 events, ${short.toFixed(1)} ms among 12, ${(long / short).toFixed(2)}x`);
console.log(`a step with 200 KiB: ${(await timeStep(workspace(loop(2), readings(4500)))).toFixed(1)} ms`);

/** Types into a new key of the input, so that what is drawn really changes. */
async function timeTyping(page: Page): Promise<number> {
  const input = page.getByRole("textbox", { name: "Input" });
  const text: string = (await input.innerText()).trim();
  const start = '{"typed": "';
  await input.fill(text.startsWith("{") ? text.replace(/^\{(\s*\})?/, (_, end) => `${start}"${end ? "}" : ","}`) : `${start}"}`);
  await input.press("ControlOrMeta+Home");
  for (let moved = 0; moved < start.length; moved++) await page.keyboard.press("ArrowRight");
  return timeKey(page, "x", 9);
}
const catalogue = JSON.parse(readFileSync(files.find((file) => file.endsWith("catalogue.json")) ?? "", "utf8"));
const lessons: [id: string, milliseconds: number][] = [];
for (const { id } of catalogue.lessons) {
  const page: Page = await open(`lesson=${id}`);
  lessons.push([id, await timeTyping(page)]);
  await page.close();
}
const [slowest, longest] = lessons.reduce((a, b) => (a[1] > b[1] ? a : b));
const usual: number = median(lessons.map(([, milliseconds]) => milliseconds));
console.log(`a keystroke in ${lessons.length} lessons: ${usual.toFixed(1)} ms, and ${longest.toFixed(1)} ms in the slowest, ${slowest}`);

const page: Page = await open(workspace(line(500)));
async function reportTasks(action: string, milliseconds?: number): Promise<void> {
  const tasks: number[] = await page.evaluate(() => probe.longTasks.splice(0));
  const each: string = milliseconds ? `${milliseconds.toFixed(1)} ms each, ` : "";
  console.log(`500 states, ${action}: ${each}${tasks.length ? `${tasks.length} tasks over 50 ms, at most ${Math.max(...tasks)}` : "no task over 50 ms"}`);
}
await reportTasks("loading the page");
await reportTasks("stepping", await timeKey(page, "ArrowRight", 15));
await reportTasks("typing in the input", await timeTyping(page));
await page.getByRole("textbox", { name: "Definition" }).press("ControlOrMeta+Home");
for (const key of ["ArrowDown", "ArrowDown", "ArrowDown", "Home", "ArrowRight"]) await page.keyboard.press(key);
await reportTasks("typing a state's name", await timeKey(page, "x", 9));
await page.evaluate((text: string) => navigator.clipboard.writeText(text), JSON.stringify(line(500), null, 4));
await page.keyboard.press("ControlOrMeta+a");
await timeKey(page, "ControlOrMeta+v", 1);
// The editor goes on highlighting in the background.
await page.waitForTimeout(1000);
await reportTasks("pasting the definition");

await browser.close();
server.close();
