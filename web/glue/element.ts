/** Strings among the children become text, never markup. Those that are empty or absent are left out. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: (Node | string | undefined)[]
): HTMLElementTagNameMap[Tag] {
  const made: HTMLElementTagNameMap[Tag] = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter((child): child is Node | string => Boolean(child)));
  return made;
}
