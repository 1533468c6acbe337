export const CAN_PUSH: boolean = 'serviceWorker' in navigator && 'PushManager' in window;

function base64url(bytes: ArrayBuffer): string {
  const text = btoa(String.fromCharCode(...new Uint8Array(bytes)));
  return text.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
}

async function pushManager(): Promise<PushManager> {
  const registration = await navigator.serviceWorker.getRegistration();
  if (!registration?.active)
    throw new Error('This browser is not ready for it. Reload the page and try again.');
  return registration.pushManager;
}

/** The public key of this browser's subscription, by which its channel is known. */
export async function deviceKey(): Promise<string | null> {
  const registration = CAN_PUSH ? await navigator.serviceWorker.getRegistration() : undefined;
  return (await registration?.pushManager.getSubscription())?.toJSON().keys?.p256dh ?? null;
}

/** Gives a channel's config. Each subscription has a sender's key of its own, so no key of the server can void them all. */
export async function subscribe(): Promise<Record<string, unknown>> {
  // First, since Safari asks only in direct answer to a tap.
  if ((await Notification.requestPermission()) !== 'granted')
    throw new Error("Notifications are blocked for this site. Allow them in the browser's settings.");
  const manager = await pushManager();
  await (await manager.getSubscription())?.unsubscribe();
  const pair = await crypto.subtle.generateKey({ name: 'ECDSA', namedCurve: 'P-256' }, true, ['sign']);
  const applicationServerKey = await crypto.subtle.exportKey('raw', pair.publicKey);
  const { endpoint, keys } = (
    await manager.subscribe({ userVisibleOnly: true, applicationServerKey })
  ).toJSON();
  return {
    endpoint,
    p256dh: keys?.p256dh,
    auth: keys?.auth,
    vapid_public_key: base64url(applicationServerKey),
    vapid_private_key: (await crypto.subtle.exportKey('jwk', pair.privateKey)).d,
    site: location.origin,
  };
}
