// The lessons' one file, fetched once for both the draft and the page.

let fetched: Promise<string> | undefined;

export function fetchCatalogue(): Promise<string> {
  fetched ??= fetch(new URL("catalogue.json", import.meta.url)).then((response: Response): Promise<string> => {
    if (!response.ok) throw new Error(response.statusText);
    return response.text();
  });
  fetched.catch((): undefined => (fetched = undefined));
  return fetched;
}
