import { createClient } from '@voltrail/client';

const apiUrl: string =
  document.querySelector<HTMLMetaElement>('meta[name="voltrail-api"]')?.content.trim() || location.origin;

/** For links, and for the few paths that a login proxy lets through. */
export function restUrl(path: string): string {
  return `${apiUrl.replace(/(\/api\/v1)?\/*$/, '')}/api/v1${path}`;
}

export const api = createClient({ url: apiUrl, strict: true });
