// The editor that stands in while the page's WebAssembly is on its way.

import { type Page, expect } from "@playwright/test";

import { link, test } from "./playground";

const YAML = "StartAt: A\nStates:\n  A:\n    Type: Pass\n    End: true\n    Result: é";

/** Loads the address anew, and gives the function that lets the WebAssembly through. */
async function stall(page: Page, address: string): Promise<() => void> {
  let release = (): void => undefined;
  const held = new Promise<void>((resolve) => (release = resolve));
  await page.goto("about:blank");
  await page.route("**/page_bg.wasm*", (route) => held.then(() => route.continue()));
  await page.goto(address, { waitUntil: "domcontentloaded" });
  await expect(page.getByRole("status")).toContainText("Loading");
  return release;
}

test("a definition can be typed on a first visit", async ({ app, page }) => {
  const release = await stall(page, "");
  await app.paste("Definition", YAML);
  release();
  await expect(app.result).toHaveText('SUCCEEDED "é"');
  await page.keyboard.type("té");
  await expect(app.result).toHaveText('SUCCEEDED "été"');
});

test("a link's definition can be edited, and its input still arrives", async ({ app, page }) => {
  const release = await stall(page, link({ definition: YAML.replace("End", "ResultPath: $.b\n    End"), input: '{"a": 1}' }));
  await app.box("Definition").press("ControlOrMeta+End");
  await page.keyboard.type("t");
  release();
  await expect(app.result).toContainText(/"a":\s*1,\s*"b":\s*"ét"/);
});

test("the latest saved work can be edited", async ({ app, page }) => {
  for (const word of ["older", "newer"]) {
    await app.open({ definition: YAML.replace("é", word) });
    await app.box("Definition").press("ControlOrMeta+End");
    await page.keyboard.type("s");
    await expect(app.result).toHaveText(`SUCCEEDED "${word}s"`);
  }
  const release = await stall(page, "");
  await app.box("Definition").press("ControlOrMeta+End");
  await page.keyboard.type("t");
  release();
  await expect(app.result).toHaveText('SUCCEEDED "newerst"');
});

for (const address of ["#lesson=retry", "#lesson=retry/jsonata", "#example=order-saga", "#puzzle=vanishing-address"]) {
  test(`${address} shows the text that the page goes on to open, and then the learner's own`, async ({ app, page }) => {
    const firstLines = async (): Promise<string[]> => (await app.box("Definition").locator(".cm-line").allTextContents()).slice(0, 8);
    let release = await stall(page, address);
    await app.box("Definition").waitFor();
    const early = await firstLines();
    release();
    await expect(page.locator(".loading")).toHaveCount(0);
    expect(await firstLines()).toEqual(early);
    if (address.startsWith("#example")) return;

    await app.box("Definition").fill(YAML);
    await expect(app.graph.getByRole("button", { name: "A", exact: true })).toBeAttached();
    release = await stall(page, address);
    await expect(app.box("Definition")).toContainText("Result: é");
    release();
  });
}

test("a lesson does not take the focus from someone who is typing", async ({ app, page }) => {
  const release = await stall(page, "#lesson=retry");
  await app.paste("Definition", YAML);
  release();
  await expect(app.graph.getByRole("button", { name: "A", exact: true })).toBeAttached();
  await expect(page.getByRole("complementary", { name: "Guide" })).toBeVisible();
  await page.keyboard.type("té");
  await expect(app.box("Definition")).toContainText("Result: été");
});

test("a link that the page refuses leaves no cover, even over an empty editor", async ({ app, page }) => {
  await app.open();
  await app.box("Definition").fill("");
  await expect(app.result).toContainText("INVALID");
  const release = await stall(page, link({ definition: YAML, seed: "one" }));
  await expect(app.box("Definition")).toContainText("Result: é");
  release();
  await expect(page.locator(".loading")).toHaveCount(0);
  await expect(page.getByRole("alert")).toContainText("This link is damaged");
});

test("lessons that arrived damaged are fetched again at the next try", async ({ app, page }) => {
  await page.route("**/catalogue.json", (route) => route.fulfill({ body: "<p>Sign in to this network</p>" }), { times: 1 });
  const fetched = page.waitForResponse("**/catalogue.json");
  const release = await stall(page, "#lesson=retry");
  await fetched;
  release();
  await expect(page.getByRole("alert")).toContainText("The lessons did not load");
  await app.click("Examples");
  await expect(page.getByRole("dialog")).toContainText("Order saga");
});
