// Loads the page, and says so if it cannot.

import { offerDraft } from "./glue.js";
import { load } from "./load";

const find = (selector: string): HTMLElement => document.querySelector(selector) as HTMLElement;
offerDraft(find(".loading .editor"));
load("page").then(
  (): void => find(".loading").remove(),
  (error: unknown): void => find(".loading p").replaceChildren(`ASL Playground could not load. Reload to try again. (${error})`),
);
