// The lessons' one file. The page takes over the draft's download, once, so that trying again really fetches again.

let early: Promise<string> | undefined;

export function peekAtCatalogue(): Promise<string> {
  return (early = download());
}

export function fetchCatalogue(): Promise<string> {
  const text: Promise<string> = early?.catch(download) ?? download();
  early = undefined;
  return text;
}

async function download(): Promise<string> {
  const response: Response = await fetch(new URL("catalogue.json", import.meta.url));
  if (!response.ok) throw new Error(response.statusText);
  return response.text();
}
