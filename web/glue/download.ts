/** Has the browser save a file. The ending of its name says what kind it is. */
export function download(name: string, content: string | Blob): void {
  const link: HTMLAnchorElement = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  // Safari reads the address some time after the click.
  setTimeout((): void => URL.revokeObjectURL(link.href), 60_000);
}
