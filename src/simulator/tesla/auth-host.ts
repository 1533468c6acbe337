import { MINUTE } from '../../domain/time.js';
import { type Answer, type Call, Rejection } from './http.js';
import { randomToken } from './tokens.js';
import { CLIENT_ID, CLIENT_SECRET, type World } from './world.js';

const CODE_LIFETIME = 10 * MINUTE;

function oauthError(status: number, error: string, description: string): Rejection {
  return new Rejection({ status, body: { error, error_description: description } });
}

function required(params: Record<string, unknown>, name: string): string {
  const value = params[name];
  if (typeof value !== 'string' || value === '')
    throw oauthError(400, 'invalid_request', `${name} is required`);
  return value;
}

export function answerAuth(world: World, call: Call): Answer {
  const route = `${call.method} ${call.url.pathname}`;
  if (route === 'GET /oauth2/v3/authorize')
    return authorize(world, Object.fromEntries(call.url.searchParams));
  if (route !== 'POST /oauth2/v3/token') throw oauthError(404, 'not_found', route);
  if (call.format !== 'form' || !call.body)
    throw oauthError(400, 'invalid_request', 'The body must be form-encoded');
  return { status: 200, body: grantTokens(world, call.body) };
}

function authorize(world: World, query: Record<string, string>): Answer {
  if (query.client_id !== CLIENT_ID) throw oauthError(400, 'unauthorized_client', 'Unknown client_id');
  if (query.response_type !== 'code') throw oauthError(400, 'invalid_request', 'response_type must be code');
  const redirectUri = required(query, 'redirect_uri');
  if (!URL.canParse(redirectUri)) throw oauthError(400, 'invalid_redirect_url', 'redirect_uri is not a URL');
  const state = required(query, 'state');
  const { subject, scopes: agreed } = world.visitor;
  const scopes = required(query, 'scope')
    .split(' ')
    .filter((scope) => !agreed || agreed.includes(scope));
  const code = randomToken(`${world.region.toUpperCase()}_`);
  world.codes.set(code, {
    redirectUri,
    state,
    subject,
    scopes,
    expiresAt: world.clock.now() + CODE_LIFETIME,
  });
  const location = new URL(redirectUri);
  location.searchParams.set('code', code);
  location.searchParams.set('state', state);
  return { status: 302, headers: { location: location.href } };
}

function grantTokens(world: World, form: Record<string, unknown>): object {
  const { tokens, region } = world;
  const needsSecret = form.grant_type !== 'refresh_token';
  if (form.client_id !== CLIENT_ID || (needsSecret && form.client_secret !== CLIENT_SECRET))
    throw oauthError(400, 'unauthorized_client', 'Wrong client_id or client_secret');

  switch (form.grant_type) {
    case 'authorization_code': {
      const audience = audienceOf(world, form);
      const code = required(form, 'code');
      const consent = world.codes.get(code);
      world.codes.delete(code);
      if (!consent || world.clock.now() >= consent.expiresAt)
        throw oauthError(400, 'invalid_auth_code', 'The code is unknown, used or expired');
      if (form.redirect_uri !== consent.redirectUri)
        throw oauthError(
          400,
          'invalid_redirect_url',
          'redirect_uri differs from the one that was authorized',
        );
      const { subject, scopes, state } = consent;
      return { ...tokens.issue({ kind: 'user', subject, scopes, audience, region }), state };
    }
    case 'refresh_token': {
      const reply = tokens.refresh(required(form, 'refresh_token'));
      if (!reply) throw oauthError(401, 'login_required', 'The refresh_token is invalid');
      return reply;
    }
    case 'client_credentials': {
      const scopes = typeof form.scope === 'string' ? form.scope.split(' ') : [];
      return tokens.issue({
        kind: 'partner',
        subject: CLIENT_ID,
        scopes,
        audience: audienceOf(world, form),
        region,
      });
    }
    default:
      throw oauthError(400, 'unsupported_grant_type', 'Unknown grant_type');
  }
}

function audienceOf(world: World, form: Record<string, unknown>): string {
  const audience = required(form, 'audience');
  if (!Object.values(world.apiUrls).includes(audience))
    throw oauthError(400, 'invalid_request', 'audience must be a Fleet API base URL');
  return audience;
}
