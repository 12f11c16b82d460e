// The main flows, in the Firefox that FIREFOX names. Playwright drives only a build of its own, so Puppeteer does.

import { env } from "node:process";

import { expect, test } from "@playwright/test";
import puppeteer, { type Browser, type Page } from "puppeteer-core";

import { link, machine } from "./playground";

test.skip(!env.FIREFOX, "Firefox is not installed");

let browser: Browser;
test.beforeAll(async () => {
  browser = await puppeteer.launch({ browser: "firefox", executablePath: env.FIREFOX, defaultViewport: { width: 1280, height: 720 } });
});
test.afterAll(() => browser.close());

const named = (name: string): string => `[aria-label="${name}"]`;
const RESULT = `[role="status"]${named("Result")}`;
const click = (page: Page, selector: string) => page.locator(selector).click();

async function expectText(page: Page, selector: string, text: string): Promise<void> {
  await expect.poll(() => page.evaluate((wanted) => document.querySelector(wanted)?.textContent ?? "", selector)).toContain(text);
}

async function open(address: string): Promise<Page> {
  const page = await (await browser.createBrowserContext()).newPage();
  await page.goto(address);
  await page.waitForSelector(".loading", { hidden: true });
  return page;
}

test("a link is stepped through, edited, kept and shared", async ({ baseURL }) => {
  const definition = machine({
    Wrap: { Type: "Pass", Parameters: { "words.$": "$" }, Next: "Count" },
    Count: { Type: "Succeed", QueryLanguage: "JSONata", Output: "{% $count($states.input.words) %}" },
  });
  const page = await open(baseURL + link({ definition, input: '["a"]' }));
  await expectText(page, RESULT, "SUCCEEDED 1");
  await click(page, named("Step forward"));
  await expectText(page, ".state-name", "Count");

  await click(page, `.cm-content${named("Input")}`);
  await page.keyboard.press("End");
  await page.keyboard.press("ArrowLeft");
  await page.keyboard.type(", 2, 3");
  await expectText(page, RESULT, "SUCCEEDED 3");
  await page.reload();
  await expectText(page, RESULT, "SUCCEEDED 3");

  await click(page, `button${named("Share")}`);
  const shared = await open(await page.locator(`input${named("Link")}`).map((input) => (input as HTMLInputElement).value).wait());
  await expectText(shared, RESULT, "SUCCEEDED 3");
  await expectText(shared, ".state-name", "Count");
});

test("a lesson is solved, and then presented", async ({ baseURL }) => {
  const page = await open(`${baseURL}#lesson=retry`);
  await click(page, ".guide .option");
  await expectText(page, ".score", "checks pass");
  await click(page, "summary::-p-text(Solution)");
  await click(page, "::-p-text(Put it in the editor)");
  await expectText(page, ".score", "Solved");
  await click(page, "button ::-p-text(Present)");
  await expectText(page, named("Presentation"), "Step 1");
  await page.keyboard.press("End");
  await expectText(page, named("Presentation"), "SUCCEEDED");
});
