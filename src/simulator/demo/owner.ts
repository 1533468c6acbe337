import { parseJson } from '../../domain/json.js';

const DEADLINE_MS = 60_000;

async function request(url: string, init: RequestInit = {}): Promise<Response> {
  const response = await fetch(url, {
    ...init,
    redirect: 'manual',
    signal: AbortSignal.timeout(DEADLINE_MS),
  });
  if (response.status < 400) return response;
  throw new Error(
    `The demo's call to ${new URL(url).pathname} gave ${response.status}: ${await response.text()}`,
  );
}

/** Calls a path under `/api/v1` as the demo's owner, and throws unless it succeeds. */
export async function callApi(appUrl: string, method: string, path: string, body?: object): Promise<unknown> {
  const json = body && { headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) };
  return parseJson(await (await request(`${appUrl}/api/v1${path}`, { method, ...json })).text());
}

async function redirectFrom(url: string): Promise<URL> {
  const response = await request(url);
  await response.arrayBuffer();
  return new URL(response.headers.get('location') ?? '');
}

/** Logs in to the simulated Tesla as a browser would, and syncs the cars. */
export async function linkAccount(appUrl: string): Promise<void> {
  const consent = await redirectFrom(`${appUrl}/api/v1/auth/login`);
  const callback = await redirectFrom(consent.href);
  await callApi(appUrl, 'GET', `/auth/callback${callback.search}`);
  await callApi(appUrl, 'POST', '/vehicles/sync');
}
