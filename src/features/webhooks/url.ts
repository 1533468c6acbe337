export const MASK = '***';

/** Many receivers have their token in the path, and no rule tells a token from a name. */
const PLAIN_SEGMENT = /^(|api|v\d|(web)?hooks?|events?|voltrail)$/;

/** Enough of a URL to know it by. */
export function maskUrl(text: string): string {
  const { protocol, username, password, host, pathname, search } = new URL(text);
  const path = pathname.split('/').map((segment) => (PLAIN_SEGMENT.test(segment) ? segment : MASK));
  return `${protocol}//${username || password ? `${MASK}@` : ''}${host}${path.join('/')}${search && `?${MASK}`}`;
}
