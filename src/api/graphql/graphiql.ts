import { createHash } from 'node:crypto';
import { renderGraphiQL } from '@graphql-yoga/render-graphiql';

export interface Page {
  html: Buffer;
  contentSecurityPolicy: string;
}

const EXAMPLE = `{
  vehicles {
    vin
    drives(limit: 5) {
      startedAt
      distanceM
    }
  }
}
`;

/** One page with its script, styles and fonts inline, and a policy that lets it reach this server only. */
export function renderPage(): Page {
  const html = renderGraphiQL({
    title: 'Voltrail GraphQL',
    defaultQuery: EXAMPLE,
    subscriptionsProtocol: 'WS',
  });
  const script = html.slice(html.indexOf('<script>') + '<script>'.length, html.lastIndexOf('</script>'));
  const policy = [
    "default-src 'none'",
    `script-src 'sha256-${createHash('sha256').update(script).digest('base64')}'`,
    "style-src 'unsafe-inline'",
    'img-src data:',
    'font-src data:',
    'worker-src blob:',
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
  ];
  return { html: Buffer.from(html), contentSecurityPolicy: policy.join('; ') };
}
