// Loads the page, and says so if it cannot.

import { load } from "./load";

const loading: HTMLElement | null = document.getElementById("loading");
load("page").then(
  (): void => loading?.remove(),
  (error: unknown): void => loading?.replaceChildren(`ASL Playground could not load. Reload to try again. (${error})`),
);
