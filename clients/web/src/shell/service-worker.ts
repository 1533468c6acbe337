import url from '../../worker/service-worker?worker&url';

/** Browsers allow one only over HTTPS and on localhost. Without it the app works, but not offline and with no push. */
export function startServiceWorker(): void {
  if (!import.meta.env.PROD || !('serviceWorker' in navigator)) return;
  navigator.serviceWorker
    .register(url, { scope: '/' })
    .catch((error: unknown) => console.warn('The service worker did not start', error));
}
