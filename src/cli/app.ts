import { guardPlaintext } from '../platform/secrets/index.js';
import type { Basics } from './services.js';
import type { App } from './serving.js';
import { openStorage } from './storage.js';
import { Teardown } from './teardown.js';

export function startApp(basics: Basics): Promise<App> {
  const teardown = new Teardown();
  return teardown.guard(async () => {
    guardPlaintext(basics.config, basics.log);
    const storage = await openStorage(basics.config, basics.log, teardown);
    // Loaded late, so that the embedded database gets a head start.
    const { startServing } = await import('./serving.js');
    return startServing(basics, storage, teardown);
  });
}
