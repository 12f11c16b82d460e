import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { inflateRawSync } from "node:zlib";

import { type Page, expect } from "@playwright/test";

import { Playground, link, machine, test } from "./playground";

const sample = (name: string): string => readFileSync(`crates/asl-playground/tests/samples/${name}`, "utf8").trim();
const clipboard = (page: Page): Promise<string> => page.evaluate(() => navigator.clipboard.readText());
const unpack = (address: string): object =>
  JSON.parse(inflateRawSync(Buffer.from(new URL(address).hash.slice("#v1=".length), "base64url")).toString());

async function download(app: Playground, button: string): Promise<{ name: string; bytes: Buffer }> {
  const started = app.page.waitForEvent("download");
  await app.page.getByRole("dialog", { name: "Share" }).getByRole("button", { name: button }).click();
  const file = await started;
  return { name: file.suggestedFilename(), bytes: readFileSync(await file.path()) };
}

test("one click copies a link that restores every field, in a clean profile, at the same step", async ({ app, page, browser }) => {
  await page.goto(sample("v1.link.txt"));
  await app.expectState("Approve");
  await app.click("Step forward");
  await app.expectState("File");
  await app.click("Share");
  const dialog = page.getByRole("dialog", { name: "Share" });
  await expect(dialog).toContainText("Link copied");
  await expect(dialog).toContainText("short enough for chat and mail");
  await expect(dialog.getByRole("list")).toContainText("1 S3 object 1 other machine");
  const copied = await clipboard(page);
  const expected = { ...JSON.parse(sample("v1.workspace.json")), type: undefined, step: 4 };
  expect(unpack(copied)).toEqual(expected);
  expect(JSON.parse(`${(await download(app, "Workspace")).bytes}`)).toEqual(expected);

  const other = new Playground(await browser.newPage());
  await other.page.goto(copied);
  await other.expectState("File");
  await expect(other.result).toContainText('["☕",3,3,"yes","filed"');
  await other.page.close();

  // The dialog is not in the way of work.
  await app.click("Step back");
  await app.expectState("Approve");
  await expect(dialog).toBeHidden();
});

test("a link carries broken text as it is, and mocks that are an object", async ({ app, page }) => {
  const definition = machine({ Ask: { Type: "Task", Resource: "arn:aws:lambda:us-east-1:123456789012:function:f", End: true } });
  await app.open({ definition, mocks: { Ask: { "*": { Return: 42 } } } });
  await expect(app.result).toHaveText("SUCCEEDED 42");
  await app.paste("Input", '{"a":\t“b”,,');
  await app.click("Share");
  await expect(page.getByText("Link copied")).toBeVisible();
  expect(unpack(await clipboard(page))).toMatchObject({ definition, input: '{"a":\t“b”,,' });
});

test("a long link is called too long, and one that inflates past the limit is refused", async ({ app, page }) => {
  await app.open({ definition: machine({ Only: { Type: "Succeed" } }), input: `"${randomBytes(2000).toString("hex")}"` });
  await app.click("Share");
  await expect(page.getByRole("dialog")).toContainText("too long for some chat and mail programs. Send the workspace file");
  await page.goto(link({ definition: " ".repeat(17 << 20) }));
  await expect(page.getByRole("alert")).toContainText("larger than a link may hold, 16 MiB");
  await app.expectState("Only");
});

