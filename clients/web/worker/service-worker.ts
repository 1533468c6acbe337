// Keeps the app's shell, so that it opens without a connection, and shows pushed messages.
// No reply of the API is ever kept.
declare const self: ServiceWorkerGlobalScope;

const CACHE = 'shell';
const SHELL = '/';

/** Stores the page with the files that it names. A new page means an upgrade, whose files replace the old ones. */
async function keepShell(response: Response): Promise<void> {
  const page = await response.clone().text();
  // A login proxy may have answered with a page of its own.
  if (!response.ok || !page.includes('name="voltrail-api"')) return;
  if (page === (await (await caches.match(SHELL))?.text())) return;
  await caches.delete(CACHE);
  const cache = await caches.open(CACHE);
  await cache.addAll([...new Set(page.match(/\/assets\/[\w.-]+/g))]);
  await cache.put(SHELL, response);
}

async function openPage(event: FetchEvent): Promise<Response> {
  try {
    const response = await fetch(event.request);
    if (response.headers.get('content-type')?.startsWith('text/html'))
      event.waitUntil(keepShell(response.clone()));
    return response;
  } catch {
    return (await caches.match(SHELL, { ignoreVary: true })) ?? Response.error();
  }
}

self.addEventListener('install', (event) => {
  void self.skipWaiting();
  event.waitUntil(fetch(SHELL).then(keepShell));
});

self.addEventListener('activate', (event) => event.waitUntil(self.clients.claim()));

self.addEventListener('fetch', (event) => {
  const { request } = event;
  const { origin, pathname } = new URL(request.url);
  if (origin !== self.location.origin || request.method !== 'GET' || pathname.startsWith('/api/')) return;
  if (request.mode === 'navigate') event.respondWith(openPage(event));
  else if (pathname.startsWith('/assets/'))
    event.respondWith(caches.match(request, { ignoreVary: true }).then((kept) => kept ?? fetch(request)));
});

self.addEventListener('push', (event) => {
  const { title = 'Voltrail', body, tag, path } = event.data?.json() ?? {};
  event.waitUntil(
    self.registration.showNotification(title, { body, tag, data: path, icon: '/assets/icon-192.png' }),
  );
});

self.addEventListener('notificationclick', (event) => {
  event.notification.close();
  event.waitUntil(self.clients.openWindow(event.notification.data ?? SHELL));
});
