import { messageOf } from '../../../domain/errors.js';
import { badField, type CallContext } from '../../../platform/procedure/index.js';
import { listUsers } from '../access/access.sql.js';
import { assertSignInOn } from '../sign-in/sessions.js';
import { assertWayIn, hasWayIn } from '../sign-in/ways-in.js';
import { checkClient, discover } from './discovery.js';
import { OidcIdentityEntity } from './entities.js';
import { type FlowNeeds, redirectUriOf } from './flow.js';
import type { OidcProvider, OidcProviderChange } from './schema.js';
import { PROVIDER_SETTINGS, providerSettings } from './settings.js';

export async function describeProvider(needs: FlowNeeds, { request }: CallContext): Promise<OidcProvider> {
  const { db, config, storedConfig } = needs;
  const issuer = providerSettings(config)?.issuer;
  const linked = issuer ? await db.em().find(OidcIdentityEntity, { issuer }) : [];
  const dependent_users: string[] = [];
  for (const { id, subject } of await listUsers(db, config.ADMIN_USERS)) {
    const isLinked = linked.some(({ owner_id }) => owner_id === id);
    if (isLinked && !(await hasWayIn(db, id, request, null))) dependent_users.push(subject);
  }
  return {
    issuer: config.OIDC_ISSUER ?? null,
    client_id: config.OIDC_CLIENT_ID ?? null,
    has_secret: config.OIDC_CLIENT_SECRET !== undefined,
    name: config.OIDC_NAME ?? null,
    redirect_uri: redirectUriOf(needs, request),
    from_environment: PROVIDER_SETTINGS.filter((name) => storedConfig.isFromEnvironment(name)),
    dependent_users,
  };
}

export async function setProvider(
  needs: FlowNeeds,
  ctx: CallContext,
  change: OidcProviderChange,
): Promise<void> {
  const { config, storedConfig } = needs;
  assertSignInOn(needs);
  for (const name of PROVIDER_SETTINGS) storedConfig.assertChangeable(name);
  const [issuer, clientId] = [new URL(change.issuer).href, change.client_id];
  const before = providerSettings(config);
  // A stored secret is never sent to another address.
  const kept = before?.issuer === issuer && before.clientId === clientId ? before.clientSecret : undefined;
  const clientSecret = (change.client_secret ?? kept) || undefined;
  const blame =
    (field: string) =>
    (error: unknown): never => {
      throw badField(field, messageOf(error));
    };
  const provider = await discover({ issuer, clientId, clientSecret }).catch(blame('issuer'));
  await checkClient(provider, redirectUriOf(needs, ctx.request)).catch(blame('client_secret'));
  const changes = {
    OIDC_ISSUER: change.issuer,
    OIDC_CLIENT_ID: clientId,
    OIDC_CLIENT_SECRET: clientSecret ?? null,
    OIDC_NAME: change.name || null,
  };
  await storedConfig.save(changes, (tx) => assertWayIn(tx, ctx, issuer));
}

export function removeProvider({ storedConfig }: FlowNeeds, ctx: CallContext): Promise<void> {
  const changes = Object.fromEntries(PROVIDER_SETTINGS.map((name) => [name, null]));
  return storedConfig.save(changes, (tx) => assertWayIn(tx, ctx, null));
}