test("a link that cannot be copied can be selected", async ({ app, page }) => {
  await page.addInitScript(() => (navigator.clipboard.writeText = () => Promise.reject(new Error("denied"))));
  await app.open();
  await app.click("Share");
  await expect(page.getByRole("dialog")).toContainText("did not allow copying");
  await expect(app.box("Link")).toHaveValue(/#v1=/);
});

test("every export holds a name with markup as text", async ({ app, page }) => {
  const name = '</text><b a="1">&amp;';
  const definition = machine({ [name]: { Type: "Succeed" } }, { Comment: "Odd names" });
  await app.open({ definition });
  await app.click("Share");

  const saved = await download(app, "Definition");
  expect([saved.name, `${saved.bytes}`]).toEqual(["odd-names.asl.json", definition]);
  expect(JSON.parse(`${(await download(app, "History")).bytes}`).events[1].stateEnteredEventDetails.name).toBe(name);
  expect(`${(await download(app, "Mermaid")).bytes}`).toContain('s1["#60;/text#62;#60;b a=#34;1#34;#62;#38;amp#59;"]');

  const svg = `${(await download(app, "SVG")).bytes}`;
  const drawn = await page.evaluate((text) => {
    const picture = new DOMParser().parseFromString(text, "image/svg+xml");
    return {
      width: Number(picture.documentElement.getAttribute("width")),
      tags: [...new Set([...picture.querySelectorAll("*")].map((element) => element.localName))].sort(),
      texts: [...picture.querySelectorAll("text")].map((element) => element.textContent),
    };
  }, svg);
  expect(drawn).toMatchObject({ tags: ["circle", "g", "path", "rect", "svg", "text"], texts: [name, "Succeed", "Start", "End"] });
  const png = (await download(app, "PNG")).bytes;
  expect([png.toString("ascii", 1, 4), png.readUInt32BE(16)]).toEqual(["PNG", 2 * drawn.width]);
});

test("what cannot be exported says why", async ({ app, page }) => {
  await app.open({ definition: "{" });
  await app.click("Share");
  const dialog = page.getByRole("dialog", { name: "Share" });
  for (const [button, why] of [
    ["Definition", "cannot be saved as JSON until this is mended"],
    ["History", "no history until the workflow runs"],
    ["SVG", "no graph until the definition has a state"],
  ]) {
    await dialog.getByRole("button", { name: button }).click();
    await expect(dialog).toContainText(why);
  }
});

test("the snippet embeds a live page that leaves storage alone and leads to the full one", async ({ app, page, browser, baseURL }) => {
  await app.open();
  await app.click("Step forward");
  await app.click("Share");
  await app.click("Copy snippet");
  await expect(page.getByText("Snippet copied")).toBeVisible();
  const body = `<main style="width: 700px">${await clipboard(page)}</main>`;

  const profile = await browser.newContext({ serviceWorkers: "allow" });
  const blog = await profile.newPage();
  await blog.route("**/blog", (route) => route.fulfill({ contentType: "text/html", body }));
  await blog.goto(`${baseURL}blog`);
  const frame = blog.frameLocator("iframe");
  await expect(frame.getByRole("region", { name: "Data flow" }).locator(".state-name")).toHaveText("Approved?");
  await expect(frame.getByRole("region", { name: "Graph" })).toBeVisible();
  await frame.getByRole("tab", { name: "Edit" }).click();
  await frame.getByRole("textbox", { name: "Input" }).fill('{"order": {"total": 1, "items": ["pen"]}}');
  await expect(frame.getByRole("status", { name: "Result" })).toContainText("1 x pen");
  const kept = async (): Promise<number[]> =>
    [localStorage, sessionStorage, await caches.keys(), await navigator.serviceWorker.getRegistrations()].map((all) => all.length);
  expect(await blog.evaluate(kept)).toEqual([0, 0, 0, 0]);

  const opened = profile.waitForEvent("page");
  await frame.getByRole("link", { name: "Open in a new tab" }).click();
  await expect(new Playground(await opened).result).toContainText("1 x pen");
  await profile.close();
});

test("the page's policy allows no other origin, inline script or form", async ({ page }) => {
  await page.goto("");
  const policy = `${await page.locator('meta[http-equiv="Content-Security-Policy"]').getAttribute("content")}`;
  const rules = Object.fromEntries(policy.split("; ").map((rule) => [rule.split(" ")[0], rule.split(" ").slice(1)]));
  expect(rules).toMatchObject({ "default-src": ["'self'"], "script-src": ["'self'", "'wasm-unsafe-eval'"], "form-action": ["'none'"] });
  expect(Object.values(rules).flat().filter((source) => !/^'|^data:$/.test(`${source}`))).toEqual([]);
});
