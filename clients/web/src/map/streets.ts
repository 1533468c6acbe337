import { useLocalStorage } from '@mantine/hooks';
import { useContext } from 'react';
import { useRoute } from 'wouter';
import { restUrl, useAction, useApi } from '../kit';
import { Anonymous } from '../kit/format';

const KINDS = ['openfreemap', 'pmtiles', 'raster'] as const;

export interface Streets {
  kind: (typeof KINDS)[number];
  url: string;
}

const meta = document.querySelector<HTMLMetaElement>('meta[name="voltrail-tiles"]');

/** What the server offers. Nothing, where another server has sent the page. */
export const OFFERED = { kind: KINDS.find((kind) => kind === meta?.dataset.kind), url: meta?.content ?? '' };

/** It holds the host's address, so that a yes to one host is none to another. */
const CONSENT = 'map_consent';

interface Consent {
  /** Undefined until it is known. */
  given: boolean | undefined;
  set(given: boolean): void;
  visitor: boolean;
}

/** A user's answer is among their settings. A visitor has none, so theirs stays in the browser. */
export function useConsent(): Consent {
  const visitor = useContext(Anonymous);
  const settings = useApi('settings.get', {}, { enabled: !visitor }).data;
  const update = useAction('settings.update');
  const [kept, keep, forget] = useLocalStorage<string | undefined>({
    key: CONSENT,
    getInitialValueInEffect: false,
  });
  return {
    given: visitor ? kept === OFFERED.url : settings && settings[CONSENT] === OFFERED.url,
    set(given) {
      if (!visitor) update.mutate({ [CONSENT]: given ? OFFERED.url : null });
      else if (given) keep(OFFERED.url);
      else forget();
    },
    visitor,
  };
}

/** The streets that may be loaded now. */
export function useStreets({ given }: Consent): Streets | null {
  const [, shared] = useRoute('/shared/:token');
  const { kind, url } = OFFERED;
  if (kind === 'pmtiles')
    return {
      kind,
      url: restUrl(`${shared ? `/share/${encodeURIComponent(shared.token)}` : ''}/map.pmtiles`),
    };
  return kind === 'raster' || (kind && given) ? { kind, url } : null;
}
