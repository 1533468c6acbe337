/** Safari reads a blob only after the click has returned. */
const BLOB_KEPT_MS = 60_000;

export function saveFrom(href: string, filename: string): void {
  Object.assign(document.createElement('a'), { href, download: filename }).click();
}

export function saveBlob(filename: string, blob: Blob): void {
  const href = URL.createObjectURL(blob);
  saveFrom(href, filename);
  setTimeout(() => URL.revokeObjectURL(href), BLOB_KEPT_MS);
}

/** Has the browser download text that the page holds. */
export function saveText(filename: string, text: string, type: string): void {
  saveBlob(filename, new Blob([text], { type }));
}
