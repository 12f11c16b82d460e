// Taking in what people have, by file picker, drop and paste.

import { type Page, expect } from "@playwright/test";

import { machine, test } from "./playground";

const YAML = "StartAt: Greet\nStates:\n  Greet:\n    Type: Pass\n    Result: héllo\n    End: true\n";
const TASK = machine({ Work: { Type: "Task", Resource: "${WorkArn}", End: true } });
const resource = (properties: object) => ({ Type: "AWS::Serverless::StateMachine", Properties: properties });
const saying = (Result: string) => resource({ Definition: { StartAt: "A", States: { A: { Type: "Pass", Result, End: true } } } });

async function pick(page: Page, name: string, text: string): Promise<void> {
  await page.getByLabel("Files to open").setInputFiles({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
}

test("a file saved on Windows opens, and the earlier work is still there", async ({ app, page }) => {
  await app.open();
  await app.paste("Definition", machine({ Mine: { Type: "Pass", Result: "my work", End: true } }));
  await expect(app.result).toContainText("my work");
  await pick(page, "greet.yaml", `\uFEFF${YAML.replaceAll("\n", "\r\n")}`);
  await expect(app.result).toHaveText('SUCCEEDED "héllo"');
  await page.goBack();
  await expect(app.result).toContainText("my work");
});

test("a dropped file opens, and one of no known kind says what was expected", async ({ app, page }) => {
  await app.open();
  const drop = async (text: string) => {
    const dataTransfer = await page.evaluateHandle((contents) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([contents], "dropped.txt"));
      return transfer;
    }, text);
    await app.box("Definition").dispatchEvent("drop", { dataTransfer });
  };
  await drop(YAML);
  await expect(app.result).toHaveText('SUCCEEDED "héllo"');
  await drop("milk, eggs");
  await expect(page.getByRole("alert")).toContainText("Could not open dropped.txt. Expected a state machine's definition");
  await expect(app.result).toHaveText('SUCCEEDED "héllo"');
});

test("a pasted template with several machines offers a choice", async ({ app, page }) => {
  await app.open({ definition: YAML });
  await app.paste("Definition", JSON.stringify({ Resources: { One: saying("first"), Two: saying("second") } }));
  await expect(page.getByRole("dialog")).toContainText("several state machines");
  await expect(app.result).toContainText("héllo");
  await app.click("Two");
  await expect(app.result).toHaveText('SUCCEEDED "second"');
});

test("a long template is taken back too, and a long definition is coloured and undone in one step", async ({ app, page }) => {
  const padding = "x".repeat(30_000);
  await app.open({ definition: YAML });
  await app.paste("Definition", JSON.stringify({ Description: padding, Resources: { One: saying("first") } }));
  await expect(app.result).toHaveText('SUCCEEDED "first"');
  const States = { A: { Type: "Pass", Result: "long", End: true, Comment: padding } };
  await app.paste("Definition", JSON.stringify({ StartAt: "A", States }, null, 2));
  await expect(app.result).toHaveText('SUCCEEDED "long"');
  await page.keyboard.press("ControlOrMeta+Home");
  await expect(app.box("Definition").locator(".json-key").first()).toHaveText('"StartAt"');
  await page.keyboard.press("ControlOrMeta+z");
  await expect(app.result).toHaveText('SUCCEEDED "first"');
});

test("a template with only a DefinitionUri asks for the file", async ({ app, page }) => {
  await app.open();
  const Greeter = resource({ DefinitionUri: "machines/greet.yaml", DefinitionSubstitutions: { Who: "you" } });
  await pick(page, "template.json", JSON.stringify({ Resources: { Greeter } }));
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), app.click("Greeter Find machines/greet.yaml")]);
  await chooser.setFiles({ name: "renamed.yaml", mimeType: "text/plain", buffer: Buffer.from(YAML.replace("héllo", "hi ${Who}")) });
  await expect(app.result).toHaveText('SUCCEEDED "hi you"');
});

test("what describe-state-machine prints can be pasted", async ({ app }) => {
  await app.open();
  const definition = JSON.stringify({ StartAt: "A", States: { A: { Type: "Pass", Result: "described", End: true } } });
  await app.paste("Definition", JSON.stringify({ stateMachineArn: "arn", name: "M", definition, type: "EXPRESS" }));
  await expect(app.result).toHaveText('SUCCEEDED "described"');
});

test("a MockConfigFile's test cases fill a picker, beside the mocks that were there", async ({ app, page }) => {
  await app.open({ definition: TASK, mocks: { Work: { "0": { Return: "mine" } } } });
  const file = {
    StateMachines: { M: { TestCases: { Happy: { Work: "Fine" }, Sad: { Work: "Down" } } } },
    MockedResponses: { Fine: { "0": { Return: "fine" } }, Down: { "0": { Throw: { Error: "Down" } } } },
  };
  await pick(page, "MockConfigFile.json", JSON.stringify(file));
  await expect(app.result).toHaveText('SUCCEEDED "fine"');
  await app.tab("Mocks");
  await page.getByLabel("Test case").selectOption("Sad");
  await expect(app.result).toContainText("FAILED Down");
  await page.getByLabel("Test case").selectOption("Your mocks 1");
  await expect(app.result).toHaveText('SUCCEEDED "mine"');
});

test("a real failure replays, and mending it shows the first difference", async ({ app, page }) => {
  await app.open({ definition: TASK });
  const events = [
    { type: "ExecutionStarted", executionStartedEventDetails: { input: '{"id":7}' } },
    { type: "TaskStateEntered", stateEnteredEventDetails: { name: "Work", input: '{"id":7}' } },
    { type: "LambdaFunctionScheduled", lambdaFunctionScheduledEventDetails: { input: '{"id":7}' } },
    { type: "LambdaFunctionStarted" },
    { type: "LambdaFunctionFailed", lambdaFunctionFailedEventDetails: { error: "Declined", cause: "no funds" } },
    { type: "ExecutionFailed", executionFailedEventDetails: { error: "Declined", cause: "no funds" } },
  ].map((event, at) => ({ timestamp: `2026-05-04T10:00:0${at}.250000+02:00`, id: at + 1, previousEventId: at === 1 ? 0 : at, ...event }));
  await pick(page, "history.json", JSON.stringify({ events }));
  await expect(app.result).toContainText("FAILED Declined");
  await expect(app.box("Input")).toContainText('"id": 7');
  const comparison = page.getByRole("group", { name: "Comparison" });
  await expect(comparison).toContainText("This run matches the real execution.");

  const Work = { Type: "Task", Resource: "${WorkArn}", Catch: [{ ErrorEquals: ["Declined"], Next: "Done" }], End: true };
  await app.paste("Definition", machine({ Work, Done: { Type: "Succeed" } }));
  await expect(comparison).toContainText('"Work" finishes here, but did not in the real run.');
});
