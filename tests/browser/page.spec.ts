import { readFileSync } from "node:fs";

import { type Locator, expect } from "@playwright/test";

import { Playground, machine, test } from "./playground";

const width = async (element: Locator): Promise<number> => (await element.boundingBox())?.width ?? 0;

test("the first visit shows a Task's data, and nothing scrolls the page", async ({ app, page }) => {
  await app.open();
  await app.expectState("Charge card");
  await app.tab("History");
  const size = await page.evaluate(() => [document.documentElement.scrollWidth, document.documentElement.scrollHeight]);
  expect(size).toEqual([1280, 720]);
});

test("a shared link restores the texts, the settings and the step", async ({ app, page, browser }) => {
  await app.open();
  const input = '{"order":   {"total": 1.50, "items": ["é"]}}';
  await app.box("Input").fill(input);
  await app.tab("Settings");
  await page.getByLabel("Start time").fill("2030-05-06T07:08:09Z");
  await app.graph.getByRole("button", { name: "Await courier" }).click();
  await app.expectState("Await courier");
  await app.click("Share");
  await expect(page.getByText("Link copied")).toBeVisible();

  const other = new Playground(await browser.newPage());
  await other.page.goto(await page.evaluate(() => navigator.clipboard.readText()));
  await other.expectState("Await courier");
  expect(await other.box("Input").textContent()).toBe(input);
  await expect(other.stage("Seconds")).toContainText("until 2030-05-07T07:08:12Z");
});

test("an edit keeps the cursor on its state", async ({ app, page }) => {
  await app.open();
  await app.click("Last step");
  await app.box("Input").fill('{"order": {"total": 1, "items": [1, 2, 3, 4]}}');
  await expect(page.getByText("Step 8 of 8")).toBeVisible();
  await app.expectState("Await courier");
});

test("panes resize, and the graph pans, zooms and fits", async ({ app, page }) => {
  await app.open();
  const before = await width(app.flow);
  await page.getByRole("separator", { name: "Resize the stages" }).dragTo(app.graph);
  expect(await width(app.flow)).toBeGreaterThan(before + 100);

  const state = app.graph.getByRole("button", { name: "Approved?" });
  await app.click("Fit");
  const fitted = await state.boundingBox();
  await app.click("Zoom in");
  await expect.poll(() => width(state)).toBeGreaterThan((fitted?.width ?? 0) * 1.2);
  await state.dragTo(app.graph.getByRole("heading"));
  await app.expectState("Charge card");
  await app.click("Fit");
  await expect.poll(() => state.boundingBox()).toEqual(fitted);
});

test("the theme is remembered", async ({ app, page }) => {
  await app.open();
  await app.click("Switch theme");
  await page.reload();
  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");
});

test("a phone shows one pane at a time", async ({ app, page }) => {
  await page.setViewportSize({ width: 390, height: 780 });
  await app.open();
  await expect(app.graph).toBeVisible();
  await expect(app.flow).toBeHidden();
  await app.tab("Data flow");
  await expect(app.stage("InputPath")).toBeInViewport();
  await app.tab("Edit");
  await expect(app.box("Definition")).toBeVisible();
});

test("a large graph draws what is in view, a sketch from afar, and all of itself for a picture", async ({ app, page }) => {
  const states = Array.from({ length: 200 }, (_, at) => [`S${at}`, { Type: "Pass", ...(at < 199 ? { Next: `S${at + 1}` } : { End: true }) }]);
  await app.open({ definition: machine(Object.fromEntries(states)) });
  const state = (name: string) => app.graph.getByRole("button", { name, exact: true });
  await expect(state("S0")).toBeInViewport();
  await expect(state("S199")).toHaveCount(0);
  await app.click("Last step");
  await expect(state("S199")).toBeInViewport();
  await app.click("Fit");
  await expect(app.graph.locator('.sketch[data-tone="good"]')).toBeInViewport();
  await app.click("Share");
  const [download] = await Promise.all([page.waitForEvent("download"), app.click("Graph SVG")]);
  expect(readFileSync(await download.path(), "utf8").match(/>S\d+</g)).toHaveLength(200);
});
