import { createClient } from '@voltrail/client';

export const apiUrl: string =
  document.querySelector<HTMLMetaElement>('meta[name="voltrail-api"]')?.content.trim() || location.origin;

export const api = createClient({ url: apiUrl });

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : 'Something went wrong';
}
