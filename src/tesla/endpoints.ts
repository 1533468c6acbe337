import type { Config } from '../platform/config/index.js';

export const REGIONS = {
  na: 'https://fleet-api.prd.na.vn.cloud.tesla.com',
  eu: 'https://fleet-api.prd.eu.vn.cloud.tesla.com',
  cn: 'https://fleet-api.prd.cn.vn.cloud.tesla.cn',
} as const;

const AUTH = 'https://auth.tesla.com';
const TOKEN_AUTH = 'https://fleet-auth.prd.vn.cloud.tesla.com';
const CHINA_AUTH = 'https://auth.tesla.cn';

/** Origins, without a final slash. */
export interface Endpoints {
  auth: string;
  /** Issues every kind of token. */
  partnerAuth: string;
  apiBase: string;
  /** The API bases that this application can be registered in. */
  regions: string[];
}

export function endpoints(config: Config): Endpoints {
  const apiBase = config.VENDOR_API_BASE_URL ?? REGIONS.na;
  const auth = config.VENDOR_AUTH_URL ?? (apiBase === REGIONS.cn ? CHINA_AUTH : AUTH);
  const worldwide: string[] = [REGIONS.na, REGIONS.eu];
  return {
    auth,
    partnerAuth: config.VENDOR_PARTNER_AUTH_URL ?? (auth === AUTH ? TOKEN_AUTH : auth),
    apiBase,
    regions: worldwide.includes(apiBase) ? worldwide : [apiBase],
  };
}

function isTesla({ protocol, hostname }: URL): boolean {
  return protocol === 'https:' && /\.tesla\.(com|cn)$/.test(hostname);
}

/** Whether tokens meant for `apiBase` may go there: between Tesla's hosts, or within one other host. */
export function isTeslaBase(candidate: string, apiBase: string): boolean {
  if (!URL.canParse(candidate)) return false;
  const [to, from] = [new URL(candidate), new URL(apiBase)];
  return isTesla(from) ? isTesla(to) : to.protocol === from.protocol && to.hostname === from.hostname;
}

/** The origin that the text of a 421 points to. */
export function baseNamedIn(error: string): string | null {
  const named = /use base URL: (https?:\/\/[^\s,]+)/.exec(error)?.[1];
  return named && URL.canParse(named) ? new URL(named).origin : null;
}
