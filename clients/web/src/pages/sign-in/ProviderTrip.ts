const [BACK, ONWARD] = ['provider-back', 'provider-onward'];

/** The provider returns every browser to one address, so this tab remembers where it was and where it is going. */
export function leaveForProvider(url: string, onward: string): void {
  sessionStorage.setItem(BACK, location.pathname + location.search);
  sessionStorage.setItem(ONWARD, onward);
  location.assign(url);
}

function remembered(key: string, fallback: string): string {
  const url = new URL(sessionStorage.getItem(key) ?? fallback, location.origin);
  return url.origin === location.origin ? url.href : fallback;
}

export const wayBack = (): string => remembered(BACK, '/sign-in');
export const wayOnward = (): string => remembered(ONWARD, '/');
