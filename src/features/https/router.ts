import { can, type Procedures, procedureWith } from '../../platform/procedure/index.js';
import type { Https } from './https.js';
import { HttpsSettings, HttpsStatus } from './schema.js';

const procedure = procedureWith({ tag: 'HTTPS' });

export const httpsRouter = (https: Https): Procedures => ({
  status: procedure({
    summary: 'Show the domain and the state of its HTTPS',
    route: 'GET /https',
    access: can.administer('read'),
  })
    .output(HttpsStatus)
    .query(() => https.status()),

  configure: procedure({
    summary: 'Set the domain, and who serves its HTTPS',
    description: 'Built-in HTTPS opens its ports at once, and orders the certificate in the background.',
    route: 'PUT /https',
    errors: [409],
    access: can.administer('write'),
    credential: true,
    destructive: true,
    audited: ['domain', 'built_in', 'agree_to_terms', 'http_port', 'https_port'],
  })
    .input(HttpsSettings)
    .output(HttpsStatus)
    .mutation(async ({ input }) => {
      await https.configure(input);
      return https.status();
    }),

  retry: procedure({
    summary: 'Try again to open the ports and get the certificate',
    description: 'Orders nothing while the certificate is not due for renewal.',
    route: 'POST /https/retry',
    errors: [409, 429],
    access: can.administer('write'),
  })
    .output(HttpsStatus)
    .mutation(async () => {
      await https.retry();
      return https.status();
    }),
});
