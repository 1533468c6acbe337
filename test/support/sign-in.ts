import { expect } from 'vitest';
import type { Reply, TestApp } from './app.js';

export const PASSWORD = 'correct horse battery staple';

/** The header with which a browser would come back after this reply. */
export function cookieFrom({ headers, body }: Reply): { cookie: string } {
  const [cookie] = headers.getSetCookie();
  expect(cookie, JSON.stringify(body)).toBeDefined();
  return { cookie: cookie?.split(';')[0] as string };
}

/** Of the last link on the console. */
export function printedToken(app: TestApp): string | undefined {
  return [...app.logLines.join('').matchAll(/token=([\w-]+)/g)].at(-1)?.[1];
}
