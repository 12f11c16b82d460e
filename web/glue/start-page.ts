// Loads the page behind a cover, and says so if it cannot.

import { coverUntilReady } from "./glue.js";
import { load } from "./load";

const cover = document.querySelector(".loading") as HTMLElement;
load("page").catch((error: unknown): void =>
  cover.querySelector("p")?.replaceChildren(`ASL Playground could not load. Reload to try again. (${error})`),
);
void coverUntilReady(cover);
