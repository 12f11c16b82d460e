// Playing the outside world: mocks, callbacks, workers, nested machines and redrive.

import { readFile } from "node:fs/promises";

import { expect } from "@playwright/test";

import { machine, test } from "./playground";

const LAMBDA = "arn:aws:lambda:us-east-1:123456789012:function:work";
const task = (more: object = {}) => machine({ Add: { Type: "Task", Resource: LAMBDA, End: true, ...more } });

test("the form and the mocks' text are two views of one mock", async ({ app, page }) => {
  await app.open({ definition: task({ Retry: [{ ErrorEquals: ["Busy"] }] }), input: '{"a": 2, "b": 3}' });
  await app.tab("Task");
  await page.getByLabel("Behaviour").selectOption("Computes its result");
  await app.box("JSONata").fill("$input.a + $input.b");
  await expect(app.result).toHaveText("SUCCEEDED 5");
  await page.getByLabel("Failures first").fill("4");
  await app.box("Error").fill("Busy");
  await expect(app.result).toContainText("FAILED Busy");

  await app.tab("Mocks");
  await expect(app.box("Mocks")).toContainText('"0-3"');
  await app.paste("Mocks", '{"Add": {"*": {"Return": 7, "Seconds": 2}}, "Ad": {}}');
  await app.tab("Task");
  await expect(app.box("Response")).toHaveValue("7");
  await expect(page.getByLabel("Seconds taken")).toHaveValue("2");
  await app.tab("Problems");
  await expect(page.getByRole("tabpanel", { name: "Problems" })).toContainText('No Task is named "Ad"');
});

test("a callback waits for a person, whose answers a link replays", async ({ app, page, browser }) => {
  const Approve = {
    Type: "Task",
    Resource: "arn:aws:states:::sqs:sendMessage.waitForTaskToken",
    Parameters: { QueueUrl: "approvals", MessageBody: { "token.$": "$$.Task.Token" } },
    HeartbeatSeconds: 100,
    End: true,
  };
  await app.open({ definition: machine({ Approve }) });
  const callback = page.getByRole("region", { name: "Callback" });
  const token = await callback.locator("code").innerText();
  await expect(callback.getByLabel("Message")).toContainText(token);

  await app.click("Let seconds pass");
  await expect(page.getByText("You let 60 s pass.")).toBeVisible();
  await app.click("Let seconds pass");
  await expect(app.result).toContainText("FAILED States.Timeout");
  await app.click("Take back");
  await app.click("Send a heartbeat");
  await expect(page.getByText("then sent a heartbeat.")).toBeVisible();
  await app.click("Let seconds pass");
  await expect(page.getByText("sent a heartbeat, then let 60 s pass.")).toBeVisible();
  await callback.getByLabel("Output").fill('{"approved": true}');
  await app.click("Succeed");
  await expect(app.result).toHaveText('SUCCEEDED {"approved":true}');

  await app.click("Share");
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toContain("#v1=");
  const other = await browser.newPage();
  await other.goto(await page.evaluate(() => navigator.clipboard.readText()));
  await expect(other.getByRole("status", { name: "Result" })).toHaveText('SUCCEEDED {"approved":true}');
});

test("a redrive resumes from the failed state with the changed mock", async ({ app, page }) => {
  const definition = task({ ResultSelector: { "redrives.$": "$$.Execution.RedriveCount" } });
  await app.open({ definition, mocks: { Add: { "*": { Throw: { Error: "Down" } } } } });
  await app.click("Redrive");
  await app.tab("Task");
  await page.getByLabel("Behaviour").selectOption("Returns a value");
  await expect(app.result).toHaveText('SUCCEEDED {"redrives":1}');
  await app.tab("History");
  await expect(page.getByRole("tabpanel", { name: "History" })).toContainText("ExecutionRedriven");
});

test("a nested machine is added, edited in its own tab and stepped into", async ({ app, page }) => {
  const Start = {
    Type: "Task",
    Resource: "arn:aws:states:::states:startExecution.sync:2",
    Parameters: { StateMachineArn: "arn:aws:states:us-east-1:123456789012:stateMachine:Pack" },
    OutputPath: "$.Output",
    End: true,
  };
  await app.open({ definition: machine({ Start }) });
  await app.click("Add the machine Pack");
  await app.paste("Machine", machine({ Wrap: { Type: "Pass", Result: "wrapped", End: true } }));
  await expect(app.result).toHaveText('SUCCEEDED "wrapped"');

  await app.click("Definition");
  await app.click("First step");
  await expect(app.graph).toContainText("Start");
  await app.stage("Nested execution").getByRole("button").click();
  await app.expectState("Wrap");
  await expect(app.graph).toContainText("Wrap");
  await expect(page.getByRole("button", { name: "Pack", exact: true })).toHaveAttribute("aria-pressed", "true");
});

test("work queues when an activity has too few workers", async ({ app, page }) => {
  const Pack = { Type: "Task", Resource: "arn:aws:states:us-east-1:123456789012:activity:pack", End: true };
  const Each = { Type: "Map", ItemProcessor: { StartAt: "Pack", States: { Pack } }, Next: "Done" };
  const Done = { Type: "Succeed", OutputPath: "$$.State.EnteredTime" };
  await app.open({ definition: machine({ Each, Done }), input: "[1, 2, 3]", mocks: { Pack: { "*": { Return: 0, Seconds: 10 } } } });
  await expect(app.result).toContainText("09:00:10");
  await app.tab("Settings");
  await page.getByLabel("Workers for pack").fill("1");
  await expect(app.result).toContainText("09:00:30");
});

test("a placeholder runs as it is, and can be given a value", async ({ app, page }) => {
  await app.open({ definition: machine({ Name: { Type: "Pass", Result: "${Table}", End: true } }) });
  await expect(app.result).toHaveText('SUCCEEDED "${Table}"');
  await app.tab("Settings");
  await page.getByLabel("${Table}").fill("orders");
  await expect(app.result).toHaveText('SUCCEEDED "orders"');
});

test("an empty input can be made from the paths that are read", async ({ app }) => {
  await app.open({ definition: task({ Parameters: { "next.$": "States.MathAdd($.order.count, 1)" } }) });
  await app.click("Make an input from the paths it reads");
  await expect(app.result).toHaveText('SUCCEEDED {"next":2}');
});

test("mocks are saved as a MockConfigFile", async ({ app, page }) => {
  await app.open({ definition: task(), mocks: { Add: { "0": { Return: 1 } } } });
  await app.tab("Mocks");
  const [file] = await Promise.all([page.waitForEvent("download"), app.click("Save as a MockConfigFile")]);
  expect(JSON.parse(await readFile(await file.path(), "utf8"))).toEqual({
    StateMachines: { Playground: { TestCases: { Current: { Add: "Current/Add" } } } },
    MockedResponses: { "Current/Add": { "0": { Return: 1 } } },
  });
});
