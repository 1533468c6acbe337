import type { Call } from '../../../platform/procedure/index.js';
import { otherSite } from './errors.js';

function onlyReads({ type, meta }: Call): boolean {
  return (
    type === 'query' && meta.access.action === 'read' && !meta.credential && !meta.scarce && !meta.feature
  );
}

/**
 * A link on another site makes a GET that carries the cookie and no Origin, so the Origin check does not see it.
 * That site cannot read the reply, but a GET that starts or spends something must not run.
 */
export function refuseOtherSites(call: Call): void {
  const { origin, referer, host, 'sec-fetch-site': site } = call.ctx.request.headers;
  if (origin !== undefined || onlyReads(call)) return;
  const from = referer && URL.canParse(referer) ? new URL(referer) : null;
  if (from && call.ctx.config.CORS_ORIGINS.includes(from.origin)) return;
  // Over plain HTTP, browsers send no Sec-Fetch-Site.
  const foreign = site ? site === 'cross-site' || site === 'same-site' : from && from.host !== host;
  if (foreign) throw otherSite();
}
