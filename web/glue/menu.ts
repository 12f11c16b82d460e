/** Moves the focus through an open menu's buttons and links with the up and down arrows, going round. */
export function moveInMenu(list: HTMLElement, event: KeyboardEvent): void {
  if (!list.matches(":popover-open") || (event.key !== "ArrowDown" && event.key !== "ArrowUp")) return;
  event.preventDefault();
  const items: HTMLElement[] = [...list.querySelectorAll<HTMLElement>("button:enabled, a")];
  if (event.key === "ArrowUp") items.reverse();
  items[(items.findIndex((item: HTMLElement): boolean => item === event.target) + 1) % items.length]?.focus();
}
