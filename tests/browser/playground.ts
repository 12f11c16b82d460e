// The page as the tests use it. Any error in the page, or request to another origin, fails the test.

import { deflateRawSync } from "node:zlib";

import { type Locator, type Page, test as base, expect } from "@playwright/test";

export function link(workspace: object): string {
  return `#v1=${deflateRawSync(JSON.stringify(workspace)).toString("base64url")}`;
}

/** A machine that starts at the first of these states. */
export function machine(states: object, more: object = {}): string {
  return JSON.stringify({ ...more, StartAt: Object.keys(states)[0], States: states }, null, 2);
}

export class Playground {
  readonly flow: Locator;
  readonly graph: Locator;
  readonly result: Locator;

  constructor(readonly page: Page) {
    this.flow = page.getByRole("region", { name: "Data flow" });
    this.graph = page.getByRole("region", { name: "Graph" });
    this.result = page.getByRole("status", { name: "Result" });
  }

  async open(workspace?: object): Promise<void> {
    await this.page.goto(workspace ? link(workspace) : "");
    await expect(this.result).toContainText(/SUCCEEDED|FAILED|TIMED_OUT|INVALID|STOPPED|WAITING/);
  }

  box(name: string): Locator {
    return this.page.getByRole("textbox", { name });
  }

  async paste(name: string, text: string): Promise<void> {
    await this.page.evaluate((copied) => navigator.clipboard.writeText(copied), text);
    await this.box(name).press("ControlOrMeta+a");
    await this.box(name).press("ControlOrMeta+v");
  }

  async click(name: string): Promise<void> {
    await this.page.getByRole("button", { name, exact: true }).click();
  }

  async tab(name: string): Promise<void> {
    await this.page.getByRole("tab", { name }).click();
  }

  stage(name: string): Locator {
    return this.flow.getByRole("listitem", { name, exact: true });
  }

  async expectState(name: string): Promise<void> {
    await expect(this.flow.locator(".state-name")).toHaveText(name);
  }

  /** Every stage in order, each with the document that it shows, or `undefined` if it shows none. */
  async expectStages(state: string, stages: Record<string, unknown>): Promise<void> {
    await this.expectState(state);
    const shown = (): Promise<unknown> =>
      this.flow.locator(".stage").evaluateAll((all) =>
        all.map((stage) => {
          const text = stage.querySelector(".document")?.textContent;
          return [stage.ariaLabel, text ? JSON.parse(text) : undefined];
        }),
      );
    await expect.poll(shown).toEqual(Object.entries(stages));
  }
}

export const test = base.extend<{ app: Playground }>({
  app: async ({ page, baseURL }, use): Promise<void> => {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page.on("request", (request) => request.url().startsWith(`${baseURL}`) || faults.push(request.url()));
    await use(new Playground(page));
    expect(faults).toEqual([]);
  },
});
