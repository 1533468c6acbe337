import { rootRouter } from '../../src/api/router.js';
import { assembleOffline } from '../../src/cli/services.js';

/** Every procedure, to read its definition from. Its bodies have no database. */
export const appRouter = rootRouter((await assembleOffline()).services.offers);
