/** Has the browser keep this release, where it allows that. If it does not, the page still works with a network. */
export function keepForOffline(): void {
  if ("serviceWorker" in navigator) navigator.serviceWorker.register("service-worker.js").catch(console.warn);
}
