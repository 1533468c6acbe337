import type { Config } from '../../../platform/config/index.js';
import type { Relay } from './schema.js';

interface RelayTraits {
  name: string;
  /** The Fleet API lies under its `/api/1`. */
  baseUrl(config: Config): string;
  /** Answers `{scopes}`: what the owner granted the relay at Tesla. */
  scopesPath: string;
  /** Whether Voltrail reads its stream. */
  streams: boolean;
  /** Multiplies the polling intervals, in place of Tesla's budget. */
  slowdown: number;
}

/** Hosted services that hold a Tesla application of their own, and pass on Fleet API calls for a token. */
export const RELAYS: Record<Relay, RelayTraits> = {
  teslemetry: {
    name: 'Teslemetry',
    baseUrl: (config) => config.TESLEMETRY_API_URL,
    scopesPath: '/api/metadata',
    streams: true,
    // A data call can cost the owner's credits, and polls only fill in for the stream.
    slowdown: 4,
  },
  tessie: {
    name: 'Tessie',
    baseUrl: (config) => config.TESSIE_API_URL,
    scopesPath: '/auth/tesla_scopes',
    streams: false,
    slowdown: 1,
  },
};
